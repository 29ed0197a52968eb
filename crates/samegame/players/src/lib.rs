//! `SameGame`: its rules, evaluation and solver.
//!
//! [`bot`] is the strongest player. Its report's line is a whole game, and its score that game's
//! points. It remembers the game, and improves the rest of it whenever it is asked again.
//!
//! ```
//! use tilewright::samegame::{self, Position};
//! use tilewright::search::Limits;
//!
//! let position: Position = "011/001".parse()?;
//! let report = samegame::bot().choose(&position, &Limits::new().nodes(10_000))?;
//! assert_eq!((report.score.value(), report.lines[0].moves.len()), (1002, 2));
//! assert!(report.proven);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The bot of one file takes `planner` and the modules that it uses, and `count_network`. So those
// use no other crate than the rules and the beam search.
mod codingame;
mod contest;
mod count_network;
mod description;
mod evaluation;
mod features;
mod planner;
mod puzzle;
mod race;
#[cfg(feature = "tool")]
pub mod registration;
mod reorder;
mod roster;
mod schedule;
mod solver;
mod standings;
mod suite;
mod surroundings;
mod sweep;
#[cfg(test)]
mod tests;
mod tile_network;
mod track;
#[cfg(feature = "tool")]
mod training;

pub use codingame::{CodinGameDriver, CodinGameServer};
pub use contest::SameGameContest;
pub use description::{LearnedFeatures, terms};
pub use roster::{BuiltIn, bench, bench_positions, bot};
pub use suite::suite;
pub use tilewright_samegame::{
    Board, CLEAR_BONUS, Cells, Extent, IllegalMove, InvalidPosition, Job, Links, MAX_COLOURS,
    MAX_SIDE, Move, ParseMoveError, ParsePositionError, Position, read_boards,
};
