//! The registration of Tetris2.

mod arrays;
mod commentary;
mod drops;
mod usage;

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tilewright_catalogue::{
    Flags, Formats, Grid, HandPiece, Marks, Menu, Named, Paint, Picture, Registration, Scene,
    Serving, Spot, Transcript, Warn, word_of,
};
use tilewright_engine::phrases::counted;
use tilewright_engine::{Budget, Roster};

use crate::terms::hand_set_weights;
use crate::{
    Action, Bitboard, BoardTerms, BotzoneDriver, BotzoneHistory, BotzoneServer, Cell, Colour,
    Ending, Field, HEIGHT, Piece, Pose, Position, Sequential, Tetris2Contest, Turn, WIDTH, roster,
};

pub use arrays::bind;

/// What stands in a record for an action that never came.
const NO_ACTION: &str = "none";

/// Tetris2, over Botzone's protocol.
pub fn tetris2() -> Registration<Tetris2Contest> {
    let terms = Named::played_by(BoardTerms, roster::default).unselective();
    usage::with_usage(Registration::new())
        .players(Sequential::players())
        .bench(crate::bench)
        .subject("default", terms.starting_from(hand_set_weights()))
        .weights("greedy", hand_set_weights())
        .tuning(|tuning| {
            // At 1,500 nodes, matches favour weights that a deeper search beats by far.
            let tuning = tuning.random_moves(0.02).games(600).test_games(400);
            tuning.budget(Budget::new().nodes(10_000))
        })
        .points(|Tetris2Contest(position), seat| position.board(Colour::ALL[seat]).points().into())
        .suite(|_| crate::suite())
        .picture(Tetris2)
        .commentary(Tetris2)
        .formats(Tetris2)
        .perft(drops::tree)
        .protocol("botzone", serve)
        .driver::<BotzoneDriver>()
}

fn serve(Serving { start, players, options, warn, .. }: Serving<Tetris2Contest>) -> Result<()> {
    let server = BotzoneServer::with_players(players, options.player.clone());
    let server = server.turn_time(options.move_time()).rules(start.0.rules());
    let server = if options.flags.has("keep-running") { server.keep_running() } else { server };
    Ok(server.serve(io::stdin().lock(), io::stdout(), warn)?)
}

struct Tetris2;

impl Picture<Tetris2Contest> for Tetris2 {
    fn scene(&self, Tetris2Contest(position): &Tetris2Contest) -> Scene {
        let grid = |colour: Colour| {
            let board = position.board(colour);
            let mut grid = Grid::new((1..=HEIGHT).rev(), 1..=WIDTH, |row, column| {
                let cell = Cell::new(column + 1, HEIGHT - row)?;
                board.field().cells().contains(cell).then_some(colour as u8)
            });
            grid.title = format!("{colour} holds {}", board.piece().letter());
            grid
        };
        let mut scene = Scene::new(Colour::ALL.map(grid), &[Paint::RED, Paint::BLUE]);
        scene.drops = true;
        scene
    }

    /// What is left of each piece, where clearing and the rows received have moved it.
    fn marks(&self, Tetris2Contest(position): &Tetris2Contest, turn: &[Action]) -> Marks {
        let mut next = *position;
        next.play_unchecked(Turn { red: turn[0], blue: turn[1] });
        let is_exchanged = !matches!(next.ending(), Some(Ending::Overflow(_)));
        let remains = |colour: Colour| {
            let (board, seat) = (position.board(colour), colour as usize);
            let piece = turn[seat].pose.mask(board.piece()).unwrap_or_default();
            let filled: Bitboard = board.field().cells() | piece;
            let is_full = move |&y: &u8| filled.row(y).count_ones() == u32::from(WIDTH);
            let (_, received) =
                position.board(!colour).place(turn[1 - seat].pose, position.rules());
            let lift = if is_exchanged { received.len() as u8 } else { 0 };
            let kept = Cell::all().filter(move |&cell| piece.contains(cell) && !is_full(&cell.y()));
            kept.filter_map(move |cell| {
                let fall = (1..cell.y()).filter(is_full).count() as u8;
                Some(spot(seat, Cell::new(cell.x(), cell.y() - fall + lift)?))
            })
        };
        Marks::new(Colour::ALL.into_iter().flat_map(remains).collect(), Vec::new())
    }

    fn cells(
        &self,
        Tetris2Contest(position): &Tetris2Contest,
        seat: usize,
        action: Action,
    ) -> Vec<Spot> {
        covered(seat, position.board(Colour::ALL[seat]).piece(), action.pose)
    }

    fn hand(&self, Tetris2Contest(position): &Tetris2Contest, seat: usize) -> Vec<HandPiece> {
        vec![in_hand(seat, position.board(Colour::ALL[seat]).piece())]
    }

    fn menu(&self, _: &Tetris2Contest, seat: usize) -> Option<Menu> {
        let opponent = !Colour::ALL[seat];
        let gifts = Piece::ALL.map(|piece| in_hand(opponent as usize, piece));
        let mut menu = Menu::new(format!("give {opponent}"), gifts.into());
        menu.rule = Some("no kind may get more than two ahead of the kind given least".to_owned());
        Some(menu)
    }

    fn menu_entry(&self, _: &Tetris2Contest, _seat: usize, action: Action) -> Option<usize> {
        Some(action.gift as usize)
    }
}

impl Formats<Tetris2Contest> for Tetris2 {
    /// A bare field is Red's, in place of its empty one at the start.
    fn read_position(
        &self,
        start: &Tetris2Contest,
        text: &str,
        _: &Flags,
        _: Warn,
    ) -> Result<Tetris2Contest> {
        if text.contains('|') {
            return Ok(Tetris2Contest(text.parse()?));
        }
        let [empty, field] = [Field::EMPTY, text.parse()?].map(|field| field.to_string());
        Ok(Tetris2Contest(start.0.to_string().replacen(&empty, &field, 1).parse()?))
    }

    /// A bot's input on Botzone.
    fn read_records(
        &self,
        start: &Tetris2Contest,
        text: &str,
    ) -> Result<Vec<Transcript<Tetris2Contest>>> {
        let numbers_in = |line: &str| {
            line.split_whitespace()
                .try_fold(0, |count, word| word.parse::<u32>().ok().map(|_| count + 1))
        };
        let heading = text.lines().filter(|line| !line.trim().is_empty()).take(2).map(numbers_in);
        // The protocol has its JSON on one line, but people save it indented.
        let input = if text.trim_start().starts_with('{') && text.contains("\"requests\"") {
            text.replace('\n', " ")
        } else if heading.eq([Some(1), Some(2)]) {
            text.to_owned()
        } else {
            return Ok(Vec::new());
        };
        let mut rest = input.as_bytes();
        let history = BotzoneHistory::read(&mut rest, start.0.rules())?;
        let unread = String::from_utf8_lossy(rest);
        ensure!(
            unread.lines().all(|line| numbers_in(line) != Some(4)),
            "the first line announces {}, but more actions follow",
            counted(history.turns.len() + 1, "request")
        );
        let turns = history.turns.iter().map(Turn::to_string).collect();
        let mut transcript = Transcript::new(Tetris2Contest(history.start), turns);
        transcript.seat = Some(history.colour as usize);
        Ok(vec![transcript])
    }

    fn start_options(&self) -> Option<&'static str> {
        Some("\"first_piece\" or --first-piece")
    }

    fn with_deal(&self, start: &Tetris2Contest, flags: &Flags) -> Result<Tetris2Contest> {
        let piece = flags.get("first-piece").unwrap_or_default();
        Ok(Tetris2Contest(Position::new(piece.parse()?, start.0.rules())))
    }

    fn json_start(
        &self,
        start: &Tetris2Contest,
        record: &Value,
        _: Option<&Path>,
    ) -> Result<Option<Tetris2Contest>> {
        let rules = record.get("rules").map(|rules| word_of(rules).parse()).transpose();
        let rules = rules.context("rules")?.unwrap_or(start.0.rules());
        let Some(piece) = record.get("first_piece") else {
            ensure!(
                rules == start.0.rules(),
                "the record has no \"first_piece\", so give its rules as --rules {rules}"
            );
            return Ok(None);
        };
        Ok(Some(Tetris2Contest(Position::new(
            word_of(piece).parse().context("first_piece")?,
            rules,
        ))))
    }

    /// An entry may hold `"red"` and `"blue"`, each `[t, x, y, o]` or null.
    fn json_move(&self, _: &Tetris2Contest, entry: &Value) -> Result<String> {
        if !entry.is_object() {
            return Ok(word_of(entry));
        }
        let action =
            |side| match entry.get(side).with_context(|| format!("there is no {side:?}"))? {
                Value::Null => anyhow::Ok(NO_ACTION.to_owned()),
                action => Ok(word_of(action).trim_matches(['[', ']']).to_owned()),
            };
        Ok(format!("{}:{}", action("red")?, action("blue")?))
    }

    fn json_facts(&self, Tetris2Contest(position): &Tetris2Contest) -> Vec<(&'static str, Value)> {
        let [red, blue] = Colour::ALL.map(|colour| rows(position.board(colour).field()));
        let points = Colour::ALL.map(|colour| position.board(colour).points());
        vec![("points", points.into()), ("final_red", red.into()), ("final_blue", blue.into())]
    }

    fn read_turn(&self, word: &str) -> Result<Vec<Action>> {
        let Turn { red, blue } = word.parse()?;
        Ok(vec![red, blue])
    }

    fn is_foul(&self, word: &str) -> bool {
        answers(word).is_some()
    }

    fn play_foul(
        &self,
        Tetris2Contest(position): &mut Tetris2Contest,
        word: &str,
    ) -> Option<String> {
        let answers = answers(word).filter(|_| position.ending().is_none())?;
        let verdicts = Colour::ALL.map(|colour| {
            let numbers = answers[colour as usize].ok_or(format!("{colour} gave no answer"))?;
            let action = Action::from_numbers(numbers);
            let action = action.map_err(|cause| format!("in {colour}'s action, {cause}"))?;
            position.check(colour, action).map(|()| action).map_err(|cause| cause.to_string())
        });
        let [red, blue] = verdicts.clone().map(Result::ok);
        position.judge(red, blue);
        Some(verdicts.into_iter().filter_map(Result::err).collect::<Vec<_>>().join("\n"))
    }
}

fn spot(seat: usize, cell: Cell) -> Spot {
    Spot { board: seat as u8, row: HEIGHT - cell.y(), column: cell.x() - 1 }
}

fn covered(seat: usize, piece: Piece, pose: Pose) -> Vec<Spot> {
    let mask = pose.mask(piece).unwrap_or_default();
    Cell::all().filter(|&cell| mask.contains(cell)).map(|cell| spot(seat, cell)).collect()
}

fn in_hand(seat: usize, piece: Piece) -> HandPiece {
    let middle = Pose::new(WIDTH / 2, HEIGHT / 2, 0).expect("the middle is on the field");
    HandPiece::new(piece.letter(), covered(seat, piece, middle), seat)
}

/// Both sides' numbers, however wrong, if the word has the form of a turn.
fn answers(word: &str) -> Option<[Option<[i64; 4]>; 2]> {
    let answer = |text: &str| {
        if text.trim() == NO_ACTION {
            return Some(None);
        }
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok().map(Some)
    };
    let (red, blue) = word.split_once(':')?;
    Some([answer(red)?, answer(blue)?])
}

/// All of a field's rows, from the top.
fn rows(field: &Field) -> Vec<String> {
    let text = field.to_string();
    let mut rows = vec![".".repeat(WIDTH.into()); usize::from(HEIGHT) - text.split('/').count()];
    rows.extend(text.split('/').map(str::to_owned));
    rows
}
