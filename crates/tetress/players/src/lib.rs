//! Tetress: its rules, evaluations and players.
//!
//! [`bot`] is the strongest player. [`Roster::player`](tilewright_engine::Roster::player) gives any of them
//! by name, with options.

mod batch;
mod features;
mod learned;
mod lines;
mod mobility;
mod mobility_cache;
mod plain;
mod ranking;
mod regions;
#[cfg(feature = "tool")]
pub mod registration;
mod roster;
mod rows;
mod suite;
mod terms;
mod time_management;

pub use features::LearnedFeatures;
pub use learned::{LearnedEvaluator, learned_term};
pub use mobility::{MobilityEvaluator, MobilityTerms, terms};
pub use plain::PlainEvaluator;
pub use roster::{BuiltIn, bench, bench_positions, bot};
pub use suite::suite;
pub use tilewright_tetress::{
    ACTION_LIMIT, Assumption, Bitboard, BoardReader, Cell, Cells, Colour, Detail, Ending,
    IllegalMove, InvalidPosition, LogEnd, LogError, Lookahead, Mobility, Move, MoveSet, Moves,
    ParseColourError, ParseMoveError, ParsePositionError, Position, Reach, RefereeLog, SIZE,
    Symmetry, Tally,
};
