//! One thread's principal-variation search: `nodes` searches a position, and `moves` its moves.
//!
//! Proofs stay sound under selectivity because a win needs only one move, and no move is skipped
//! while all that were searched lose.

mod moves;
mod nodes;
mod state;

pub(crate) use state::{Shared, Worker};
