//! Botzone's Tetris2: its rules, evaluation and players.
//!
//! [`bot`] is the strongest player. [`Roster::player`](tilewright_engine::Roster::player) gives any of them
//! by name, with options. A player is shown the view that it leads.
//!
//! ```
//! use tilewright::search::Limits;
//! use tilewright::tetris2::{self, Colour, Position, Sequential};
//!
//! let position = Position::default();
//! let view = Sequential::led_by(position, Colour::Blue);
//! let report = tetris2::bot().choose(&view, &Limits::new().nodes(10_000))?;
//! assert_eq!(position.check(Colour::Blue, report.best_move), Ok(()));
//! # Ok::<(), tilewright::search::GameOver>(())
//! ```

mod botzone;
mod contest;
mod drops;
mod evaluator;
mod player;
#[cfg(feature = "tool")]
pub mod registration;
mod roster;
mod single_board;
mod suite;
mod terms;
#[cfg(test)]
mod tests;

pub use botzone::{BotzoneDriver, BotzoneHistory, BotzoneServer};
pub use contest::Tetris2Contest;
pub use drops::Drops;
pub use roster::{BuiltIn, bench, bench_positions, bot};
pub use suite::suite;
pub use terms::{BoardTerms, terms};
pub use tilewright_tetris2::{
    Action, Bitboard, Board, BrokenRule, Cell, Colour, Ending, Field, FullRow, HEIGHT,
    IllegalAction, OutOfRange, ParseColourError, ParseError, Piece, Pieces, Placements, Pose,
    Poses, Position, Rows, Rules, Sequential, Supply, Turn, WIDTH, Who,
};
