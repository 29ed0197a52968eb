//! `checkpoint.json`: all that a run of generations needs to go on, so that its games can be deleted.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tilewright_engine::Weights;

use crate::error::Error;
use crate::report::Gate;
use crate::run::TuningRun;
use crate::{files, settings};

const CHECKPOINT_FILE: &str = "checkpoint.json";

/// The folder that holds the best weights and the latest fit.
const FITS: &str = "checkpoint";

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    version: u32,
    /// How many generations have been fitted and gated.
    pub generations: u32,
    /// The generation with the best weights; 0 for the start.
    pub best: u32,
    pub gates: Vec<Gate>,
}

impl TuningRun {
    pub fn checkpoint(&self) -> Result<Checkpoint, Error> {
        let path = self.folder.join(CHECKPOINT_FILE);
        if path.exists() {
            return settings::read(&path);
        }
        self.recover_checkpoint()
    }

    /// Replaces the checkpoint, and only then drops the fits that the old one needed.
    pub fn save_checkpoint(&self, checkpoint: &Checkpoint) -> Result<(), Error> {
        settings::write(&self.folder.join(CHECKPOINT_FILE), checkpoint)?;
        for generation in (0..checkpoint.generations).filter(|&old| old != checkpoint.best) {
            for extension in ["toml", "bin"] {
                // Most are gone already, and one that stays does no harm.
                _ = fs::remove_file(self.fit_path(generation).with_extension(extension));
            }
        }
        Ok(())
    }

    pub fn fit_path(&self, generation: u32) -> PathBuf {
        self.folder.join(FITS).join(format!("fit-{generation}.toml"))
    }

    /// The weights of the best generation, or of the latest.
    pub fn fit_of(&self, generation: u32) -> Result<Weights, Error> {
        let path = self.fit_path(generation);
        if generation == 0 && !path.exists() { Ok(self.start.clone()) } else { self.load(&path) }
    }

    /// Works out where a folder with no checkpoint stands, from whatever is left in it.
    fn recover_checkpoint(&self) -> Result<Checkpoint, Error> {
        let fit = |generation| self.generation_folder(generation).join("weights.toml");
        let mut gates: Vec<Gate> = Vec::new();
        for generation in self.numbers_of("gate-")? {
            let path = self.verdict_path(generation);
            gates.extend(path.exists().then(|| settings::read(&path)).transpose()?);
        }
        let last_gated = gates.last().map_or(0, |gate| gate.generation);
        let last_fitted = self.numbers_of("generation-")?.into_iter().rfind(|&n| fit(n).exists());
        let generations = last_gated.max(last_fitted.unwrap_or_default());

        // The last verdict may have come too late for `weights.toml`.
        let has_gone_on =
            generations > last_gated + 1 || self.generation_folder(last_gated + 2).exists();
        let last_passed = gates.last().filter(|gate| gate.passed && !has_gone_on);
        let results = [last_passed.map(|gate| fit(gate.generation)), Some(self.result_path())];
        let best = match results.into_iter().flatten().find(|path| path.exists()) {
            Some(path) => self.load(&path)?,
            None => self.start.clone(),
        };
        let mut checkpoint = Checkpoint { version: settings::VERSION, generations, best: 0, gates };
        if !self.is_start(&best) {
            // Its own generation may be unknown, so the best takes the place of the start.
            files::save_weights(&self.fit_path(0), &best)?;
        } else if generations == 0 {
            return Ok(checkpoint);
        }
        let latest = if fit(generations).exists() { self.load(&fit(generations))? } else { best };
        files::save_weights(&self.fit_path(generations), &latest)?;
        if generations > last_gated && !self.generation_folder(generations + 1).exists() {
            // That fit may still await its gate.
            checkpoint.generations -= 1;
        }
        settings::write(&self.folder.join(CHECKPOINT_FILE), &checkpoint)?;
        Ok(checkpoint)
    }

    /// Weights that were read from a file list their zeros too, which changes their fingerprint.
    fn is_start(&self, weights: &Weights) -> bool {
        let (names, mut relisted) = (self.subject.term_names(), weights.clone());
        relisted.terms.clone_from(&self.start.terms);
        relisted == self.start && weights.values_of(&names) == self.start.values_of(&names)
    }

    /// The numbers that follow `prefix` in the folder's names, in rising order.
    fn numbers_of(&self, prefix: &str) -> Result<Vec<u32>, Error> {
        let entries = fs::read_dir(&self.folder).map_err(|e| Error::file(&self.folder, e))?;
        let number = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_prefix(prefix)?.parse().ok().filter(|&n| n < u32::MAX)
        };
        let mut numbers: Vec<_> = entries.flatten().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }
}
