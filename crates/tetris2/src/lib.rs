//! The rules of Botzone's Tetris2, with placements found by a bit-parallel fill.
//!
//! Two players each stack tetrominoes on a 10×20 field. On every turn both place a piece and name
//! the other's next one, and the rows that one clears rise from the other's floor.
//!
//! ```
//! use tilewright_tetris2::{Colour, Piece, Position, Rules};
//!
//! let mut position = Position::new(Piece::J, Rules::Combo);
//! position.try_play("3,2,1,2:1,2,1,2".parse()?)?;
//!
//! let blue = position.board(Colour::Blue);
//! assert_eq!(blue.piece(), Piece::Z);
//! assert_eq!(blue.field().placements(Piece::Z).len(), 34);
//! assert_eq!(blue.field().distinct_placements(Piece::Z).len(), 17);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Type | Is |
//! |---|---|
//! | [`Field`] | One player's filled cells: where a piece can go, and what it clears |
//! | [`Board`] | A field with its piece, counts, streak and points: one side of the game |
//! | [`Position`] | Both boards, and the judge |
//! | [`Sequential`] | The same game with the players taking turns, for the core traits |
//!
//! Nothing here allocates to generate, count or play moves.

mod action;
mod bitboard;
mod board;
mod cell;
mod ending;
mod errors;
mod field;
mod fill;
mod key;
mod notation;
mod piece;
mod placements;
mod pose;
mod position;
mod rows;
mod sequential;
mod shapes;
mod supply;

pub use action::{Action, OutOfRange, Turn};
pub use bitboard::Bitboard;
pub use board::{Board, Rules};
pub use cell::Cell;
pub use ending::{Ending, Who};
pub use errors::{BrokenRule, FullRow, IllegalAction};
pub use field::Field;
pub use notation::ParseError;
pub use piece::{Piece, Pieces};
pub use placements::{Placements, Poses};
pub use pose::Pose;
pub use position::Position;
pub use rows::Rows;
pub use sequential::Sequential;
pub use supply::Supply;
pub use tilewright_core::{Colour, ParseColourError};

/// The number of columns.
pub const WIDTH: u8 = 10;

/// The number of rows.
pub const HEIGHT: u8 = 20;
