//! The whole loop: play games, fit, play with the new weights, and test them against the old.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tilewright_arena::any::erase;
use tilewright_arena::stats::Estimate;
use tilewright_arena::{Openings, Progress, Standings};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, Contest, Weights};

use crate::generations::USUAL_WINDOW;
use crate::plan::Plan;
use crate::subject::Erased;
use crate::{Epoch, Error, Fit, Subject};

/// Tunes a [`Subject`] in a folder, from which a run that was cut short goes on.
///
/// The folder gets `weights.toml`, `changes.txt`, `loss.svg` and `elo.svg`. One that holds the results of
/// other settings is refused.
///
/// ```no_run
/// use std::sync::Arc;
/// use tilewright::{Terms, tetress::MobilityTerms};
/// use tilewright_tune::{Named, Tuning};
///
/// let tuning = Tuning::new(Arc::new(Named::new(MobilityTerms)), MobilityTerms.start(), "tuning");
/// let tuned = tuning.generations(2).run(|_event| {})?;
/// println!("{}\n{}", tuned.changes, tuned.test.unwrap());
/// # Ok::<(), tilewright_tune::Error>(())
/// ```
#[must_use]
pub struct Tuning<C: Contest>(pub(crate) Plan, PhantomData<fn() -> C>);

/// News of a running [`Tuning`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A self-play game of this generation, counted from 1, has ended.
    SelfPlay(u32, Progress),
    /// The fit of this name has made a pass over its data.
    Fit(&'static str, Epoch),
    /// This many steps of [`Spsa`](crate::Spsa) are done, out of that many.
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

/// What a [`Tuning`] came to.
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

impl<C: Contest> Tuning<C> {
    /// Tunes `subject` from the weights `start`.
    pub fn new(subject: Arc<dyn Subject<C>>, start: Weights, folder: impl Into<PathBuf>) -> Self {
        Self::of(Plan {
            game: erase(C::default()),
            subject: Arc::new(Erased(subject)),
            start,
            folder: folder.into(),
            budget: Budget::new().nodes(2_500),
            seed: 1,
            stop: StopHandle::new(),
            concurrency: 0,
            fit: Fit::new(),
            generations: 4,
            duration: None,
            window: USUAL_WINDOW,
            earlier_games: Vec::new(),
            games: 3_000,
            gate_games: None,
            cheap_moves: 0.0,
            test_games: 1_000,
            random_moves: 0.1,
            openings: None,
        })
    }

    fn of(plan: Plan) -> Self {
        Self(plan, PhantomData)
    }

    /// Where all its games begin, those of the closing match too. The default is random moves.
    /// Random openings get longer if there are too few.
    pub fn openings(self, openings: Openings) -> Self {
        Self::of(Plan { openings: Some(openings), ..self.0 })
    }

    /// How to fit. If `fit` has data, that is fitted once and no self-play is needed.
    pub fn fit(self, fit: Fit) -> Self {
        Self::of(Plan { fit, ..self.0 })
    }

    /// The settings of its fits so far.
    #[doc(hidden)]
    pub fn fitting(&self) -> &Fit {
        &self.0.fit
    }

    /// How many times to play and fit; 4 by default.
    pub fn generations(self, generations: u32) -> Self {
        Self::of(Plan { generations, ..self.0 })
    }

    /// Begins no generation that would end later than this after the call of [`run`](Self::run),
    /// going by the one before. There is always time for one.
    pub fn duration(self, duration: Duration) -> Self {
        Self::of(Plan { duration: Some(duration), ..self.0 })
    }

    /// A fit learns from the games of this many generations, the newest; 6 by default.
    pub fn window(self, generations: usize) -> Self {
        Self::of(Plan { window: generations.max(1), ..self.0 })
    }

    /// Files or folders of games that stand for generations before the first, the oldest first.
    pub fn earlier_games(self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self::of(Plan { earlier_games: paths.into_iter().map(Into::into).collect(), ..self.0 })
    }

    /// How many games each generation plays against the best before it, which it replaces unless
    /// it is clearly worse. By default a learned table plays as many as the closing match has, but
    /// at most 200, and named terms none.
    pub fn gate_games(self, games: u64) -> Self {
        Self::of(Plan { gate_games: Some(games), ..self.0 })
    }

    /// The chance of a [cheap search](tilewright_arena::SelfPlay::cheap_moves) in self-play; 0 by
    /// default.
    pub fn cheap_moves(self, cheap_moves: f64) -> Self {
        Self::of(Plan { cheap_moves, ..self.0 })
    }

    /// How many self-play games each generation has; 3,000 by default.
    pub fn games(self, games: u64) -> Self {
        Self::of(Plan { games, ..self.0 })
    }

    /// How many games the closing match has; 1,000 by default.
    pub fn test_games(self, test_games: u64) -> Self {
        Self::of(Plan { test_games, ..self.0 })
    }

    /// The chance of a random move in self-play; 0.1 by default. The search meets the positions
    /// after bad moves too, so the evaluation must know them.
    pub fn random_moves(self, random_moves: f64) -> Self {
        Self::of(Plan { random_moves, ..self.0 })
    }

    /// What a move may spend, in every game; 2,500 nodes by default, or if `budget` is empty.
    pub fn budget(self, budget: Budget) -> Self {
        Self::of(Plan { budget: budget.or(self.0.budget), ..self.0 })
    }

    /// Seeds the games and the fits.
    pub fn seed(self, seed: u64) -> Self {
        Self::of(Plan { seed, ..self.0 })
    }

    /// How many games to play at once. The default, and the meaning of 0, is one for each core.
    pub fn concurrency(self, concurrency: usize) -> Self {
        Self::of(Plan { concurrency, ..self.0 })
    }

    /// Ends the run with [`Error::Stopped`] once `stop` is used.
    pub fn stop(self, stop: StopHandle) -> Self {
        Self::of(Plan { stop, ..self.0 })
    }

    /// Fits the evaluation.
    ///
    /// # Errors
    ///
    /// The data or the folder cannot be used, or the run was stopped.
    pub fn run(&self, mut events: impl FnMut(Event) + Send) -> Result<Tuned, Error> {
        self.0.run(&mut events)
    }
}
