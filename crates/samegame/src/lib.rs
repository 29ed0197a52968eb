//! The rules of `SameGame`, on bitboards.
//!
//! ```
//! use tilewright_samegame::Position;
//!
//! let mut position: Position = "011/001".parse()?;
//! assert_eq!(position.try_play("2,0".parse()?)?, 1);
//! assert_eq!(position.try_play("0,0".parse()?)?, 1 + 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Position`] has any size up to 32×32, and up to eight colours. Hot code is written once, as
//! a [`Job`] on a [`Board`], and gets the fastest [`Cells`] that hold the position.

mod board;
mod cells;
mod game;
mod notation;
mod position;

pub use board::{Board, CLEAR_BONUS, Extent, Links, Move};
pub use cells::Cells;
pub use notation::{ParseMoveError, ParsePositionError, read_boards};
pub use position::{IllegalMove, InvalidPosition, Job, MAX_COLOURS, MAX_SIDE, Position};
