//! Iterative-deepening principal-variation search for games of two.

mod busy;
mod calibration;
mod certainty;
mod eval_cache;
mod history;
mod lasting_history;
mod node;
mod order;
mod repetition;
mod root;
mod searcher;
mod selectivity;
mod solver;
mod table;
mod thread_data;
mod variety;
mod worker;

pub use eval_cache::EvalCache;
pub use searcher::Searcher;
pub use selectivity::Selectivity;
pub(crate) use solver::ProofTable;
pub use solver::{Goal, NoEvaluation, Proof, Solver};
pub(crate) use table::TranspositionTable;
