//! What a tuning reports, as it runs and at its end.

use std::path::PathBuf;

use tilewright_arena::stats::Estimate;
use tilewright_arena::{Progress, Standings};
use tilewright_engine::Weights;

use crate::fit::Epoch;

pub(crate) type Events<'a> = &'a mut (dyn FnMut(Event) + Send);

/// News of a running [`Tuning`](crate::Tuning).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A self-play game of this generation, counted from 1, has ended.
    SelfPlay(u32, Progress),
    /// The fit of this name has made a pass over its data.
    Fit(&'static str, Epoch),
    /// This many steps of [SPSA](crate::Tuning::spsa) are done, out of that many.
    Spsa(u64, u64),
    /// A game of the closing match has ended.
    Test(Progress),
    /// A game of this generation's gating match has ended.
    Gating(u32, Progress),
    /// That match is over.
    #[non_exhaustive]
    Gated {
        /// The generation.
        generation: u32,
        /// Its Elo against the best before it.
        elo: Estimate,
        /// Whether it is now the best.
        passed: bool,
    },
}

/// What a [`Tuning`](crate::Tuning) came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The new weights.
    pub weights: Weights,
    /// Where they were written.
    pub path: PathBuf,
    /// A table of what moved.
    pub changes: String,
    /// The match of the new weights against the starting ones, unless it had no games.
    pub test: Option<Standings>,
}
