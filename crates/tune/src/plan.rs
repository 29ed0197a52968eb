//! A [`Tuning`](crate::Tuning) whose game's type is hidden: its folder, its games and its ending.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tilewright_arena::any::{AnyContest, AnyMatch, GameInfo, lock};
use tilewright_arena::{Openings, Run};
use tilewright_engine::Weights;

use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::options::Options;
use crate::settings::Setting;
use crate::subject::{AnySubject, entrant};
use crate::{files, report, settings};

pub(crate) struct Plan {
    pub game: Box<dyn AnyContest>,
    pub subject: Arc<dyn AnySubject>,
    pub start: Weights,
    pub folder: PathBuf,
    pub options: Options,
}

impl Plan {
    pub fn result_path(&self) -> PathBuf {
        self.folder.join("weights.toml")
    }

    pub fn generation_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("generation-{generation}"))
    }

    pub fn verdict_path(&self, generation: u32) -> PathBuf {
        self.gate_folder(generation).join("verdict.json")
    }

    pub fn gate_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("gate-{generation}"))
    }

    pub fn load(&self, path: &Path) -> Result<Weights, Error> {
        Ok(Weights::load(path, &self.subject.term_names(), &mut drop)?)
    }

    /// Checks that the folder is this run's. No other run can use it while the result lives.
    pub fn claim_folder(
        &self,
        task: String,
        details: impl IntoIterator<Item = Setting>,
    ) -> Result<File, Error> {
        let own = [
            Setting::new("task", task),
            Setting::new("evaluation", self.subject.kind()),
            Setting::new("start", files::fingerprint(&self.start)),
        ];
        claim_folder(&self.folder, self.game.info(), &self.options, own.into_iter().chain(details))
    }

    pub fn fit_to(
        &self,
        data: Vec<PathBuf>,
        weights: &mut Weights,
        events: Events,
    ) -> Result<(), Error> {
        let fit = self.options.fit().data(data);
        let curves = self.subject.fit(weights, &fit, &mut |name, e| events(Event::Fit(name, e)))?;
        let path = self.folder.join("loss.svg");
        let picture = report::loss_picture(&curves).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())
    }

    pub fn run_of(&self, games: u64, stage: u64) -> Run {
        self.options.run_of(games, stage)
    }

    pub fn check_stop(&self) -> Result<(), Error> {
        self.options.check_stop()
    }

    /// Writes the result, and plays it against the start.
    pub fn conclude(&self, weights: Weights, events: Events) -> Result<Tuned, Error> {
        let path = self.result_path();
        files::save_weights(&path, &weights)?;
        let changes = report::changes(&self.start, &weights);
        files::replace(&self.folder.join("changes.txt"), changes.as_bytes())?;

        let mut test = None;
        if self.options.test_games() > 0 {
            let tuned = entrant(&self.subject, "tuned", &weights)?;
            let start = entrant(&self.subject, "start", &self.start)?;
            let contest = AnyMatch::new(
                self.game.clone(),
                vec![tuned, start],
                self.run_of(self.options.test_games(), 0),
            );
            test = Some(contest.play(&mut |progress, _, _| events(Event::Test(progress)))?);
            self.check_stop()?;
        }
        Ok(Tuned::new(weights, path, changes, test))
    }
}

/// Checks that a folder is that of the run with these options and these settings of its own.
pub(crate) fn claim_folder(
    folder: &Path,
    game: GameInfo,
    options: &Options,
    own: impl IntoIterator<Item = Setting>,
) -> Result<File, Error> {
    let lock = lock(folder)?;
    let mut wanted = vec![Setting::new("game", game.name)];
    wanted.extend(own);
    wanted.extend([
        Setting::new("limit", options.budget()),
        Setting::new("seed", options.seed),
        Setting::new("openings", options.openings.clone().unwrap_or_default().describe(game))
            .by_default(Openings::default().describe(game)),
    ]);
    settings::claim(folder, wanted)?;
    Ok(lock)
}
