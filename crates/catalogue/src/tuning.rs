//! Tuning the registered players of any game.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::ThreadPoolBuilder;
use tilewright_engine::{Contest, Weights};
use tilewright_tune::{Event, Options, Subject, Tuned, Tuning, began_from};

use crate::Warn;

/// What `tilewright tune` is asked to do.
pub struct TuneOptions {
    /// The tuning's folder.
    pub out: PathBuf,
    /// Whose weights to tune.
    pub player: Option<String>,
    /// The weights to start from: a file, or a player's name.
    pub start: Option<PathBuf>,
    /// What they leave out is set by the game.
    pub options: Options,
}

impl TuneOptions {
    /// The weights that tuning the player of this name starts from.
    pub(crate) fn start_for<C: Contest>(
        &self,
        weights_named: &dyn Fn(&str) -> Result<Option<Weights>>,
        name: &str,
        subject: &dyn Subject<C>,
        warn: Warn,
    ) -> Result<Weights> {
        let own = || anyhow::Ok(weights_named(name)?.unwrap_or_else(|| subject.start()));
        let Some(given) = &self.start else {
            return if self.options.spsa.is_some() { own() } else { Ok(subject.start()) };
        };
        let named = given.to_str().map_or(Ok(None), weights_named)?;
        let start = if let Some(weights) = named {
            weights
        } else {
            // A run that began from the file alone goes on from that.
            let alone = Weights::load(given, &subject.term_names(), &mut drop)?;
            if began_from(&self.out, &alone) {
                alone
            } else {
                own()?.with_file(given, &subject.term_names(), warn)?
            }
        };
        ensure!(
            self.options.spsa.is_some() || !subject.fits_terms() || start.table.is_none(),
            "the start is a learned table, but {name} has named terms; tune the player default"
        );
        ensure!(
            self.options.width.is_none() || !subject.fits_terms(),
            "{name} has named terms, and only a learned table has a width"
        );
        Ok(start)
    }

    /// Runs `tuning` with these options in place of its own settings.
    pub(crate) fn run<C: Contest>(
        &self,
        tuning: Tuning<C>,
        events: &mut (dyn FnMut(Event) + Send),
    ) -> Result<Tuned> {
        self.in_pool(Box::new(|| Ok(tuning.options(self.options.clone()).run(events)?)))
    }

    /// It is not generic, so that rayon's machinery is compiled once.
    fn in_pool(&self, work: Box<dyn FnOnce() -> Result<Tuned> + Send + '_>) -> Result<Tuned> {
        ThreadPoolBuilder::new().num_threads(self.options.concurrency).build()?.install(work)
    }
}
