//! Checking a Python move generator on a game's suite.

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use tilewright::movegen::{Answer, Branch, Case, Mishap};

use crate::errors::refusal;
use crate::state::State;

type Function<'py> = Option<Bound<'py, PyAny>>;

/// The position, its diagram, the depth, the move, the fault and the rule.
type Failure = (String, String, u32, Option<String>, String, Option<String>);

/// The report, the failure, the number of positions, those of each rule, and what was left out.
type Check = (String, Option<Failure>, usize, Vec<(&'static str, usize)>, Vec<String>);

/// A user's functions, each of which gives plain words and numbers.
#[derive(FromPyObject)]
pub struct Generator<'py>(Function<'py>, Function<'py>, Function<'py>, Function<'py>);

/// Checks `moves`, `divide`, `play` and `points`, under the rules of `start`.
#[pyfunction]
pub fn check_generator(py: Python<'_>, start: &State, generator: Generator<'_>) -> PyResult<Check> {
    let suite = start.0.suite().map_err(refusal)?;
    if generator.3.is_some() && !suite.has_scoring() {
        return Err(PyValueError::new_err("a move of this game scores no points"));
    }
    let mut interruption = None;
    let check = suite.check_each(&mut |case| {
        generator.answer(case, &mut |error| {
            if !error.is_instance_of::<PyException>(py) {
                interruption = Some(error);
                return Mishap::Lost(String::new());
            }
            let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
            Mishap::Failed(format!(
                "raises an exception:\n{}{error}",
                traceback.unwrap_or_default()
            ))
        })
    });
    interruption.map_or(Ok(()), Err)?;
    let report = check.to_string();
    let failure =
        check.failure.map(|it| (it.position, it.diagram, it.depth, it.mv, it.fault, it.rule));
    let rules = check.rules.iter().map(|it| (it.rule, it.positions)).collect();
    Ok((report, failure, check.positions, rules, check.left_out))
}

/// Each position of the suite, with its counts from depth 1 up.
#[pyfunction]
pub fn suite_counts(start: &State) -> PyResult<Vec<(String, Vec<u64>)>> {
    let suite = start.0.suite().map_err(refusal)?;
    Ok(suite.cases().iter().map(|case| (case.line(), case.counts())).collect())
}

impl Generator<'_> {
    fn answer(&self, case: &Case, mishap: &mut dyn FnMut(PyErr) -> Mishap) -> Answer {
        let mut branches = match &self.0 {
            Some(moves) => case.answer_by_lists(&mut |case| {
                let words = moves.call1((case.line(),)).and_then(|it| it.extract::<Vec<String>>());
                Ok(words.map_err(&mut *mishap)?.iter().map(|word| case.branch(word, 1)).collect())
            })?,
            None => self.divided(case).map_err(&mut *mishap)?,
        };
        self.add_effects(case, &mut branches).map_err(mishap)?;
        Ok(branches)
    }

    fn divided(&self, case: &Case) -> PyResult<Vec<Branch>> {
        let counts = match &self.1 {
            Some(divide) => divide.call1((case.line(), case.depth()))?.extract()?,
            None => case.divide(),
        };
        Ok(counts.iter().map(|(word, paths)| case.branch(word, *paths)).collect())
    }

    fn add_effects(&self, case: &Case, branches: &mut [Branch]) -> PyResult<()> {
        let (Self(_, _, play, points), line) = (self, case.line());
        for branch in branches.iter_mut().filter(|_| play.is_some() || points.is_some()) {
            let Some(word) = case.legal_word(branch) else { continue };
            if let Some(play) = play {
                branch.after = Some(play.call1((&line, &word))?.extract()?);
            }
            if let Some(points) = points {
                branch.points = Some(points.call1((&line, &word))?.extract()?);
            }
        }
        Ok(())
    }
}
