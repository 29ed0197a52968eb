//! Tunes search parameters by games, with Spall's simultaneous perturbation.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright::search::Selectivity;
use tilewright::{Notation, SplitMix, TwoPlayer, text};
use tilewright_arena::{Duel, Match};

use crate::subject::entrant;
use crate::{Error, Event, Tuned, Tuning, files};

const VERSION: u32 = 1;
const GAMES_PER_STEP: u64 = 8;

/// How far a parameter is pushed each way at the first step, as a share of its range.
const PERTURBATION: f64 = 0.12;

/// What share of that push it moves by, for each game that one side is ahead, at the first step.
const RATE: f64 = 0.02;

/// Keeps the steps' openings apart from those of the generations and the closing match.
const FIRST_STAGE: u64 = 1 << 32;

/// Tunes the [`Selectivity`] of a [`Tuning`]'s starting weights. Each step pushes all parameters
/// one way or the other at random, plays eight games against the opposite push, and moves towards
/// the winner. It is saved to `spsa.json`, from which a run goes on.
#[must_use]
pub struct Spsa<G: TwoPlayer> {
    tuning: Tuning<G>,
    steps: u64,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    /// Each setting that shapes the run, by name.
    settings: Vec<(String, String)>,
    steps_done: u64,
    values: Vec<f64>,
}

impl<G: TwoPlayer + Notation> Spsa<G> {
    /// A run of this many steps, with the folder, budget and closing match of `tuning`.
    pub fn new(tuning: Tuning<G>, steps: u64) -> Self {
        Self { tuning, steps }
    }

    /// Takes the steps that are not yet in the folder.
    ///
    /// # Errors
    ///
    /// The folder cannot be written or holds another run, or the run was stopped.
    pub fn run(&self, mut events: impl FnMut(Event) + Send) -> Result<Tuned, Error> {
        let path = self.tuning.folder.join("spsa.json");
        let mut state = self.resume(&path)?;
        while state.steps_done < self.steps {
            self.step(state.steps_done, &mut state.values)?;
            state.steps_done += 1;
            let json = serde_json::to_vec(&state).map_err(|cause| Error::file(&path, cause))?;
            files::replace(&path, &json)?;
            events(Event::Spsa(state.steps_done, self.steps));
        }
        let mut weights = self.tuning.start.clone();
        weights.selectivity = rounded(state.values);
        self.tuning.conclude(weights, events)
    }

    fn resume(&self, path: &Path) -> Result<Checkpoint, Error> {
        let Tuning { start, budget, seed, .. } = &self.tuning;
        let settings = [
            ("game", G::NAME.to_owned()),
            ("start", files::fingerprint(start)),
            ("limit", budget.to_string()),
            ("seed", seed.to_string()),
        ];
        let fresh = Checkpoint {
            version: VERSION,
            settings: settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            steps_done: 0,
            values: start.selectivity.values().into_iter().map(f64::from).collect(),
        };
        if !path.exists() {
            return Ok(fresh);
        }
        let json = text::read(path, 1 << 20).map_err(tilewright_arena::Error::from)?;
        read_checkpoint(&json, &fresh).map_err(|cause| Error::file(path, cause))
    }

    fn step(&self, step: u64, values: &mut [f64]) -> Result<(), Error> {
        // Spall's exponents, over a time scale of a hundred steps.
        let age = 1.0 + step as f64 / 100.0;
        let (reach, rate) = (PERTURBATION * age.powf(-0.101), RATE * age.powf(-0.602));
        let mut random = SplitMix::new(self.tuning.seed ^ step << 20);
        let pushes: Vec<_> = (Selectivity::PARAMETERS.iter())
            .map(|p| [-reach, reach][random.below(2)] * f64::from(p.max - p.min))
            .collect();

        let player = |name, sign: f64| {
            let mut weights = self.tuning.start.clone();
            weights.selectivity = rounded(values.iter().zip(&pushes).map(|(v, p)| v + sign * p));
            entrant(&self.tuning.subject, name, &weights)
        };
        let run = self.tuning.run_of(GAMES_PER_STEP, FIRST_STAGE + step);
        let contest = Match::<Duel<G>>::new([player("plus", 1.0)?, player("minus", -1.0)?], run);
        let standings = contest.play(|_, _, _| {})?;
        self.tuning.check_stop()?;

        let plus = &standings.players()[0];
        let ahead = plus.wins() as f64 - plus.losses() as f64;
        for ((value, push), parameter) in values.iter_mut().zip(pushes).zip(Selectivity::PARAMETERS)
        {
            *value =
                (*value + rate * ahead * push).clamp(parameter.min.into(), parameter.max.into());
        }
        Ok(())
    }
}

fn read_checkpoint(json: &str, fresh: &Checkpoint) -> Result<Checkpoint, String> {
    let fields: serde_json::Value = serde_json::from_str(json).map_err(|e| e.to_string())?;
    if let Some(newer) = fields["version"].as_u64().filter(|&version| version > VERSION.into()) {
        return Err(format!("version {newer} is newer than this program's, {VERSION}"));
    }
    let stored: Checkpoint = serde_json::from_value(fields).map_err(|e| e.to_string())?;
    match stored.settings.iter().zip(&fresh.settings).find(|(was, is)| was != is) {
        Some(((name, was), (_, is))) => Err(format!("its {name} is {was}, not {is}")),
        None if stored.values.len() == fresh.values.len() => Ok(stored),
        None => Err("it has other search parameters".to_owned()),
    }
}

fn rounded(values: impl IntoIterator<Item = f64>) -> Selectivity {
    Selectivity::from_values(values.into_iter().map(|value| value.round() as i32))
}
