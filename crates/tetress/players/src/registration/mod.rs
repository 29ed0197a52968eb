//! The registration of Tetress.

mod arrays;
mod usage;

use anyhow::Result;
use serde_json::Value;
use tilewright_catalogue::{
    Commentary, Flags, Formats, Grid, HandPiece, Learned, Marks, Named, Paint, Picture,
    Registration, Scene, Spot, Transcript, Warn,
};
use tilewright_engine::phrases::{counted, listed, to_strings};
use tilewright_engine::{Duel, Roster, Side};

use crate::{
    ACTION_LIMIT, BoardReader, Cell, Ending, IllegalMove, LearnedFeatures, LogEnd, MobilityTerms,
    Move, PlainEvaluator, Position, RefereeLog, SIZE, roster,
};

pub use arrays::bind;

/// Turned, these give all 19 shapes.
const PIECES: [(&str, [(u8, u8); 4]); 7] = [
    ("I", [(0, 0), (0, 1), (0, 2), (0, 3)]),
    ("O", [(0, 0), (0, 1), (1, 0), (1, 1)]),
    ("T", [(0, 0), (0, 1), (0, 2), (1, 1)]),
    ("J", [(0, 0), (1, 0), (1, 1), (1, 2)]),
    ("L", [(0, 2), (1, 0), (1, 1), (1, 2)]),
    ("S", [(0, 1), (0, 2), (1, 0), (1, 1)]),
    ("Z", [(0, 0), (0, 1), (1, 1), (1, 2)]),
];

type Game = Duel<Position>;

/// Tetress, over UGI.
pub fn tetress() -> Registration<Duel<Position>> {
    let terms = || {
        Named::played_by(MobilityTerms, roster::default).starting_from(PlainEvaluator::weights())
    };
    let tokens = |Duel(position): &Game, seat: usize| {
        position.tokens([Side::First, Side::Second][seat].into()).count().into()
    };
    usage::with_usage(Registration::new())
        .players(Position::players())
        .bench(crate::bench)
        .subject("default", Learned::with_teacher(LearnedFeatures, terms(), roster::default))
        .subject("mobility", terms())
        .weights("plain", PlainEvaluator::weights())
        .points(tokens)
        .suite(|_| crate::suite())
        .picture(Tetress)
        .commentary(Tetress)
        .formats(Tetress)
        .ugi()
        .solver(PlainEvaluator::default)
}

struct Tetress;

impl Picture<Game> for Tetress {
    fn scene(&self, Duel(position): &Game) -> Scene {
        let grid = Grid::new(0..SIZE, 0..SIZE, |row, column| {
            Some(Side::from(position.colour_at(Cell::new(row, column)?)?).index() as u8)
        });
        let mut scene = Scene::new([grid], &[Paint::RED, Paint::BLUE]);
        scene.wraps = true;
        scene
    }

    fn marks(&self, Duel(position): &Game, turn: &[Move]) -> Marks {
        let mv = turn[0];
        let spot = |cell: Cell| Spot::at(cell.row(), cell.column());
        Marks::new(
            mv.cells().map(spot).into(),
            position.cleared_by(mv).into_iter().map(spot).collect(),
        )
    }

    fn hand(&self, _: &Game, seat: usize) -> Vec<HandPiece> {
        let spot = |(row, column)| Spot::at(row, column);
        PIECES.map(|(name, cells)| HandPiece::new(name, cells.map(spot).into(), seat)).into()
    }
}

impl Commentary<Game> for Tetress {
    fn rules(&self, _: &Game) -> Vec<String> {
        to_strings(&[
            "Take turns to place any piece on four empty cells. After your first, each must touch a \
             token of yours along an edge.",
            "The board wraps around, from left to right and from top to bottom.",
            "A full row or column is emptied, of both colours.",
            "Whoever cannot place a piece loses. After 150 actions, the side with more tokens wins.",
        ])
    }

    fn note(&self, Duel(position): &Game) -> Option<String> {
        Some(format!("{} left", counted((ACTION_LIMIT - position.actions()) as usize, "action")))
    }

    fn action(&self, Duel(position): &Game, _seat: usize, mv: Move) -> Option<String> {
        let cleared = position.cleared_by(mv);
        let lines = |kind: &'static str, line_of: fn(Cell) -> u8| {
            let cells =
                move |line| cleared.into_iter().filter(|&cell| line_of(cell) == line).count();
            let full = (0..SIZE).filter(move |&line| cells(line) == usize::from(SIZE));
            full.map(move |line| format!("{kind} {line}"))
        };
        let lines = listed(lines("row", Cell::row).chain(lines("column", Cell::column)));
        Some(format!("placed a piece{}{lines}", if lines.is_empty() { "" } else { ", clearing " }))
    }

    fn ending(&self, Duel(position): &Game) -> Option<String> {
        Some(match position.ending()? {
            Ending::Blocked { loser } if position.tokens(loser).is_empty() => {
                format!(
                    "All of {loser}'s tokens were cleared, so no piece of theirs can be placed."
                )
            }
            Ending::Blocked { loser } => {
                format!("No piece fits next to a {loser} token, so {loser} cannot move.")
            }
            Ending::ActionLimit { red, blue } => format!(
                "All {ACTION_LIMIT} actions were played, so tokens decide: red has {red} and blue {blue}."
            ),
        })
    }

    fn objection(
        &self,
        &Duel(mut position): &Game,
        _seat: usize,
        cells: &[Spot],
    ) -> Option<String> {
        let cells: Vec<_> = cells.iter().filter_map(|at| Cell::new(at.row, at.column)).collect();
        match position.try_play(Move::from_cells(cells.try_into().ok()?)?).err()? {
            IllegalMove::Occupied { cell, .. } => Some(format!("cell {cell} is occupied")),
            IllegalMove::NotAdjacent { colour, .. } => {
                Some(format!("the piece must touch a {colour} token along an edge"))
            }
            _ => None,
        }
    }
}

impl Formats<Game> for Tetress {
    fn read_position(&self, _: &Game, text: &str, flags: &Flags, warn: Warn) -> Result<Game> {
        let mut reader = BoardReader::new();
        if let Some(actions) = flags.parse("actions")? {
            reader = reader.actions(actions);
        }
        if let Some(colour) = flags.parse("to-move")? {
            reader = reader.to_move(colour);
        }
        let (position, assumption) = reader.read(text)?;
        if let Some(assumption) = assumption {
            warn(format!("a bare board: {assumption} (see --to-move and --actions)"));
        }
        Ok(Duel(position))
    }

    fn read_records(&self, _: &Game, text: &str) -> Result<Vec<Transcript<Game>>> {
        let transcript = |log: RefereeLog| {
            let mut game = Transcript::new(Duel(log.start), to_strings(&log.moves));
            match log.end {
                LogEnd::Forfeit { loser, reason } => {
                    (game.offenders, game.reason) = (vec![Side::from(loser).index()], Some(reason));
                }
                LogEnd::Unfinished { error } => game.reason = error,
                _ => {}
            }
            game
        };
        Ok(RefereeLog::read_all(text)?.into_iter().map(transcript).collect())
    }

    fn json_facts(&self, Duel(position): &Game) -> Vec<(&'static str, Value)> {
        vec![("final_board", position.to_string().split(' ').next().into())]
    }
}
