//! Reading a position from one line.

use std::str::FromStr;

use super::excerpt;
use super::grid::{self, Tokens};
use crate::{ACTION_LIMIT, Colour, InvalidPosition, Position, SIZE};

/// Why some text is not a position or a board.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParsePositionError {
    /// The line is not a board, a mover and a count.
    #[error(
        "{0:?} is not a position: expected 11 rows joined by /, then r or b, then the actions played"
    )]
    Fields(String),
    /// The board has this many rows, and not 11.
    #[error("a board has {SIZE} rows, but this has {0}")]
    RowCount(usize),
    /// A table has this many rows, some of them blank, so there is no telling which to leave out.
    #[error("a board has {SIZE} rows, but this has {0}, counting each line of blank cells")]
    SpareRows(usize),
    /// The text holds this many boards, and not one.
    #[error("found {0} boards where one was expected")]
    SeveralBoards(usize),
    /// A row is too long or too short.
    #[error("row {row} has {cells} cells, but a row has {SIZE}")]
    RowLength {
        /// The row, from 0.
        row: usize,
        /// How many cells it has.
        cells: usize,
    },
    /// A cell is neither empty nor a token.
    #[error("cell {row}-{column} is {text:?}, but a cell is r, b, a dot or blank")]
    Cell {
        /// The row, from 0.
        row: usize,
        /// The column, from 0.
        column: usize,
        /// What stands there.
        text: String,
    },
    /// The mover is not a colour.
    #[error("the mover is {0:?}, but it must be red (r) or blue (b)")]
    Mover(String),
    /// The action count is not a number.
    #[error("the action count is {0:?}, but it must be a number from 0 to {ACTION_LIMIT}")]
    Actions(String),
    /// The mover and the action count disagree.
    #[error(
        "{mover} can't be to move after {actions} actions: red moves after an even number, blue after an odd one"
    )]
    Parity {
        /// The stated mover.
        mover: Colour,
        /// The stated count.
        actions: u32,
    },
    /// The caller gave a mover or a count, and the text states another.
    #[error(
        "the position states {mover} to move after {actions} actions, but the options say otherwise"
    )]
    Contradicted {
        /// The text's mover.
        mover: Colour,
        /// The text's count.
        actions: u32,
    },
    /// The rules don't allow the position.
    #[error(transparent)]
    Invalid(#[from] InvalidPosition),
    /// The fault lies on one line of a longer text.
    #[error("line {line}: {fault}")]
    OnLine {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        fault: Box<Self>,
    },
}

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
