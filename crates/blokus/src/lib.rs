//! The rules of Blokus and Blokus Duo on bitboards, with vector move generation.
//!
//! Each colour places up to 21 polyominoes, which must meet its earlier ones at a corner and
//! never along an edge. Every type takes the game as a parameter: [`Duo`], [`Classic`] or
//! [`ClassicTwo`].
//!
//! ```
//! use tilewright_blokus::{Duo, Position};
//! use tilewright_core::Game;
//!
//! let mut position = Position::<Duo>::default();
//! assert_eq!(position.count_moves(), 414);
//!
//! position.try_play("e10,f10,g10".parse()?)?;
//! let refusal = position.try_play("a1".parse()?).unwrap_err();
//! assert_eq!(refusal.to_string(), "a1 is illegal for w: the first piece must cover j5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing here allocates to generate, count or play moves.

mod bitboard;
mod cell;
mod colour;
mod errors;
mod frontier;
mod game;
mod grid;
mod kernels;
mod move_set;
mod notation;
mod piece;
mod placement;
mod position;
mod replies;
pub mod sgf;
mod shapes;
mod symmetry;
mod variant;
mod zobrist;

pub use bitboard::Bitboard;
pub use cell::Cell;
pub use colour::Colour;
pub use errors::{BrokenRule, IllegalMove};
pub use frontier::{Cover, Frontier};
pub use move_set::MoveSet;
pub use notation::{ParseCellError, ParseColourError, ParseMoveError, ParsePositionError};
pub use piece::{Piece, Pieces};
pub use placement::Move;
pub use position::Position;
pub use symmetry::Symmetry;
pub use variant::{Classic, ClassicTwo, Duo, StartRule, TwoSided, Variant};
