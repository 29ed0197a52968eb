//! Tetris2 in the catalogue.

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tilewright::search::StopHandle;
use tilewright::tetris2::{
    self, Action, Bitboard, Cell, Colour, Field, HEIGHT, Piece, Position, Sequential, Turn, WIDTH,
};
use tilewright_arena::Tetris2Table;
use tilewright_protocols::client::BotzoneDriver;

use crate::perft::{DEEPEST_SERIAL, in_parallel};
use crate::phrases::{counted, words};
use crate::{Grid, Listed, Marks, Paint, Scene, Shape, Spot, word_of};

/// What stands in a record for an action that never came.
const NO_ACTION: &str = "none";

impl Listed for Tetris2Table {
    type Driver = BotzoneDriver;

    fn from_view(view: &Sequential) -> (Self, usize) {
        (Self(*view.position()), view.to_move() as usize)
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.board(Colour::ALL[seat]).points().into()
    }

    fn terms(view: &Sequential) -> Vec<(String, f32)> {
        tetris2::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        let [red, blue] = Colour::ALL.map(|colour| rows(self.0.board(colour).field()));
        let points = [self.points(0), self.points(1)];
        vec![("points", points.into()), ("final_red", red.into()), ("final_blue", blue.into())]
    }

    fn scene(&self) -> Scene {
        let grid = |colour: Colour| {
            let board = self.0.board(colour);
            let grid = Grid::new((1..=HEIGHT).rev(), 1..=WIDTH, |row, column| {
                let cell = Cell::new(column + 1, HEIGHT - row)?;
                board.field().cells().contains(cell).then_some(colour as u8)
            });
            Grid { title: format!("{colour} holds {}", board.piece().letter()), ..grid }
        };
        let grids = Colour::ALL.map(grid).into();
        Scene { grids, paints: &[Paint::RED, Paint::BLUE], wraps: false }
    }

    fn cells(&self, seat: usize, action: Action) -> Vec<Spot> {
        let cells = action.pose.mask(self.0.board(Colour::ALL[seat]).piece());
        spots(seat, |cell| cells.is_some_and(|cells| cells.contains(cell)))
    }

    fn marks(&self, seat: usize, action: Action) -> Marks {
        let board = self.0.board(Colour::ALL[seat]);
        let filled: Bitboard =
            board.field().cells() | action.pose.mask(board.piece()).unwrap_or_default();
        let cleared = spots(seat, |cell| filled.row(cell.y()).count_ones() == u32::from(WIDTH));
        Marks { placed: self.cells(seat, action), cleared }
    }

    fn hand(&self, seat: usize) -> Vec<Shape> {
        let piece = self.0.board(Colour::ALL[seat]).piece();
        vec![Shape { name: piece.letter().into(), cells: Vec::new(), colour: seat }]
    }

    fn with_first_piece(&self, piece: &str) -> Result<Self> {
        Ok(Self(Position::new(piece.parse()?, self.0.rules())))
    }

    /// An entry may hold `"red"` and `"blue"`, each `[t, x, y, o]` or null.
    fn listed_move(&self, entry: &Value) -> Result<String> {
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

    fn check_word(word: &str) -> Result<()> {
        if answers(word).is_none() {
            word.parse::<Turn>()?;
        }
        Ok(())
    }

    fn read_turn(word: &str) -> Result<Vec<Action>> {
        let Turn { red, blue } = word.parse()?;
        Ok(vec![red, blue])
    }

    fn play_foul(&mut self, word: &str) -> Option<String> {
        let answers = answers(word).filter(|_| self.0.ending().is_none())?;
        let verdicts = Colour::ALL.map(|colour| {
            let numbers = answers[colour as usize].ok_or(format!("{colour} gave no answer"))?;
            let action = Action::from_numbers(numbers);
            let action = action.map_err(|cause| format!("in {colour}'s action, {cause}"))?;
            self.0.check(colour, action).map(|()| action).map_err(|cause| cause.to_string())
        });
        let [red, blue] = verdicts.clone().map(Result::ok);
        self.0.judge(red, blue);
        Some(verdicts.into_iter().filter_map(Result::err).collect::<Vec<_>>().join("\n"))
    }

    /// Counts poses on Red's field alone.
    fn divide(
        &self,
        depth: u32,
        pieces: Option<&str>,
        stop: &StopHandle,
    ) -> Result<Vec<(String, u64)>> {
        let board = self.0.board(Colour::Red);
        let pieces = pieces.map_or(Ok(vec![board.piece()]), read_pieces)?;
        let known = counted(pieces.len(), "piece");
        ensure!(
            depth as usize <= pieces.len(),
            "the depth is {depth}, but the sequence has {known}"
        );
        Ok(divide(board.field(), &pieces[..depth as usize], stop))
    }
}

fn divide(field: &Field, pieces: &[Piece], stop: &StopHandle) -> Vec<(String, u64)> {
    let [first, ref rest @ ..] = *pieces else { return Vec::new() };
    let poses: Vec<_> = field.placements(first).into_iter().collect();
    let counts = in_parallel(poses.len(), stop, &|index| {
        let (next, _) = field.place(first, poses[index]);
        // There are few poses, so a level more is still quick.
        if rest.len() <= DEEPEST_SERIAL as usize + 1 {
            return next.perft(rest);
        }
        divide(&next, rest, stop).iter().map(|(_, paths)| paths).sum()
    });
    words(&poses).into_iter().zip(counts).collect()
}

fn spots(seat: usize, is_wanted: impl Fn(Cell) -> bool) -> Vec<Spot> {
    let spot =
        |cell: Cell| Spot { board: seat as u8, row: HEIGHT - cell.y(), column: cell.x() - 1 };
    Cell::all().filter(|&cell| is_wanted(cell)).map(spot).collect()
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

/// Each piece is a digit or a letter, with or without commas and spaces between.
fn read_pieces(text: &str) -> Result<Vec<Piece>> {
    let symbols = text.chars().filter(|&symbol| symbol != ',' && !symbol.is_whitespace());
    Ok(symbols.map(|symbol| symbol.to_string().parse()).collect::<Result<_, _>>()?)
}

/// All of a field's rows, from the top.
fn rows(field: &Field) -> Vec<String> {
    let text = field.to_string();
    let mut rows = vec![".".repeat(WIDTH.into()); usize::from(HEIGHT) - text.split('/').count()];
    rows.extend(text.split('/').map(str::to_owned));
    rows
}
