//! Fast rules and strong players for tile games.
//!
//! A Tetress bot that plays itself:
//!
//! ```
//! use std::time::Duration;
//! use tilewright::{search::Limits, tetress};
//!
//! let mut bot = tetress::bot();
//! let mut position = tetress::Position::default();
//! let limits = Limits::new().time(Duration::from_millis(5));
//! while let Ok(report) = bot.choose(&position, &limits) {
//!     println!("{} ({})", report.best_move, report.score);
//!     position.play(report.best_move);
//! }
//! ```
//!
//! Each game is a module behind the cargo feature of its name. The feature `threads` lets one
//! search use several threads. All are on by default.
#![cfg_attr(
    not(all(feature = "blokus", feature = "samegame", feature = "tetress", feature = "tetris2")),
    allow(dead_code, unused_imports, unused_macros, reason = "what games share may have no user")
)]

mod bench;
#[cfg(feature = "blokus")]
pub mod blokus;
mod budget;
pub mod conformance;
mod handicap;
pub mod learning;
pub mod movegen;
mod player;
mod players;
mod playouts;
mod random;
#[cfg(feature = "samegame")]
pub mod samegame;
mod seats;
mod spec;
mod terms;
#[cfg(feature = "tetress")]
pub mod tetress;
#[cfg(feature = "tetris2")]
pub mod tetris2;
#[doc(hidden)]
pub mod text;
mod weights;

pub use bench::Bench;
pub use budget::{Budget, InvalidTime, parse_clock, parse_duration};
pub use player::{Player, PlayerError, RandomPlayer, Roster};
pub use players::Players;
pub use playouts::PlayoutGuide;
pub use rand;
pub use random::random_move;
pub use seats::Seats;
pub use spec::{PlayerSpec, SpecError};
pub use terms::{And, Corrected, EvaluatorTerm, Formulas, Linear, Terms};
pub use tilewright_core::{
    Game, GameValue, Notation, Outcome, Side, SplitMix, TwoPlayer, digest, perft, set_time_source,
};
pub use tilewright_search as search;
pub use tilewright_simd::{UnknownPath, VectorPath};
pub use weights::{Weights, WeightsError};
