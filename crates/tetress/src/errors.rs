//! What the rules refuse.

use crate::{ACTION_LIMIT, Cell, Colour, Move};

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("{mv} is illegal: the game is over")]
    GameOver {
        /// The move.
        mv: Move,
    },
    /// A piece goes on empty cells only.
    #[error("{mv} is illegal: cell {cell} is occupied")]
    Occupied {
        /// The move.
        mv: Move,
        /// Its first cell that holds a token.
        cell: Cell,
    },
    /// After the first two actions, a piece must be next to a token of the mover's.
    #[error("{mv} is illegal: none of its cells is next to a {colour} token")]
    NotAdjacent {
        /// The move.
        mv: Move,
        /// The mover.
        colour: Colour,
    },
}

/// Why tokens and an action count make no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidPosition {
    /// This cell holds a token of each colour.
    #[error("cell {0} is both red and blue")]
    Overlap(Cell),
    /// This row is full.
    #[error("row {0} is full, and would have been cleared")]
    FullRow(u8),
    /// This column is full.
    #[error("column {0} is full, and would have been cleared")]
    FullColumn(u8),
    /// This many actions is more than a game has.
    #[error("{0} actions were played, but the game ends after {ACTION_LIMIT}")]
    TooManyActions(u32),
}
