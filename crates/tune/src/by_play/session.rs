//! A tuning by play in its folder. Whoever holds it plays the games.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tilewright_arena::any::GameInfo;
use tilewright_engine::search::Selectivity;
use tilewright_engine::search::tree::TreeParameters;
use tilewright_engine::{Parameter, Parameters};

use super::ascent::Ascent;
use super::report;
use super::tunable::Tunable;
use crate::error::Error;
use crate::options::{Options, stream};
use crate::settings::{self, Setting};
use crate::{files, run};

const CHECKPOINT_FILE: &str = "spsa.json";

/// For a run that gives neither steps nor a time.
const DEFAULT_STEPS: u64 = 500;

/// Steps can take far less time than writing a file does.
const SAVING_PERIOD: Duration = Duration::from_secs(2);

/// When the path has this many points, every other one is dropped.
const PATH_LIMIT: usize = 256;

/// After this many games in a row that end in a forfeit, the rest would say nothing either.
const FORFEIT_LIMIT: u64 = 5 * Ascent::GAMES_PER_STEP;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Checkpoint {
    version: u32,
    steps_done: u64,
    /// All that version 0.1 kept: the values, in the order of their declaration.
    #[serde(skip_serializing)]
    values: Vec<f64>,
    ascent: Option<Ascent>,
    /// The values after some of the steps.
    path: Vec<(u64, Vec<f64>)>,
    /// The last result that was not rejected.
    proven: BTreeMap<String, f64>,
}

/// One step's games: [`Ascent::GAMES_PER_STEP`] of them, each opening from every seat.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// The step, counted from 0.
    pub step: u64,
    /// The seed of the match.
    pub seed: u64,
    /// The two players' parameters.
    pub rivals: [Parameters; 2],
    values: [Vec<f64>; 2],
}

/// How a tuning by play ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conclusion {
    /// The result, with the parameters that were frozen.
    pub parameters: Parameters,
    /// The names of those whose values the games could not tell apart.
    pub undecided: Vec<String>,
    /// Whether the new values lost their closing match, and so are not the result.
    pub is_rejected: bool,
    /// A table of what moved, and those two things in words.
    pub changes: String,
}

/// A tuning by play, for those who arrange its matches themselves, as on a cluster. Play the
/// [`trials`](Self::trials) until there are none, play the [`candidate`](Self::candidate) against
/// the start, and [`conclude`](Self::conclude).
#[derive(Debug)]
pub struct Session {
    folder: PathBuf,
    options: Options,
    start: Parameters,
    tuned: Vec<Parameter>,
    ascent: Ascent,
    steps_done: u64,
    path: Vec<(u64, Vec<f64>)>,
    proven: BTreeMap<String, f64>,
    forfeits: Forfeits,
    began: Instant,
    saved: Instant,
    _lock: File,
}

#[derive(Debug, Default)]
struct Forfeits {
    count: u64,
    in_a_row: u64,
    last: String,
}

impl Session {
    /// Begins a tuning in `folder`, or goes on with the one that is there.
    ///
    /// # Errors
    ///
    /// There is nothing to tune, `options` name an unknown parameter or are for a fit, or the folder
    /// is another run's.
    pub fn open(
        folder: PathBuf,
        game: GameInfo,
        player: &Tunable,
        options: &Options,
    ) -> Result<Self, Error> {
        if !options.data.is_empty() {
            return Err(Error::Data("this player is tuned by play, and so takes no data"));
        }
        let tuned = player.select(options)?;
        let list = |names: &[String]| {
            let sorted: BTreeSet<_> = names.iter().map(|name| name.to_lowercase()).collect();
            Vec::from_iter(sorted).join(",")
        };
        let settings = [
            Setting::new("task", "SPSA"),
            Setting::new("evaluation", &player.kind),
            Setting::new("start", player.fingerprint_of(&tuned)),
            Setting::new("only", list(&options.only)),
            Setting::new("freeze", list(&options.freeze)),
        ];
        let lock = run::claim_folder(&folder, game, options, settings)?;
        let ascent = Ascent::new(&tuned);
        let mut session = Self {
            folder,
            options: options.clone(),
            start: player.start_of(&tuned),
            path: vec![(0, tuned.iter().map(|parameter| parameter.value).collect())],
            tuned,
            ascent,
            steps_done: 0,
            proven: BTreeMap::new(),
            forfeits: Forfeits::default(),
            began: Instant::now(),
            saved: Instant::now(),
            _lock: lock,
        };
        session.resume()?;
        Ok(session)
    }

    fn resume(&mut self) -> Result<(), Error> {
        let file = self.folder.join(CHECKPOINT_FILE);
        if !file.exists() {
            return Ok(());
        }
        let stored: Checkpoint = settings::read(&file)?;
        (self.steps_done, self.proven) = (stored.steps_done, stored.proven);
        if let Some(ascent) = &stored.ascent {
            self.ascent.go_on_from(ascent);
            self.path = stored.path;
        } else {
            let reached = placed(&self.tuned, &stored.values);
            let reached = reached.ok_or_else(|| Error::file(&file, "it has other parameters"))?;
            self.ascent = Ascent::new(&reached);
            self.path.push((self.steps_done, self.ascent.values()));
            // They were that run's result, which a worse one must not replace.
            self.proven = by_name(&self.candidate());
        }
        Ok(())
    }

    /// The steps that are done, and those that were asked for. A run for a time has no such number.
    pub fn progress(&self) -> (u64, Option<u64>) {
        let by_default = self.options.duration.is_none().then_some(DEFAULT_STEPS);
        (self.steps_done, self.options.spsa.or(by_default))
    }

    /// The next steps, as many as `most`, which may be played at once. There are none when the run
    /// has had its steps or its time.
    pub fn trials(&self, most: u64) -> Vec<Trial> {
        if self.options.duration.is_some_and(|duration| self.began.elapsed() >= duration) {
            return Vec::new();
        }
        let (done, steps) = self.progress();
        let trial = |step: u64| {
            let seed = self.options.seed_of(stream::FIRST_STEP.wrapping_add(step));
            let values = self.ascent.rivals(seed);
            let rivals = values.each_ref().map(|values| self.ascent.apply(values, &self.start));
            Trial { step, seed, rivals, values }
        };
        (done..done.saturating_add(most).min(steps.unwrap_or(u64::MAX))).map(trial).collect()
    }

    /// Takes in the first rival's share of a trial's points, and the cause of each forfeit.
    ///
    /// # Errors
    ///
    /// The checkpoint cannot be written, or game after game ends in a forfeit.
    pub fn learn(&mut self, trial: &Trial, score: f64, forfeits: &[String]) -> Result<(), Error> {
        self.forfeits.add(forfeits)?;
        self.ascent.learn([&trial.values[0], &trial.values[1]], score);
        self.steps_done += 1;
        let stride = (self.steps_done / PATH_LIMIT as u64 + 1).next_power_of_two();
        if self.steps_done.is_multiple_of(stride) {
            self.path.retain(|(step, _)| step.is_multiple_of(stride));
            self.path.push((self.steps_done, self.ascent.values()));
        }
        if self.saved.elapsed() >= SAVING_PERIOD { self.save() } else { Ok(()) }
    }

    /// Writes the checkpoint, from which a run goes on, and `latest.toml`. Call it after the last
    /// trial, and after an interruption.
    ///
    /// # Errors
    ///
    /// It cannot be written.
    pub fn save(&mut self) -> Result<(), Error> {
        self.saved = Instant::now();
        // A run that failed at once leaves the folder free for one with other settings.
        if self.steps_done == 0 {
            return Ok(());
        }
        let checkpoint = Checkpoint {
            version: settings::VERSION,
            steps_done: self.steps_done,
            values: Vec::new(),
            ascent: Some(self.ascent.clone()),
            path: self.path.clone(),
            proven: self.proven.clone(),
        };
        settings::write(&self.folder.join(CHECKPOINT_FILE), &checkpoint)?;
        files::replace(&self.folder.join("latest.toml"), self.candidate().to_toml().as_bytes())
    }

    /// The parameters that the run began with.
    pub fn start(&self) -> &Parameters {
        &self.start
    }

    /// The best parameters so far.
    pub fn candidate(&self) -> Parameters {
        if self.steps_done == 0 {
            return self.start.clone();
        }
        self.ascent.apply(&self.ascent.values(), &self.start)
    }

    /// How many games the closing match has. Unless the options say, it is short beside the steps,
    /// since the player may be slow.
    pub fn closing_games(&self) -> u64 {
        let quarter = self.steps_done * Ascent::GAMES_PER_STEP / 4;
        self.options.test_games.unwrap_or(quarter.clamp(100, 1_000))
    }

    /// The seed of the closing match, whose random openings are its own.
    pub fn closing_seed(&self) -> u64 {
        self.options.seed_of(0)
    }

    /// Writes `parameters.toml`, `changes.txt` and `paths.svg`. `score` is the candidate's in the
    /// closing match, if there was one. If it lost, the result is the last candidate that did not,
    /// or else the start.
    ///
    /// # Errors
    ///
    /// A file cannot be written.
    pub fn conclude(&mut self, score: Option<f64>) -> Result<Conclusion, Error> {
        let candidate = self.candidate();
        let values = by_name(&candidate);
        let is_rejected = score.is_some_and(|score| score < 0.5);
        if is_rejected && self.proven == values {
            self.proven.clear();
        } else if !is_rejected {
            self.proven = values;
        }
        self.save()?;

        let undecided = self.ascent.undecided();
        let mut changes = report::changes(&self.tuned, &candidate, &undecided);
        changes.extend(self.forfeits.remark());
        let mut parameters = candidate;
        if is_rejected {
            parameters = self.start.clone();
            self.proven.iter().try_for_each(|(name, &value)| parameters.set(name, value))?;
            changes += "\nThese values lost their match against the start, so the result is still ";
            changes += if self.proven.is_empty() { "the start" } else { "the earlier one" };
            changes += ". More steps go on from them.\n";
        }
        let mut path = self.path.clone();
        path.push((self.steps_done, self.ascent.values()));
        let picture = report::paths_picture(&self.tuned, &path, &undecided)
            .map_err(|cause| Error::file(self.folder.join("paths.svg"), cause))?;
        for (name, content) in [
            ("parameters.toml", &parameters.to_toml()),
            ("changes.txt", &changes),
            ("paths.svg", &picture),
        ] {
            files::replace(&self.folder.join(name), content.as_bytes())?;
        }
        Ok(Conclusion { parameters, undecided, is_rejected, changes })
    }
}

fn by_name(parameters: &Parameters) -> BTreeMap<String, f64> {
    parameters.as_slice().iter().map(|it| (it.name.clone(), it.value)).collect()
}

impl Forfeits {
    fn add(&mut self, causes: &[String]) -> Result<(), Error> {
        let count = causes.len() as u64;
        self.count += count;
        self.in_a_row = if count < Ascent::GAMES_PER_STEP { 0 } else { self.in_a_row + count };
        if let Some(cause) = causes.last() {
            self.last.clone_from(cause);
        }
        if self.in_a_row >= FORFEIT_LIMIT {
            return Err(Error::Forfeits { games: self.in_a_row, cause: self.last.clone() });
        }
        Ok(())
    }

    fn remark(&self) -> Option<String> {
        let Self { count, last, .. } = self;
        (*count > 0).then(|| {
            format!("\n{count} of the steps' games ended in a forfeit. The last: {last}\n")
        })
    }
}

/// `tuned` with the values of a checkpoint of version 0.1. Those of the tree come last, and
/// parameters of both searches may have been added since.
fn placed(tuned: &[Parameter], values: &[f64]) -> Option<Vec<Parameter>> {
    let is_of_tree = |it: &&Parameter| {
        it.is_whole && TreeParameters::PARAMETERS.iter().any(|own| own.name == it.name)
    };
    let of_tree = tuned.iter().filter(is_of_tree).count();
    let has_tree = values.len() != Selectivity::FIRST_PARAMETERS;
    let stored_of_tree = if has_tree { of_tree.min(TreeParameters::FIRST_PARAMETERS) } else { 0 };
    let (first_values, tree_values) = values.split_at(values.len().checked_sub(stored_of_tree)?);
    let mut reached = tuned.to_vec();
    let (first, tree) = reached.split_at_mut(tuned.len() - of_tree);
    if values.is_empty() || first_values.len() > first.len() {
        return None;
    }
    for (parameter, value) in
        first.iter_mut().zip(first_values).chain(tree.iter_mut().zip(tree_values))
    {
        parameter.value = value.clamp(parameter.min, parameter.max);
    }
    Some(reached)
}
