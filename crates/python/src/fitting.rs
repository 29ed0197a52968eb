//! Fitting the user's own terms.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright_catalogue::any::training_data;
use tilewright_tune::{Columns, Error, Fit, Regression, Seen};

use crate::batch::Batch;
use crate::bound::bound;
use crate::errors::refusal;
use crate::game::Game;
use crate::interrupt::Interrupt;

type Named = Vec<(String, f64)>;

/// An `Aims` of `_fitting.py`.
#[derive(FromPyObject)]
pub struct Aims {
    start: Named,
    only: Vec<String>,
    freeze: Vec<String>,
    scale: Option<f64>,
}

impl From<Aims> for Regression {
    fn from(Aims { start, only, freeze, scale }: Aims) -> Self {
        Self { start, only, freeze, scale, ..Self::default() }
    }
}

#[pyclass(frozen, module = "tilewright._native")]
pub struct Samples(tilewright_tune::Samples);

#[pymethods]
impl Samples {
    /// `chosen` has the terms and the columns to leave out. `special` names the columns of results, games and scores, and the side of the results.
    #[staticmethod]
    fn of_csv(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        chosen: (Vec<String>, Vec<String>),
        special: [Option<String>; 4],
        blend: Option<f32>,
    ) -> PyResult<(Self, Vec<String>)> {
        let ((terms, ignore), lambda) = (chosen, blend);
        let [result_column, game_column, score_column, results_for] = special;
        let columns = Columns {
            terms,
            ignore,
            result_column,
            game_column,
            score_column,
            results_for,
            lambda,
        };
        let mut notes = Vec::new();
        let read = || tilewright_tune::Samples::read_csv(paths, &columns, &mut |it| notes.push(it));
        Ok((Self(py.detach(read).map_err(fit_refusal)?), notes))
    }

    /// `measure` takes a batch, and gives the bytes of its terms.
    #[staticmethod]
    fn of_games(
        py: Python<'_>,
        game: &Game,
        files: (Vec<PathBuf>, PathBuf),
        terms: (Vec<String>, Py<PyAny>),
        blend: Option<f32>,
        warn: Py<PyAny>,
    ) -> PyResult<Self> {
        let ((paths, folder), (names, measure)) = (files, terms);
        let (interrupt, game) = (Interrupt::default(), game.0);
        let mut measure = |seen: &[Seen]| {
            let values = interrupt.attempt(|py| {
                let states: Vec<_> = seen.iter().map(|(it, _)| game.adopt(&**it)).collect();
                let seated: Vec<_> = states.iter().zip(seen.iter().map(|it| it.1)).collect();
                let rows = (bound(game).of_states)(&seated).map_err(refusal)?;
                let answer = measure.bind(py).call1((Batch { game, rows },))?;
                Ok(bytemuck::pod_collect_to_vec(answer.cast::<PyBytes>()?.as_bytes()))
            });
            values.ok_or(Error::Stopped)
        };
        interrupt.run_watched(py, || {
            let data =
                training_data(game, &paths, &folder, &mut |it| interrupt.call(&warn, (it,)))?;
            let mut fit = Fit::new().data(data).stop(interrupt.stop.clone());
            if let Some(lambda) = blend {
                fit = fit.lambda(lambda);
            }
            let mut samples = tilewright_tune::Samples::new(names)?;
            samples.add_games(game.contest(), &fit, &mut measure)?;
            Ok(Self(samples))
        })
    }

    fn names(&self) -> Vec<String> {
        self.0.names().to_vec()
    }

    /// The findings as JSON and as text.
    fn fit(&self, py: Python<'_>, aims: Aims) -> PyResult<(String, String)> {
        let interrupt = Interrupt::default();
        let regression = Regression { stop: interrupt.stop.clone(), ..aims.into() };
        interrupt.run_watched(py, || {
            let fitted = regression.run(&self.0)?;
            Ok((fitted.to_json().to_string(), fitted.to_string()))
        })
    }
}

/// A file that the system refused is an `OSError` here too.
fn fit_refusal(error: Error) -> PyErr {
    match error {
        Error::Arena(cause) => refusal(cause),
        other => refusal(other),
    }
}

/// Checks the aims, and gives each term's first weight.
#[pyfunction]
pub fn start_of_fit(names: Vec<String>, aims: Aims) -> PyResult<Named> {
    tilewright_tune::Samples::new(&names).map_err(refusal)?;
    let terms = Regression::from(aims).terms(&names).map_err(refusal)?;
    Ok(terms.into_iter().map(|term| (term.name, term.start)).collect())
}

#[pyfunction]
pub fn read_fitted(path: PathBuf, names: Vec<String>) -> PyResult<Named> {
    tilewright_tune::read_weights(&path, &names).map_err(fit_refusal)
}

#[pyfunction]
pub fn write_fitted(path: PathBuf, weights: Named) -> PyResult<()> {
    tilewright_tune::write_weights(&path, &weights).map_err(refusal)
}
