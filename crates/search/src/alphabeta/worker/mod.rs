//! One thread's principal-variation search: `nodes` searches a position, `pruning` says how much of
//! it, `moves` goes through its moves, and `quiescence` goes on past the horizon.
//!
//! Proofs stay sound under selectivity because a win needs only one move, and no move is skipped
//! while all that were searched lose.

mod moves;
mod nodes;
mod pruning;
mod quiescence;
mod state;

pub(crate) use state::{Shared, Worker};
