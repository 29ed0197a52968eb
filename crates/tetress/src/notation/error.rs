//! Why a position could not be read.

use crate::{ACTION_LIMIT, Colour, InvalidPosition, SIZE};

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
