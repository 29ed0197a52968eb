//! Parallel alpha-beta search for any two-player game.
//!
//! Give a [`Searcher`] an [`Evaluator`] for a [`TwoPlayer`](tilewright_core::TwoPlayer) game, and
//! ask it about a position within some [`Limits`]. It runs an iterative-deepening
//! principal-variation search, full-width unless it is given a [`Selectivity`]. A [`Solver`]
//! searches to the end of the game instead, for the exact result.
//!
//! For puzzles of one player, there is a [`beam`] search, and for up to four players a Monte Carlo
//! [`tree`] search.
//!
//! The feature `threads`, on by default, lets one search use several threads through rayon.

mod alphabeta;
pub mod beam;
mod builder;
mod children;
mod clock;
mod control;
mod drawing_counter;
mod evaluator;
mod game_history;
mod limits;
mod memory;
mod parameters;
mod ponder;
#[cfg(feature = "threads")]
mod pool;
mod report;
mod score;
mod team;
pub mod tree;

pub use alphabeta::{EvalCache, Goal, NoEvaluation, Proof, Searcher, Selectivity, Solver};
pub use builder::{SearcherBuilder, SetupError};
pub use children::Children;
pub use clock::Clock;
pub use evaluator::Evaluator;
pub use limits::{Limits, StopHandle};
pub use parameters::{Parameter, ParameterError};
pub use ponder::PonderHandle;
pub use report::{GameOver, Line, Report};
pub use score::{SCORE_PER_LOGIT, Score};
pub use team::Team;
