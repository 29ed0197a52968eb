//! Reading and drawing Tetress: moves, positions, boards and the official referee's logs.

mod board;
mod console;
mod error;
mod grid;
mod moves;
mod position;
mod referee_log;

use std::fmt::Write;

use tilewright_core::{Notation, excerpt};

pub use board::{Assumption, BoardReader};
pub use error::ParsePositionError;
pub use moves::ParseMoveError;
pub use referee_log::{LogEnd, LogError, RefereeLog};

use crate::{Cell, Colour, Ending, IllegalMove, Move, Position, SIZE};

impl Notation for Position {
    type IllegalMove = IllegalMove;

    const ERRORS_NAME_THE_MOVE: bool = true;
    const NAME: &'static str = "tetress";
    const SIDES: &'static [&'static str] = &["red", "blue"];

    fn try_after(&self, mv: Move) -> Result<Self, IllegalMove> {
        let mut next = *self;
        next.try_play(mv)?;
        Ok(next)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.ending().map(|ending| match ending {
            Ending::Blocked { .. } => "blocked",
            Ending::ActionLimit { .. } => "action limit",
        })
    }

    fn diagram(&self) -> String {
        // Writing to a string can't fail.
        let mut text = String::from("  ");
        for column in 0..SIZE {
            let _ = write!(text, "{column:3}");
        }
        for cell in Cell::all() {
            if cell.column() == 0 {
                let _ = write!(text, "\n{:2}", cell.row());
            }
            text.push_str(match self.colour_at(cell) {
                Some(Colour::Red) => "  r",
                Some(Colour::Blue) => "  b",
                None => "  .",
            });
        }
        text
    }
}
