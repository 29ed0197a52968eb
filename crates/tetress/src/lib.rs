//! The rules of Tetress on `u128` bitboards, with vector move generation.
//!
//! Two players place tetrominoes on an 11×11 torus, each next to a token of their own. Full rows
//! and columns are emptied. A player who cannot move loses; after action 150, more tokens wins.
//!
//! ```
//! use tilewright_tetress::Position;
//!
//! let mut position = Position::default();
//! assert_eq!(position.legal_moves().len(), 2299);
//!
//! let first = position.legal_moves().into_iter().next().unwrap();
//! position.play(first);
//! assert!(position.try_play(first).is_err());
//! ```
//!
//! Nothing here allocates to generate, count or play moves.

mod bitboard;
mod board;
mod cell;
mod errors;
mod game;
mod kernels;
mod lookahead;
mod move_set;
mod notation;
mod placement;
mod position;
mod shapes;
mod symmetry;
mod tally;
mod torus;
mod zobrist;

pub use bitboard::{Bitboard, Cells};
pub use cell::Cell;
pub use errors::{IllegalMove, InvalidPosition};
pub use kernels::{Packed, Pair, Words};
pub use lookahead::Lookahead;
pub use move_set::{MoveSet, Moves};
pub use notation::{
    Assumption, BoardReader, LogEnd, LogError, ParseMoveError, ParsePositionError, RefereeLog,
};
pub use placement::Move;
pub use position::{Ending, Position};
pub use symmetry::Symmetry;
pub use tally::{Detail, Mobility, Reach, Tally};
pub use tilewright_core::{Colour, ParseColourError};

/// The number of rows, and of columns.
pub const SIZE: u8 = 11;

/// The action after which the tokens are counted.
pub const ACTION_LIMIT: u32 = 150;

/// How many actions at the start need not touch the mover's tokens.
const FREE_ACTIONS: u32 = 2;
