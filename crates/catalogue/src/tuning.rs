//! Tuning the built-in players of any game.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::ThreadPoolBuilder;
use tilewright::search::StopHandle;
use tilewright::{Budget, Weights};
use tilewright_tune::{Event, Fit, Spsa, Tuned, Tuning};

use crate::{Listed, Warn};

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
    pub games: Option<u64>,
    pub epochs: Option<u16>,
    pub lambda: Option<f32>,
    pub spsa: Option<u64>,
    pub test_games: Option<u64>,
    pub budget: Budget,
    pub seed: u64,
    /// 0 is all cores.
    pub concurrency: usize,
    pub stop: StopHandle,
}

impl TuneOptions {
    pub(crate) fn run<G: Listed>(
        &self,
        events: &mut (dyn FnMut(Event) + Send),
        warn: Warn,
    ) -> Result<Tuned> {
        let tuning = self.tuning::<G>(warn)?;
        let pool = ThreadPoolBuilder::new().num_threads(self.concurrency).build()?;
        Ok(pool.install(|| match self.spsa {
            Some(steps) => Spsa::new(tuning, steps).run(events),
            None => tuning.run(events),
        })?)
    }

    fn tuning<G: Listed>(&self, warn: Warn) -> Result<Tuning<G>> {
        let player = self.player.as_deref().unwrap_or(G::PLAYER).to_ascii_lowercase();
        let subject = G::subject(&player)
            .with_context(|| format!("the player {player:?} has no weights to tune"))?;
        let usual_start = if self.spsa.is_some() { player.as_str() } else { G::START };
        let start = self.start.as_deref().unwrap_or(usual_start.as_ref());
        let start = match start.to_str().and_then(G::built_in_weights) {
            Some(weights) => weights,
            None => Weights::load(start, &subject.term_names(), warn)?,
        };
        let fits_terms = self.spsa.is_none()
            && G::built_in_weights(&player).is_some_and(|weights| weights.table.is_none());
        ensure!(
            !fits_terms || start.table.is_none(),
            "the start is a learned table, but {player} has named terms; tune the player default"
        );
        let lambda_fits = self.lambda.is_none_or(|lambda| (0.0..=1.0).contains(&lambda));
        ensure!(lambda_fits, "lambda must be from 0 to 1");

        let mut fit = Fit::new().data(&self.data);
        fit = self.epochs.map(usize::from).into_iter().fold(fit, Fit::epochs);
        fit = self.lambda.into_iter().fold(fit, Fit::lambda);
        let mut tuning = G::suit(Tuning::new(subject, start, &self.out)).fit(fit);
        tuning = self.generations.into_iter().fold(tuning, Tuning::generations);
        tuning = self.games.into_iter().fold(tuning, Tuning::games);
        tuning = self.test_games.into_iter().fold(tuning, Tuning::test_games);
        let tuning = tuning.budget(self.budget).seed(self.seed).concurrency(self.concurrency);
        Ok(tuning.stop(self.stop.clone()))
    }
}
