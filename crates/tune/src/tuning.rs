//! The whole loop: play games, fit, play with the new weights, and test them against the old.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tilewright_arena::Openings;
use tilewright_arena::any::{AnyContest, AnyEntrant, erase};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, Contest, Parameters, Weights};

use crate::by_play::{ByPlay, Enter, Tunable};
use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::fit::Fit;
use crate::options::Options;
use crate::planner::Planner;
use crate::run::TuningRun;
use crate::subject::{AnySubject, Erased, Subject};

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
pub struct Tuning<C: Contest> {
    target: Target,
    folder: PathBuf,
    options: Options,
    /// For what `options` leave out, where no plan chooses it.
    defaults: Options,
    contest: PhantomData<fn() -> C>,
}

enum Target {
    Weights(Arc<dyn AnySubject>, Weights),
    Parameters(Tunable, Box<Enter>),
}

impl<C: Contest> Tuning<C> {
    /// Tunes `subject` from the weights `start`.
    pub fn new(subject: Arc<dyn Subject<C>>, start: Weights, folder: impl Into<PathBuf>) -> Self {
        Self::of(Target::Weights(Arc::new(Erased(subject)), start), folder.into())
    }

    /// Tunes a player's parameters [by play](Self::spsa). `enter` gives the
    /// [`Entrant`](tilewright_arena::Entrant) that has some values of them. The result is in
    /// [`Tuned::parameters`], and in the folder's `parameters.toml`.
    pub fn of_parameters<E: Into<AnyEntrant>>(
        player: Tunable,
        folder: impl Into<PathBuf>,
        enter: impl Fn(&Parameters) -> Result<E, Error> + Send + Sync + 'static,
    ) -> Self {
        let enter = Box::new(move |values: &Parameters| enter(values).map(Into::into));
        Self::of(Target::Parameters(player, enter), folder.into())
    }

    fn of(target: Target, folder: PathBuf) -> Self {
        let (options, defaults) = Default::default();
        Self { target, folder, options, defaults, contest: PhantomData }
    }

    fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    /// Sets many options at once, as `tilewright tune` does. Of those that may be left out, it
    /// keeps the ones that are. With a duration and no number of generations, only time ends it.
    pub fn options(self, given: Options) -> Self {
        self.with(|options| *options = given.or(options.clone()))
    }

    /// Makes the settings so far mere defaults. A [plan](Self::duration) then chooses the games and
    /// nodes of each generation in their place.
    pub fn by_default(self) -> Self {
        let Options { seed, concurrency, .. } = self.options;
        let options =
            Options { seed, concurrency, stop: self.options.stop.clone(), ..Options::default() };
        Self { defaults: self.options, options, ..self }
    }

    /// Where all its games begin, those of the closing match too. The default is random moves.
    /// Random openings get longer if there are too few.
    pub fn openings(self, openings: Openings) -> Self {
        self.with(|options| options.openings = Some(openings))
    }

    /// How to fit: its data, width, epochs and λ. A [plan](Self::duration) keeps the last two as
    /// they are. If `fit` has data, that is fitted once and no self-play is needed.
    pub fn fit(self, fit: Fit) -> Self {
        let Fit { data, epochs, lambda, width, .. } = fit;
        self.with(|options| {
            (options.data, options.width) = (data, width);
            (options.epochs, options.lambda) = (Some(epochs), Some(lambda));
        })
    }

    /// The [width](Fit::width) that a learned table grows to.
    pub fn width(self, width: usize) -> Self {
        self.with(|options| options.width = Some(width))
    }

    /// Tunes by play in this many steps, in place of fitting the evaluation. A subject has its
    /// search parameters tuned, or its terms if it has a use for none.
    ///
    /// Each step pushes all the numbers one way or the other at random, and plays eight games against
    /// the opposite push; see [`Ascent`](crate::Ascent). A run goes on from its `spsa.json`.
    pub fn spsa(self, steps: u64) -> Self {
        self.with(|options| options.spsa = Some(steps))
    }

    /// Tunes only the parameters or terms with these names. A `*` stands for any letters.
    pub fn only(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(|options| options.only = names.into_iter().map(Into::into).collect())
    }

    /// Keeps those with these names as they start.
    pub fn freeze(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.with(|options| options.freeze = names.into_iter().map(Into::into).collect())
    }

    /// How many times to play and fit; 4 by default.
    pub fn generations(self, generations: u32) -> Self {
        self.with(|options| options.generations = Some(generations))
    }

    /// Runs for about this long after the call of [`run`](Self::run), and for one generation at least.
    ///
    /// The run of a [`Learned`](crate::Learned) table is then planned: each setting that is not
    /// given is chosen for each generation, and the search's parameters are tuned at the end. Any
    /// other fit begins no generation that would end too late, and a tuning by play no step.
    pub fn duration(self, duration: Duration) -> Self {
        self.with(|options| options.duration = Some(duration))
    }

    /// A fit learns from the games of this many generations, the newest; 6 by default.
    pub fn window(self, generations: usize) -> Self {
        self.with(|options| options.window = Some(generations))
    }

    /// Files or folders of games that stand for generations before the first, the oldest first.
    pub fn earlier_games(self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.with(|options| options.earlier_games = paths.into_iter().map(Into::into).collect())
    }

    /// How many games each generation plays against the best before it, which it replaces unless
    /// it is clearly worse. By default a learned table plays as many as the closing match has, but
    /// at most 200, and named terms none.
    pub fn gate_games(self, games: u64) -> Self {
        self.with(|options| options.gate_games = Some(games))
    }

    /// The chance of a [cheap search](tilewright_arena::SelfPlay::cheap_moves) in self-play; 0 by
    /// default.
    pub fn cheap_moves(self, cheap_moves: f64) -> Self {
        self.with(|options| options.cheap_moves = Some(cheap_moves))
    }

    /// How many self-play games each generation has; 3,000 by default.
    pub fn games(self, games: u64) -> Self {
        self.with(|options| options.games = Some(games))
    }

    /// How many games the closing match has; 1,000 by default.
    pub fn test_games(self, test_games: u64) -> Self {
        self.with(|options| options.test_games = Some(test_games))
    }

    /// The chance of a random move in self-play; 0.1 by default. The search meets the positions
    /// after bad moves too, so the evaluation must know them.
    pub fn random_moves(self, random_moves: f64) -> Self {
        self.with(|options| options.random_moves = Some(random_moves))
    }

    /// What a move may spend, in every game; 2,500 nodes by default, or if `budget` is empty.
    pub fn budget(self, budget: Budget) -> Self {
        self.with(|options| options.budget = budget.or(options.budget))
    }

    /// Seeds the games and the fits.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|options| options.seed = Some(seed))
    }

    /// How many games to play at once. The default, and the meaning of 0, is one for each core.
    pub fn concurrency(self, concurrency: usize) -> Self {
        self.with(|options| options.concurrency = concurrency)
    }

    /// Ends the run with [`Error::Stopped`] once `stop` is used.
    pub fn stop(self, stop: StopHandle) -> Self {
        self.with(|options| options.stop = stop)
    }

    /// Does what the folder still lacks.
    ///
    /// # Errors
    ///
    /// The data or the folder cannot be used, there is nothing to tune, or the run was stopped.
    pub fn run(&self, mut events: impl FnMut(Event) + Send) -> Result<Tuned, Error> {
        let options = self.options.clone().or(self.defaults.clone());
        self.target.run(erase(C::default()), &self.folder, &options, &self.options, &mut events)
    }
}

impl Options {
    /// What a move may spend in a tuning that `change` has given its defaults.
    pub fn budget_after<C: Contest>(change: impl FnOnce(Tuning<C>) -> Tuning<C>) -> Budget {
        let nobody = Tunable::new("", Parameters::new());
        change(Tuning::of_parameters(nobody, "", |_| Err::<AnyEntrant, _>(Error::Stopped)))
            .options
            .budget()
    }
}

impl Target {
    fn run(
        &self,
        game: Box<dyn AnyContest>,
        folder: &Path,
        options: &Options,
        given: &Options,
        events: Events,
    ) -> Result<Tuned, Error> {
        match self {
            Self::Parameters(player, enter) => {
                // The game's closing match suits our players, and this one may be far slower.
                let options = &Options { test_games: given.test_games, ..options.clone() };
                ByPlay { game: &*game, player, enter, folder, options }.run(events, &|_| Ok(()))
            }
            Self::Weights(subject, start) => {
                let (subject, start) = (Arc::clone(subject), start.clone());
                let (folder, options) = (folder.into(), options.clone());
                let run = TuningRun {
                    game,
                    subject,
                    start,
                    folder,
                    options,
                    deadline: None,
                    plays_at_random: false,
                    rate: 1.0,
                };
                if run.options.spsa.is_some() {
                    run.run_by_play(events)
                } else if let Some(planner) = Planner::of(&run, given) {
                    planner.run(events)
                } else {
                    run.run_fits(events)
                }
            }
        }
    }
}
