//! Iterative-deepening principal-variation search for games of two.

mod busy;
mod eval_cache;
mod history;
mod node;
mod root;
mod searcher;
mod selectivity;
mod table;
mod thread_data;
mod worker;

pub use searcher::Searcher;
pub use selectivity::{Parameter, ParameterError, Selectivity};
pub(crate) use table::TranspositionTable;
