//! The registration of `SameGame`.

mod arrays;
mod fit;
mod usage;

use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use tilewright_catalogue::{
    Commentary, Formats, Grid, Marks, Paint, Picture, Registration, Scene, Serving, Spot, word_of,
};
use tilewright_engine::phrases::{counted, to_strings};
use tilewright_engine::{Budget, Roster, Weights, text};

use crate::{
    CodinGameDriver, CodinGameServer, MAX_COLOURS, Move, Position, SameGameContest, read_boards,
};

pub use arrays::bind;

/// The largest file that a record may name as its board.
const BOARD_LIMIT_BYTES: u64 = 1 << 20;

const PAINTS: [Paint; MAX_COLOURS] = [
    Paint::RED,
    Paint::BLUE,
    Paint::YELLOW,
    Paint::GREEN,
    Paint::PURPLE,
    Paint::ORANGE,
    Paint::BLACK,
    Paint::WHITE,
];

const COLOURS: [&str; MAX_COLOURS] =
    ["red", "blue", "yellow", "green", "purple", "orange", "black", "white"];

/// `SameGame`, over `CodinGame`'s protocol.
pub fn samegame() -> Registration<SameGameContest> {
    usage::with_usage(Registration::new())
        .players(Position::players())
        .bench(crate::bench)
        .subject("default", fit::Points)
        .weights("greedy", Weights::default())
        .tuning(|tuning| {
            tuning.random_moves(0.0).games(300).test_games(200).budget(Budget::new().nodes(1))
        })
        .points(|game, _seat| game.score.into())
        .suite(|_| crate::suite())
        .picture(SameGame)
        .commentary(SameGame)
        .formats(SameGame)
        .protocol("codingame", serve)
        .driver::<CodinGameDriver>()
}

fn serve(Serving { players, options, warn, .. }: Serving<SameGameContest>) -> Result<()> {
    let mut player = players.build(&options.player, warn).context("--player")?;
    let mut server = CodinGameServer::new();
    if let Some(time) = options.time {
        server = server.first_turn(time);
    }
    Ok(server.serve(io::stdin().lock(), io::stdout(), |position, time| {
        Some(player.choose(position, &options.player.budget.limits().time(time)).ok()?.best_move)
    })?)
}

struct SameGame;

impl Picture<SameGameContest> for SameGame {
    fn scene(&self, SameGameContest { position, .. }: &SameGameContest) -> Scene {
        let (rows, columns) = (position.rows() as u8, position.columns());
        let grid = Grid::new((0..rows).rev(), 0..columns, |row, column| {
            position.colour_at(Move { column, row: rows - 1 - row })
        });
        Scene::new([grid], &PAINTS)
    }

    /// Other tiles fall into the cells that a move empties.
    fn marks(&self, _: &SameGameContest, _turn: &[Move]) -> Marks {
        Marks::default()
    }

    fn cells(&self, game: &SameGameContest, _seat: usize, mv: Move) -> Vec<Spot> {
        let top = game.position.rows() as u8 - 1;
        game.position.region(mv).iter().map(|cell| Spot::at(top - cell.row, cell.column)).collect()
    }
}

impl Commentary<SameGameContest> for SameGame {
    fn rules(&self, _: &SameGameContest) -> Vec<String> {
        to_strings(&[
            "Remove a group of two or more tiles of one colour that touch along their edges.",
            "A group of n tiles scores (n − 2)², so large groups are worth building.",
            "Tiles fall into the gap, and empty columns close to the left.",
            "The game ends when no group is left. Clearing the board adds 1,000 points.",
        ])
    }

    fn note(&self, game: &SameGameContest) -> Option<String> {
        Some(format!("{} left", counted(game.position.tiles_left() as usize, "tile")))
    }

    fn action(&self, game: &SameGameContest, _seat: usize, mv: Move) -> Option<String> {
        let tiles = game.position.region(mv).len();
        let colour = COLOURS[usize::from(game.position.colour_at(mv)?)];
        let points = counted(tiles.saturating_sub(2).pow(2), "point");
        Some(format!("removed {tiles} {colour} tiles for {points}"))
    }

    fn ending(&self, game: &SameGameContest) -> Option<String> {
        Some(match game.position.tiles_left() as usize {
            0 => "The board is cleared, which earns a bonus of 1,000 points.".to_owned(),
            left => format!(
                "No two tiles of one colour touch. With {} left, there is no bonus.",
                counted(left, "tile")
            ),
        })
    }

    fn objection(&self, _: &SameGameContest, _seat: usize, _cells: &[Spot]) -> Option<String> {
        Some("a group needs two or more tiles of one colour that touch".to_owned())
    }
}

impl Formats<SameGameContest> for SameGame {
    fn read_boards(&self, text: &str) -> Result<Vec<SameGameContest>> {
        Ok(read_boards(text)?.into_iter().map(Into::into).collect())
    }

    fn start_options(&self) -> Option<&'static str> {
        Some("\"board\", --board or --position")
    }

    /// `"board"` is a file beside the record's, the rows joined by `/`, or a list of the rows.
    fn json_start(
        &self,
        _: &SameGameContest,
        record: &Value,
        folder: Option<&Path>,
    ) -> Result<Option<SameGameContest>> {
        let board: Position = match &record["board"] {
            Value::Null => return Ok(None),
            Value::Array(rows) => {
                let row = |row| format!("[{}]", word_of(row).trim_matches(['[', ']']));
                rows.iter().map(row).collect::<Vec<_>>().join("\n").parse().context("board")?
            }
            board => read_board(&word_of(board), folder)?,
        };
        Ok(Some(board.into()))
    }

    fn move_to_json(&self, word: &str) -> Value {
        word.parse().map_or(Value::Null, |Move { column, row }| json!([column, row]))
    }

    fn json_facts(&self, game: &SameGameContest) -> Vec<(&'static str, Value)> {
        let left = game.position.tiles_left();
        vec![("score", game.score.into()), ("cleared", (left == 0).into()), ("left", left.into())]
    }

    /// Any cell of a region names it.
    fn canonical_move(&self, position: &Position, mv: Move) -> Move {
        position.region(mv).first().copied().unwrap_or(mv)
    }
}

fn read_board(board: &str, folder: Option<&Path>) -> Result<Position> {
    if let Some(path) = folder.map(|folder| folder.join(board)).filter(|path| path.is_file()) {
        return text::read(&path, BOARD_LIMIT_BYTES)?.parse().with_context(|| text::name(&path));
    }
    let quoted = tilewright_engine::phrases::excerpt(board);
    board.parse().with_context(|| format!("{quoted:?} is no file beside the record, nor a board"))
}
