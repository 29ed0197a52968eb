//! Blokus Duo and the large board: their rules, evaluations and players.
//!
//! [`bot`] is the strongest player. [`Roster::player`](tilewright_engine::Roster::player) gives any of them
//! by name, with options.
//!
//! ```
//! use tilewright::blokus::{self, Duo, Position};
//! use tilewright::search::Limits;
//!
//! let report = blokus::bot().choose(&Position::<Duo>::default(), &Limits::new().nodes(1_000))?;
//! assert_eq!(report.best_move.cells().len(), 5);
//! # Ok::<(), tilewright::search::GameOver>(())
//! ```
//!
//! With two players, a score is the expected margin in hundredths of a point.

mod alpha_beta;
mod blokus_hacker;
mod byte_board;
mod cells;
mod contacts;
mod contest;
mod endgame;
mod evaluation;
mod features;
mod greedy;
mod growth;
mod gtp;
mod hybrid;
mod influence;
mod mirror;
mod outlook;
mod ranking;
mod regions;
#[cfg(feature = "tool")]
pub mod registration;
mod roster;
mod suite;
mod survey;
mod terms;
#[cfg(test)]
mod tests;
mod variety;
mod vector_board;
mod weights;

pub use blokus_hacker::BlokusHackerServer;
pub use contest::BlokusContest;
pub use features::LearnedFeatures;
pub use gtp::{GtpDriver, GtpServer};
pub use roster::{BuiltIn, bench, bench_positions, bot, solver_order};
pub use suite::suite;
pub use terms::{MobilityTerms, terms};
pub use tilewright_blokus::{
    Bitboard, BrokenRule, Cell, Classic, ClassicTwo, Colour, Cover, Duo, Frontier, IllegalMove,
    Move, MoveSet, ParseCellError, ParseColourError, ParseMoveError, ParsePositionError, Piece,
    Pieces, Position, StartRule, Symmetry, TwoSided, Variant, sgf,
};
