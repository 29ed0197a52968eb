//! A [`Tuning`](crate::Tuning) whose game's type is hidden: its folder, its games and its ending.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use tilewright_arena::any::{AnyContest, AnyEntrant, AnyMatch, GameInfo, lock};
use tilewright_arena::{Openings, Progress, Run, Standings};
use tilewright_engine::Weights;

use crate::error::Error;
use crate::events::{Event, Events, Tuned};
use crate::fit::Fit;
use crate::options::Options;
use crate::settings::Setting;
use crate::subject::{AnySubject, entrant};
use crate::{files, report, settings};

#[derive(Clone)]
pub(crate) struct TuningRun {
    pub game: Box<dyn AnyContest>,
    pub subject: Arc<dyn AnySubject>,
    pub start: Weights,
    pub folder: PathBuf,
    pub options: Options,
    /// Self-play and the closing match are cut short at this time.
    pub deadline: Option<Instant>,
    /// Whether self-play makes only random moves.
    pub plays_at_random: bool,
    /// What the steps of a table's network are multiplied by.
    pub rate: f32,
}

impl TuningRun {
    pub fn result_path(&self) -> PathBuf {
        self.folder.join("weights.toml")
    }

    pub fn generation_folder(&self, generation: u32) -> PathBuf {
        self.folder.join(format!("generation-{generation}"))
    }

    pub fn games_path(&self, generation: u32) -> PathBuf {
        self.generation_folder(generation).join("games.jsonl")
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

    /// Whether these weights know nothing of the game.
    pub fn is_blank(&self, weights: &Weights) -> bool {
        weights.table.is_none() && self.subject.term_names().is_empty()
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

    /// Fits the weights, and says what share of its change the evaluation kept.
    pub fn fit_to(
        &self,
        data: Vec<PathBuf>,
        weights: &mut Weights,
        events: Events,
    ) -> Result<Option<f32>, Error> {
        let fit = Fit { data, rate: self.rate, ..self.options.fit() };
        let curves = self.subject.fit(weights, &fit, &mut |name, e| events(Event::Fit(name, e)))?;
        let path = self.folder.join("loss.svg");
        let picture = report::loss_picture(&curves).map_err(|cause| Error::file(&path, cause))?;
        files::replace(&path, picture.as_bytes())?;
        Ok(curves.first().and_then(|curve| curve.epochs.last()).map(|epoch| epoch.kept))
    }

    /// A run of so many games, or of at least `fewest` if the deadline comes first.
    pub fn run_of(&self, games: u64, fewest: u64, stream: u64) -> Run {
        let run = self.options.run_of(games, stream);
        match self.deadline {
            Some(deadline) => run.until(deadline, fewest),
            None => run,
        }
    }

    /// Plays a match that is not kept.
    pub fn play_match(
        &self,
        players: [(&str, &Weights); 2],
        games: u64,
        stream: u64,
        on_game: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<Standings, Error> {
        let enter = |(name, weights)| entrant(&self.subject, name, weights);
        let entrants = players.into_iter().map(enter).collect::<Result<_, _>>()?;
        let standings = fair_match(self.game.clone(), entrants, self.run_of(games, 1, stream))
            .play(&mut |progress, _, _| on_game(progress))?;
        self.check_stop()?;
        Ok(standings)
    }

    pub fn write_changes(&self, changes: &str) -> Result<(), Error> {
        files::replace(&self.folder.join("changes.txt"), changes.as_bytes())
    }

    pub fn check_stop(&self) -> Result<(), Error> {
        self.options.check_stop()
    }

    /// Writes the result, and plays it against the start.
    pub fn conclude(&self, weights: Weights, events: Events) -> Result<Tuned, Error> {
        let path = self.result_path();
        files::save_weights(&path, &weights)?;
        let changes = report::changes(&self.start, &weights);
        self.write_changes(&changes)?;

        let (mut test, games) = (None, self.options.test_games());
        if games > 0 {
            let players = [("tuned", &weights), ("start", &self.start)];
            test = Some(self.play_match(players, games, 0, &mut |it| events(Event::Test(it)))?);
        }
        Ok(Tuned::new(weights, path, changes, test))
    }
}

/// A match that judges a tuning. A lone player loses to copies of an equal, so it goes both ways.
pub(crate) fn fair_match(
    game: Box<dyn AnyContest>,
    players: Vec<AnyEntrant>,
    run: Run,
) -> AnyMatch {
    let mut contest = AnyMatch::new(game, players, run);
    contest.is_both_ways = true;
    contest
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
        Setting::new("seed", options.seed()),
        Setting::new("openings", options.openings.clone().unwrap_or_default().describe(game))
            .by_default(Openings::default().describe(game)),
    ]);
    settings::claim(folder, wanted)?;
    Ok(lock)
}
