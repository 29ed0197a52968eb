//! Tunes search parameters by games, with Spall's simultaneous perturbation.

use std::path::Path;

use serde::{Deserialize, Serialize};
use tilewright::SplitMix;
use tilewright::search::Selectivity;
use tilewright_arena::{Contest, Match};

use crate::subject::entrant;
use crate::{Error, Event, Tuned, Tuning, settings};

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
pub struct Spsa<C: Contest> {
    tuning: Tuning<C>,
    steps: u64,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    version: u32,
    steps_done: u64,
    values: Vec<f64>,
}

impl<C: Contest> Spsa<C> {
    /// A run of this many steps, with the folder, budget and closing match of `tuning`.
    pub fn new(tuning: Tuning<C>, steps: u64) -> Self {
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
            settings::write(&path, &state)?;
            events(Event::Spsa(state.steps_done, self.steps));
        }
        let mut weights = self.tuning.start.clone();
        weights.selectivity = rounded(state.values);
        self.tuning.conclude(weights, events)
    }

    fn resume(&self, path: &Path) -> Result<Checkpoint, Error> {
        self.tuning.claim_folder("SPSA".to_owned(), [])?;
        let values: Vec<_> =
            self.tuning.start.selectivity.values().into_iter().map(f64::from).collect();
        if !path.exists() {
            return Ok(Checkpoint { version: settings::VERSION, steps_done: 0, values });
        }
        let stored: Checkpoint = settings::read(path)?;
        if stored.values.len() != values.len() {
            return Err(Error::file(path, "it has other search parameters"));
        }
        Ok(stored)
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
        let contest = Match::<C>::new([player("plus", 1.0)?, player("minus", -1.0)?], run);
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

fn rounded(values: impl IntoIterator<Item = f64>) -> Selectivity {
    Selectivity::from_values(values.into_iter().map(|value| value.round() as i32))
}
