//! Parallel alpha-beta search for any two-player game.
//!
//! Give a [`Searcher`] an [`Evaluator`] for a [`TwoPlayer`](tilewright_core::TwoPlayer) game, and
//! ask it about a position within some [`Limits`]. It runs an iterative-deepening
//! principal-variation search, full-width unless it is given a [`Selectivity`].
//!
//! For puzzles of one player, there is a [`beam`] search, and for up to four players a Monte Carlo
//! [`tree`] search.
//!
//! The feature `threads`, on by default, lets one search use several threads through rayon.

pub mod beam;
mod builder;
mod busy;
mod cache;
mod children;
mod control;
mod evaluator;
mod hints;
mod limits;
mod node;
mod report;
mod root;
mod score;
mod searcher;
mod selectivity;
mod table;
mod team;
pub mod tree;
mod worker;

pub use builder::{SearcherBuilder, SetupError};
pub use children::Children;
pub use evaluator::Evaluator;
pub use limits::{Clock, Limits, StopHandle};
pub use report::{GameOver, Line, Report};
pub use score::Score;
pub use searcher::Searcher;
pub use selectivity::{Parameter, Selectivity};
pub use team::Team;
