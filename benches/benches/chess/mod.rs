//! Chess, as a user would write it, and the `minimax` crate as an opponent in it.

pub mod evaluation;
pub mod opponent;
pub mod referee;
pub mod rules;
