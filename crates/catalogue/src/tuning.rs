//! Tuning the registered players of any game.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use rayon::ThreadPoolBuilder;
use tilewright::search::StopHandle;
use tilewright::{Budget, PlayerError, Weights};
use tilewright_arena::{Contest, Openings};
use tilewright_tune::{Event, Fit, Spsa, Subject, Tuned, Tuning, began_from};

use crate::any::AnyGame;
use crate::{Registration, Warn};

/// A player that has weights.
pub(crate) struct TunablePlayer<C> {
    pub name: String,
    pub subject: Arc<dyn Subject<C>>,
    /// The weights that it plays with.
    pub own: Arc<dyn Fn() -> Result<Weights, PlayerError> + Send + Sync>,
    /// The player whose weights a fit starts from, in place of the subject's start.
    pub start: Option<&'static str>,
}

impl<C: Contest> Registration<C> {
    pub(crate) fn tunable_player(&self, name: &str) -> Option<&TunablePlayer<C>> {
        self.tunable.iter().find(|player| player.name.eq_ignore_ascii_case(name))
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
    /// The weights that tuning `player` starts from.
    pub(crate) fn start_for<C: Contest>(
        &self,
        game: &dyn AnyGame,
        player: &TunablePlayer<C>,
        warn: Warn,
    ) -> Result<Weights> {
        let TunablePlayer { name, subject, .. } = player;
        let usual = if self.spsa.is_some() { Some(name.as_str()) } else { player.start };
        let Some(given) = self.start.as_deref().or(usual.map(AsRef::as_ref)) else {
            return Ok(subject.start());
        };
        let start = match given.to_str().map_or(Ok(None), |name| game.weights(name))? {
            Some(weights) => weights,
            None => {
                // A run that began from the file alone goes on from that.
                let alone = Weights::load(given, &subject.term_names(), &mut drop)?;
                if began_from(&self.out, &alone) {
                    alone
                } else {
                    (player.own)()?.with_file(given, &subject.term_names(), warn)?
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
