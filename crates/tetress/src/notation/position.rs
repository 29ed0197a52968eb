//! Reading a position from one line.

use std::str::FromStr;

use super::grid::{self, Tokens};
use super::{ParsePositionError, excerpt};
use crate::{Colour, Position};

impl ParsePositionError {
    pub(super) fn on_line(self, line: usize) -> Self {
        Self::OnLine { line, fault: Box::new(self) }
    }
}

/// Reads the one-line form that `Display` writes. [`BoardReader`](crate::BoardReader) reads the
/// other forms too.
impl FromStr for Position {
    type Err = ParsePositionError;

    fn from_str(text: &str) -> Result<Self, ParsePositionError> {
        let fields: Vec<&str> = text.split_whitespace().take(4).collect();
        let [rows, mover, actions] = fields[..] else {
            return Err(ParsePositionError::Fields(excerpt(text)));
        };
        let tokens = grid::read_joined(rows)?;
        let mover = mover.parse().map_err(|_| ParsePositionError::Mover(excerpt(mover)))?;
        let actions = actions.parse().map_err(|_| ParsePositionError::Actions(excerpt(actions)))?;
        assemble(tokens, mover, actions)
    }
}

/// Who moves after this many actions.
pub(super) fn mover_after(actions: u32) -> Colour {
    if actions.is_multiple_of(2) { Colour::Red } else { Colour::Blue }
}

/// The position with these parts, if they agree with each other and with the rules.
pub(super) fn assemble(
    tokens: Tokens,
    mover: Colour,
    actions: u32,
) -> Result<Position, ParsePositionError> {
    let position = Position::new(tokens.red, tokens.blue, actions)?;
    if position.to_move() == mover {
        Ok(position)
    } else {
        Err(ParsePositionError::Parity { mover, actions })
    }
}
