//! The whole loop: play games, fit, play with the new weights, and test them against the old.

use std::path::PathBuf;
use std::sync::Arc;

use tilewright::search::StopHandle;
use tilewright::{Budget, Notation, Weights};
use tilewright_arena::{Contest, Match, Progress, Run, SelfPlay, Standings};

use crate::subject::entrant;
use crate::{Epoch, Error, Fit, Subject, files, report, settings};

/// A fit learns from the games of this many generations, the newest last.
const REMEMBERED_GENERATIONS: u32 = 6;

/// Tunes a [`Subject`] in a folder, from which a run that was cut short goes on.
///
/// The folder gets `weights.toml`, `changes.txt` and `loss.svg`. One that holds the results of
/// other settings is refused.
#[must_use]
pub struct Tuning<C: Contest> {
    pub(crate) subject: Arc<dyn Subject<C>>,
    pub(crate) start: Weights,
    pub(crate) folder: PathBuf,
    pub(crate) budget: Budget,
    pub(crate) seed: u64,
    pub(crate) stop: StopHandle,
    concurrency: usize,
    fit: Fit,
    generations: u32,
    games: u64,
    test_games: u64,
    random_moves: f64,
}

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
        Self {
            subject,
            start,
            folder: folder.into(),
            budget: Budget::new().nodes(2_500),
            seed: 1,
            stop: StopHandle::new(),
            concurrency: 0,
            fit: Fit::new(),
            generations: 4,
            games: 3_000,
            test_games: 1_000,
            random_moves: 0.1,
        }
    }

    /// How to fit. If `fit` has data, that is fitted once and no self-play is needed.
    pub fn fit(self, fit: Fit) -> Self {
        Self { fit, ..self }
    }

    /// How many times to play and fit; 4 by default.
    pub fn generations(self, generations: u32) -> Self {
        Self { generations, ..self }
    }

    /// How many self-play games each generation has; 3,000 by default.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// How many games the closing match has; 1,000 by default.
    pub fn test_games(self, test_games: u64) -> Self {
        Self { test_games, ..self }
    }

    /// The chance of a random move in self-play; 0.1 by default. The search meets the positions
    /// after bad moves too, so the evaluation must know them.
    pub fn random_moves(self, random_moves: f64) -> Self {
        Self { random_moves, ..self }
    }

    /// What a move may spend, in every game; 2,500 nodes by default, or if `budget` is empty.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget: budget.or(self.budget), ..self }
    }

    /// Seeds the games and the fits.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How many games to play at once. The default, and the meaning of 0, is one for each core.
    pub fn concurrency(self, concurrency: usize) -> Self {
        Self { concurrency, ..self }
    }

    /// Ends the run with [`Error::Stopped`] once `stop` is used.
    pub fn stop(self, stop: StopHandle) -> Self {
        Self { stop, ..self }
    }

    /// Fits the evaluation.
    ///
    /// # Errors
    ///
    /// The data or the folder cannot be used, or the run was stopped.
    pub fn run(&self, mut events: impl FnMut(Event) + Send) -> Result<Tuned, Error> {
        let data: Vec<_> = self.fit.data.iter().map(|path| path.to_string_lossy()).collect();
        let source = match data[..] {
            [] => format!("a fit to generations of {} games", self.games),
            _ => format!("a fit to {}", data.join(", ")),
        };
        let Fit { epochs, lambda, .. } = self.fit;
        self.claim_folder(
            source,
            [("epochs", epochs.to_string()), ("lambda", lambda.to_string())],
        )?;

        let mut weights = self.start.clone();
        if !data.is_empty() {
            self.fit_to(self.fit.data.clone(), &mut weights, &mut events)?;
            return self.conclude(weights, events);
        }
        for generation in 1..=self.generations {
            let run = self.run_of(self.games, generation.into());
            let player = entrant(&self.subject, "self-play", &weights)?;
            SelfPlay::<C>::new(player, run.folder(self.generation_folder(generation)))
                .random_moves(self.random_moves)
                .play(|progress, _| events(Event::SelfPlay(generation, progress)))?;
            self.check_stop()?;

            // The next generation's games belong to these very weights, so they are fitted once.
            let path = self.generation_folder(generation).join("weights.toml");
            if path.exists() && self.generation_folder(generation + 1).exists() {
                weights = Weights::load(&path, &self.subject.term_names(), &mut drop)?;
                continue;
            }
            let remembered = generation.saturating_sub(REMEMBERED_GENERATIONS) + 1..=generation;
            let data = remembered.map(|generation| self.generation_folder(generation));
            self.fit_to(data.collect(), &mut weights, &mut events)?;
            files::save_weights(&path, &weights)?;
        }
        self.conclude(weights, events)
    }

    pub(crate) fn claim_folder(
        &self,
        task: String,
        details: impl IntoIterator<Item = (&'static str, String)>,
    ) -> Result<(), Error> {
        let common = [
            ("game", C::View::NAME.to_owned()),
            ("task", task),
            ("evaluation", self.subject.kind().to_owned()),
            ("start", files::fingerprint(&self.start)),
            ("limit", self.budget.to_string()),
            ("seed", self.seed.to_string()),
        ];
        settings::claim(&self.folder, common.into_iter().chain(details))
    }

    fn generation_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("generation-{generation}"))
    }

    fn fit_to(
        &self,
        data: Vec<PathBuf>,
        weights: &mut Weights,
        events: &mut impl FnMut(Event),
    ) -> Result<(), Error> {
        let fit = self.fit.clone().data(data).seed(self.seed).stop(self.stop.clone());
        let curves = self.subject.fit(weights, &fit, &mut |name, e| events(Event::Fit(name, e)))?;
        let path = self.folder.join("loss.svg");
        let picture = report::loss_picture(&curves).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())
    }

    /// Games whose openings are those of no other `stage` and no other seed.
    pub(crate) fn run_of(&self, games: u64, stage: u64) -> Run {
        let seed = tilewright::SplitMix::new(self.seed).next_u64().wrapping_add(stage);
        let run = Run::games(games).seed(seed).budget(self.budget);
        run.concurrency(self.concurrency).stop(self.stop.clone())
    }

    pub(crate) fn check_stop(&self) -> Result<(), Error> {
        if self.stop.is_stopped() { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Writes the result, and plays it against the start.
    pub(crate) fn conclude(
        &self,
        weights: Weights,
        mut events: impl FnMut(Event) + Send,
    ) -> Result<Tuned, Error> {
        let path = self.folder.join("weights.toml");
        files::save_weights(&path, &weights)?;
        let changes = report::changes(&self.start, &weights);
        files::replace(&self.folder.join("changes.txt"), changes.as_bytes())?;

        let mut test = None;
        if self.test_games > 0 {
            let tuned = entrant(&self.subject, "tuned", &weights)?;
            let start = entrant(&self.subject, "start", &self.start)?;
            let contest = Match::<C>::new([tuned, start], self.run_of(self.test_games, 0));
            test = Some(contest.play(|progress, _, _| events(Event::Test(progress)))?);
            self.check_stop()?;
        }
        Ok(Tuned { weights, path, changes, test })
    }
}
