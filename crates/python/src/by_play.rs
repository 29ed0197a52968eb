//! Tuning by play, whose matches `_by_play.py` arranges.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilewright::search::StopHandle;
use tilewright::{Parameters, PlayerSpec};
use tilewright_tune::{Trial, Tunable};

use crate::engine::with_weights;
use crate::errors::refusal;
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::tuning::{Values, values};

/// A name, a value, the least, the most, and whether it is whole.
type Declared = (String, f64, f64, f64, bool);

#[pyclass(module = "tilewright._native")]
pub struct Session {
    /// It is gone once it is closed, which frees the folder.
    open: Option<tilewright_tune::Session>,
    trials: Vec<Trial>,
}

impl Session {
    fn open(&mut self) -> PyResult<&mut tilewright_tune::Session> {
        self.open.as_mut().ok_or_else(|| PyValueError::new_err("the tuning has ended"))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(
        game: &Game,
        options: &Bound<'_, PyAny>,
        kind: &str,
        declared: Vec<Declared>,
        tuned_by_default: Option<Vec<String>>,
        kept: Vec<String>,
    ) -> PyResult<Self> {
        let given = crate::tuning::options(options, StopHandle::new())?;
        let mut start = Parameters::new();
        for (name, value, least, most, is_whole) in declared {
            start = start.number(&name, value, (least, most), is_whole);
        }
        let mut player = Tunable::new(kind, start).keeping(kept);
        if let Some(tuned_by_default) = tuned_by_default {
            player = player.tuned_by_default(&tuned_by_default);
        }
        let open =
            tilewright_tune::Session::open(given.out, game.0.info(), &player, &given.options);
        Ok(Self { open: Some(open.map_err(refusal)?), trials: Vec::new() })
    }

    /// Each one's seed, and its rivals' values.
    fn trials(&mut self, most: u64) -> PyResult<Vec<(u64, Values, Values)>> {
        self.trials = self.open()?.trials(most);
        Ok(self
            .trials
            .iter()
            .map(|it| (it.seed, values(&it.rivals[0]), values(&it.rivals[1])))
            .collect())
    }

    /// Takes the result of one of the last trials, and gives the steps done and in all.
    fn learn(
        &mut self,
        place: usize,
        score: Option<f64>,
        forfeits: Vec<String>,
    ) -> PyResult<(u64, Option<u64>)> {
        let trial = self.trials[place].clone();
        let session = self.open()?;
        session.learn(&trial, score.unwrap_or(0.5), &forfeits).map_err(refusal)?;
        Ok(session.progress())
    }

    fn closing_games(&mut self) -> PyResult<u64> {
        Ok(self.open()?.closing_games())
    }

    fn candidate(&mut self) -> PyResult<Values> {
        Ok(values(&self.open()?.candidate()))
    }

    fn closing_seed(&mut self) -> PyResult<u64> {
        Ok(self.open()?.closing_seed())
    }

    /// The result, the undecided names, whether the candidate was rejected, and the table.
    fn conclude(&mut self, score: Option<f64>) -> PyResult<(Values, Vec<String>, bool, String)> {
        let end = self.open()?.conclude(score).map_err(refusal)?;
        Ok((values(&end.parameters), end.undecided, end.is_rejected, end.changes))
    }

    fn close(&mut self) -> PyResult<()> {
        self.open.take().map_or(Ok(()), |mut session| session.save()).map_err(refusal)
    }
}

/// The parameters of a built-in player, or the numeric options of a program.
#[pyfunction]
pub fn spec_parameters(
    py: Python<'_>,
    game: &Game,
    spec: &str,
    weights: Option<PathBuf>,
) -> PyResult<Vec<Declared>> {
    let spec = if weights.is_some() {
        with_weights(spec, weights)?
    } else {
        spec.parse().map_err(refusal)?
    };
    let interrupt = Interrupt::default();
    let found = interrupt.run_watched(py, || game.0.parameters(&spec, &interrupt.stop))?;
    Ok(found
        .as_slice()
        .iter()
        .map(|it| (it.name.clone(), it.value, it.min, it.max, it.is_whole))
        .collect())
}

/// A spec with some of the player's own options set.
#[pyfunction]
pub fn with_options(spec: &str, options: Vec<(String, String)>) -> PyResult<String> {
    let mut spec: PlayerSpec = spec.parse().map_err(refusal)?;
    for (name, value) in options {
        spec.set_own(&name, &value);
    }
    Ok(spec.rewritten())
}

/// The names in a file of parameters, and their values as text.
#[pyfunction]
pub fn read_parameters(path: PathBuf) -> PyResult<Vec<(String, String)>> {
    let mut spec = PlayerSpec::named("");
    spec.parameters = Some(path);
    spec.settings().map_err(refusal)
}
