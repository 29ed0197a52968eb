//! What a tuning reports, as it runs and at its end.

use std::path::PathBuf;

use tilewright_arena::stats::Estimate;
use tilewright_arena::{Progress, Standings};
use tilewright_engine::{Budget, Parameters, Weights};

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
    /// This many steps of a [tuning by play](crate::Tuning::spsa) are done, out of that many, or of
    /// `u64::MAX` in a run for a time.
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
    /// A generation of a run [for a time](crate::Tuning::duration) begins.
    #[non_exhaustive]
    Planned {
        /// The generation.
        generation: u32,
        /// How many games it is to have.
        games: u64,
        /// What a move may spend, unless the moves are random.
        budget: Option<Budget>,
        /// The width that the table grows to.
        width: Option<usize>,
    },
    /// Such a run has tuned the search's parameters, and tested them.
    #[non_exhaustive]
    SearchTuned {
        /// Their Elo against the old ones.
        elo: Estimate,
        /// Whether they are kept.
        passed: bool,
    },
}

/// What a [`Tuning`](crate::Tuning) came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// The new weights, if the player has any.
    pub weights: Weights,
    /// Where they were written, or else where its parameters were.
    pub path: PathBuf,
    /// A table of what moved.
    pub changes: String,
    /// The match of the new weights against the starting ones, unless it had no games.
    pub test: Option<Standings>,
    /// The result of a tuning by play, with the parameters that were frozen.
    pub parameters: Parameters,
    /// The names of those whose values its games could not tell apart.
    pub undecided: Vec<String>,
    /// Whether its new values lost that match, and so are not the result.
    pub is_rejected: bool,
    /// The spec that plays the result, if the player was given as one.
    pub spec: Option<String>,
    /// After a planned run, the Elo that the last half of all the training time gained.
    pub recent_gain: Option<Estimate>,
}

impl Tuned {
    pub(crate) fn new(
        weights: Weights,
        path: PathBuf,
        changes: String,
        test: Option<Standings>,
    ) -> Self {
        let (parameters, undecided) = (Parameters::new(), Vec::new());
        Self {
            weights,
            path,
            changes,
            test,
            parameters,
            undecided,
            is_rejected: false,
            spec: None,
            recent_gain: None,
        }
    }
}
