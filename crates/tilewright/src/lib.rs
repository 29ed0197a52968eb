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
pub use tilewright_engine::*;
pub use tilewright_protocols as protocols;

#[cfg(feature = "blokus")]
pub use tilewright_blokus_players as blokus;
#[cfg(feature = "samegame")]
pub use tilewright_samegame_players as samegame;
#[cfg(feature = "tetress")]
pub use tilewright_tetress_players as tetress;
#[cfg(feature = "tetris2")]
pub use tilewright_tetris2_players as tetris2;
