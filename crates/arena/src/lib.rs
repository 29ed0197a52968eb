//! Matches, match statistics and self-play.

mod error;
mod lines;
mod record;
pub mod stats;

pub use error::Error;
pub use lines::{Lines, RawLine};
pub use record::{Effort, Forfeit, MatchRecord, Offence};
