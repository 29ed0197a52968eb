//! The registrations of the three Blokus games.

mod arrays;
mod four_characters;
mod records;
mod usage;

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tilewright_catalogue::{
    Commentary, Formats, Grid, HandPiece, Learned, Marks, MatchRecord, Named, Paint, Picture,
    Registration, Scene, Serving, Spot, Transcript, word_of,
};
use tilewright_engine::phrases::{capitalised, counted, listed, to_strings};
use tilewright_engine::{Budget, Game, Roster};

use crate::terms::plain_weights;
use crate::{
    BlokusContest, BlokusHackerServer, BuiltIn, Cell, Classic, ClassicTwo, Colour, Duo, GtpDriver,
    GtpServer, LearnedFeatures, MobilityTerms, Move, Position, StartRule, Variant, sgf,
    solver_order,
};

pub use arrays::bind;

/// Blokus Duo, over GTP and `BlokusHacker`'s files.
pub fn blokus_duo() -> Registration<BlokusContest<Duo>> {
    usage::with_usage(variant()).solver(solver_order).protocol("blokus-hacker", serve_files)
}

/// Blokus for four players, over GTP.
pub fn blokus() -> Registration<BlokusContest<Classic>> {
    variant()
}

/// Blokus for two players with two colours each, over GTP.
pub fn blokus_two() -> Registration<BlokusContest<ClassicTwo>> {
    variant().solver(solver_order)
}

fn variant<V: Variant>() -> Registration<BlokusContest<V>>
where
    Position<V>: Roster<BuiltIn>,
{
    let build =
        |weights: &_, search| Position::<V>::players().build_with("default", weights, search);
    let terms = || {
        let terms = Named::played_by(MobilityTerms, build).with_tree_for_tables();
        let terms = terms.starting_from(plain_weights());
        if V::SIDES.len() > 2 { terms.unselective() } else { terms }
    };
    with_suite(Registration::new())
        .players(Position::players())
        .bench(crate::bench::<V>)
        .subject("default", Learned::with_teacher(LearnedFeatures, terms(), build))
        .subject("mobility", terms())
        .weights("plain", plain_weights())
        .tuning(|tuning| {
            // A random move loses about ten points, so a few are enough to decide a game.
            let tuning = tuning.random_moves(0.02).games(1_000).test_games(400);
            tuning.budget(Budget::new().nodes(5_000))
        })
        .points(|BlokusContest(position), seat| position.seat_score(seat).into())
        .picture(Blokus)
        .commentary(Blokus)
        .formats(Blokus)
        .protocol("gtp", serve_gtp)
        .driver::<GtpDriver<V>>()
}

/// It is apart from `variant`, whose bound on `Position` hides what its moves are.
fn with_suite<V: Variant>(game: Registration<BlokusContest<V>>) -> Registration<BlokusContest<V>> {
    game.suite(|BlokusContest(start)| crate::suite::<V>(start.start_rule()))
}

fn serve_gtp<V: Variant>(serving: Serving<BlokusContest<V>>) -> Result<()> {
    let Serving { start, players, options, warn, .. } = serving;
    let mut server = GtpServer::with_players(start.0, players, options.player.clone(), warn)
        .context("--player")?;
    if let Some(name) = &options.name {
        server = server.named(name);
    }
    Ok(server.move_time(options.move_time()).serve(io::stdin().lock(), io::stdout())?)
}

fn serve_files(serving: Serving<BlokusContest<Duo>>) -> Result<()> {
    let Serving { start, players, options, warn, .. } = serving;
    ensure!(
        start.0.start_rule() == StartRule::Fixed,
        "--rules: blokus-hacker has only the usual rules"
    );
    let colour = match options.flags.get("seat") {
        None | Some("1") => Colour::FIRST,
        Some("2") => Colour::FIRST.next(),
        Some(seat) => bail!("--seat: expected 1 or 2, not {seat:?}"),
    };
    let server = BlokusHackerServer::with_players(colour, &players, &options.player, warn);
    let folder = Path::new(options.flags.get("folder").unwrap_or("."));
    Ok(server.context("--player")?.move_time(options.move_time()).serve(folder)?)
}

struct Blokus;

impl<V: Variant> Picture<BlokusContest<V>> for Blokus {
    fn scene(&self, BlokusContest(position): &BlokusContest<V>) -> Scene {
        let letters = (b'a'..b'a' + V::SIZE).map(char::from);
        let mut grid = Grid::new((1..=V::SIZE).rev(), letters, |row, column| {
            Some(position.colour_at(Cell::new(column, V::SIZE - 1 - row)?)?.index() as u8)
        });
        grid.starts = Colour::<V>::all().map(|colour| spot(colour.start())).collect();
        let paints: &[_] = match Colour::<V>::COUNT {
            2 => &[Paint::BLACK, Paint::WHITE],
            _ => &[Paint::BLUE, Paint::YELLOW, Paint::RED, Paint::GREEN],
        };
        Scene::new([grid], paints)
    }

    fn marks(&self, _: &BlokusContest<V>, turn: &[Move<V>]) -> Marks {
        Marks::new(turn[0].cells().map(spot).collect(), Vec::new())
    }

    /// A seat with two colours holds the pieces of the one that moves sooner.
    fn hand(&self, BlokusContest(position): &BlokusContest<V>, seat: usize) -> Vec<HandPiece> {
        let Some(colour) = position.to_move().round().find(|colour| colour.seat() == seat) else {
            return Vec::new();
        };
        let mut moves = (0..Position::<V>::MOVE_INDICES as u16).filter_map(Position::<V>::move_at);
        // Moves are numbered piece by piece, so one pass finds them all.
        let shapes = position.pieces_left(colour).iter().filter_map(|piece| {
            let cells = moves.find(|mv| mv.piece() == Some(piece))?.cells().map(spot).collect();
            Some(HandPiece::new(piece.to_string(), cells, colour.index()))
        });
        shapes.collect()
    }
}

fn spot<V: Variant>(cell: Cell<V>) -> Spot {
    Spot::at(V::SIZE - 1 - cell.row(), cell.column())
}

impl<V: Variant> Commentary<BlokusContest<V>> for Blokus {
    fn rules(&self, BlokusContest(position): &BlokusContest<V>) -> Vec<String> {
        let starts =
            Colour::<V>::all().map(|colour| format!("{} for {}", colour.start(), name(colour)));
        let start = match position.start_rule() {
            StartRule::Fixed => format!("its ring: {}", listed(starts)),
            _ => "any free ring".to_owned(),
        };
        let first =
            format!("Each colour has 21 pieces, to turn and flip. Its first must cover {start}.");
        let mut rules = to_strings(&[
            first.as_str(),
            "Each later piece must touch its own colour at a corner, and never along an edge.",
            "A colour that cannot place a piece passes. The game ends when none can.",
            "Each square placed is a point, and most points win. Placing every piece adds 15, or 20 \
             if the single square came last.",
        ]);
        let is_paired = V::SIDES.len() < Colour::<V>::COUNT;
        rules.extend(is_paired.then(|| "Each player has two colours, whose points add up.".into()));
        rules
    }

    fn mover(&self, BlokusContest(position): &BlokusContest<V>, _seat: usize) -> Option<String> {
        Some(name(position.to_move()).to_owned())
    }

    fn action(&self, _: &BlokusContest<V>, _seat: usize, mv: Move<V>) -> Option<String> {
        let piece = mv.piece()?;
        Some(format!("placed {piece}, a piece of {}", counted(piece.size() as usize, "square")))
    }

    fn ending(&self, BlokusContest(position): &BlokusContest<V>) -> Option<String> {
        let bonus = |colour| {
            let (name, bonus) = (capitalised(name(colour)), position.bonus(colour));
            (bonus > 0).then(|| format!(" {name} placed every piece, for a bonus of {bonus}."))
        };
        let bonuses: String = Colour::all().filter_map(bonus).collect();
        let points = match V::SIDES {
            [first, second] => {
                let [theirs, others] = [0, 1].map(|seat| position.seat_score(seat));
                format!(", so points decide: {first} has {theirs} and {second} {others}")
            }
            _ => String::new(),
        };
        Some(format!("Nobody can place another piece{points}.{bonuses}"))
    }

    fn objection(
        &self,
        &BlokusContest(mut position): &BlokusContest<V>,
        _seat: usize,
        cells: &[Spot],
    ) -> Option<String> {
        let cell = |at: &Spot| Cell::new(at.column, (V::SIZE - 1).checked_sub(at.row)?);
        let mv = Move::from_cells(cells.iter().filter_map(cell).collect())?;
        Some(position.try_play(mv).err()?.rule.to_string())
    }
}

fn name<V: Variant>(colour: Colour<V>) -> &'static str {
    (if Colour::<V>::COUNT == 2 { V::SIDES } else { Classic::SIDES })[colour.index()]
}

impl<V: Variant> Formats<BlokusContest<V>> for Blokus {
    fn read_records(
        &self,
        start: &BlokusContest<V>,
        text: &str,
    ) -> Result<Vec<Transcript<BlokusContest<V>>>> {
        records::games(text, start.0.start_rule())
    }

    fn read_openings(
        &self,
        start: &BlokusContest<V>,
        text: &str,
    ) -> Result<Vec<Transcript<BlokusContest<V>>>> {
        records::variations(text, start.0.start_rule())
    }

    fn write_record(&self, game: &MatchRecord) -> Result<Option<(&'static str, String)>> {
        let start = game.position.as_deref().map(str::parse::<Position<V>>).transpose()?;
        let moves = game.moves.iter().map(|word| word.parse::<Move<V>>());
        let mut record =
            sgf::Record::new(&start.unwrap_or_default(), moves.collect::<Result<Vec<_>, _>>()?)?;
        for (property, name) in records::name_properties::<V>().iter().zip(&game.players) {
            record.set_info(property, name)?;
        }
        if let Some(forfeit) = &game.forfeit {
            let story = format!("{} forfeits: {}", V::SIDES[forfeit.seat], forfeit.detail);
            record.set_info("GC", &story)?;
        } else {
            let end = *record.main_line().last().unwrap_or(record.root()).position();
            record.set_info("RE", &sgf::result(&end))?;
        }
        Ok(Some(("blksgf", record.to_string())))
    }

    /// An entry may be a colour and its move.
    fn json_move(
        &self,
        BlokusContest(position): &BlokusContest<V>,
        entry: &Value,
    ) -> Result<String> {
        let Some([colour, mv]) = entry.as_array().map(Vec::as_slice) else {
            return Ok(word_of(entry));
        };
        let (colour, mover) = (word_of(colour).parse::<Colour<V>>()?, position.to_move());
        ensure!(colour == mover, "{colour} moves, but it is the turn of {mover}");
        Ok(word_of(mv))
    }

    fn json_facts(&self, BlokusContest(position): &BlokusContest<V>) -> Vec<(&'static str, Value)> {
        vec![("final_score", sgf::result(position).into())]
    }
}
