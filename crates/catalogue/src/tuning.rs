//! Tuning the registered players of any game.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use rayon::ThreadPoolBuilder;
use tilewright_arena::Openings;
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, Contest, Weights};
use tilewright_tune::{Event, Fit, Spsa, Subject, Tuned, Tuning, began_from};

use crate::any::AnyGame;
use crate::{Registration, Warn};

impl<C: Contest> Registration<C> {
    /// The player of this name, or else the one that is tuned by default, with its subject.
    pub(crate) fn subject_of(
        &self,
        player: Option<&str>,
    ) -> Option<&(String, Arc<dyn Subject<C>>)> {
        let is_wanted = |name: &str| player.is_none_or(|player| player.eq_ignore_ascii_case(name));
        self.subjects.iter().find(|(name, _)| is_wanted(name))
    }
}

/// The options of `tilewright tune`. What is left out suits the game.
#[derive(Default)]
#[expect(missing_docs, reason = "the tool's help describes each")]
pub struct TuneOptions {
    pub data: Vec<PathBuf>,
    pub out: PathBuf,
    pub player: Option<String>,
    /// A file, or a player's name.
    pub start: Option<PathBuf>,
    pub generations: Option<u32>,
    pub duration: Option<Duration>,
    pub window: Option<u16>,
    pub earlier_games: Vec<PathBuf>,
    pub games: Option<u64>,
    pub gate_games: Option<u64>,
    pub random_moves: Option<f64>,
    pub cheap_moves: Option<f64>,
    pub width: Option<usize>,
    pub epochs: Option<u16>,
    pub lambda: Option<f32>,
    pub spsa: Option<u64>,
    pub test_games: Option<u64>,
    pub openings: Option<Openings>,
    pub budget: Budget,
    pub seed: u64,
    /// 0 is all cores.
    pub concurrency: usize,
    pub stop: StopHandle,
}

impl TuneOptions {
    /// The weights that tuning the player of this name starts from.
    pub(crate) fn start_for<C: Contest>(
        &self,
        game: &dyn AnyGame,
        name: &str,
        subject: &dyn Subject<C>,
        warn: Warn,
    ) -> Result<Weights> {
        let own = || anyhow::Ok(game.weights(name)?.unwrap_or_else(|| subject.start()));
        let Some(given) = &self.start else {
            return if self.spsa.is_some() { own() } else { Ok(subject.start()) };
        };
        let start = match given.to_str().map_or(Ok(None), |name| game.weights(name))? {
            Some(weights) => weights,
            None => {
                // A run that began from the file alone goes on from that.
                let alone = Weights::load(given, &subject.term_names(), &mut drop)?;
                if began_from(&self.out, &alone) {
                    alone
                } else {
                    own()?.with_file(given, &subject.term_names(), warn)?
                }
            }
        };
        ensure!(
            self.spsa.is_some() || subject.kind() != "terms" || start.table.is_none(),
            "the start is a learned table, but {name} has named terms; tune the player default"
        );
        ensure!(
            self.width.is_none() || subject.kind() != "terms",
            "{name} has named terms, and only a learned table has a width"
        );
        Ok(start)
    }

    /// Runs `tuning` with these options in place of its own settings.
    pub(crate) fn run<C: Contest>(
        &self,
        mut tuning: Tuning<C>,
        events: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Tuned> {
        let lambda_fits = self.lambda.is_none_or(|lambda| (0.0..=1.0).contains(&lambda));
        ensure!(lambda_fits, "lambda must be from 0 to 1");
        let mut fit = tuning.fitting().clone().data(&self.data);
        fit = self.epochs.map(usize::from).into_iter().fold(fit, Fit::epochs);
        fit = self.lambda.into_iter().fold(fit, Fit::lambda);
        fit = self.width.into_iter().fold(fit, Fit::width);
        let generations = self.generations.or(self.duration.map(|_| u32::MAX));
        tuning = generations.into_iter().fold(tuning, Tuning::generations);
        tuning = self.duration.into_iter().fold(tuning, Tuning::duration);
        tuning = self.window.map(usize::from).into_iter().fold(tuning, Tuning::window);
        tuning = self.gate_games.into_iter().fold(tuning, Tuning::gate_games);
        tuning = self.random_moves.into_iter().fold(tuning, Tuning::random_moves);
        tuning = self.cheap_moves.into_iter().fold(tuning, Tuning::cheap_moves);
        tuning = tuning.earlier_games(&self.earlier_games);
        tuning = self.games.into_iter().fold(tuning, Tuning::games);
        tuning = self.test_games.into_iter().fold(tuning, Tuning::test_games);
        tuning = self.openings.iter().cloned().fold(tuning, Tuning::openings);
        tuning = tuning.fit(fit).budget(self.budget).seed(self.seed);
        tuning = tuning.concurrency(self.concurrency).stop(self.stop.clone());
        self.in_pool(Box::new(|| match self.spsa {
            Some(steps) => Ok(Spsa::new(tuning, steps).run(events)?),
            None => Ok(tuning.run(events)?),
        }))
    }

    /// It is not generic, so that rayon's machinery is compiled once.
    fn in_pool(&self, work: Box<dyn FnOnce() -> Result<Tuned> + Send + '_>) -> Result<Tuned> {
        ThreadPoolBuilder::new().num_threads(self.concurrency).build()?.install(work)
    }
}
