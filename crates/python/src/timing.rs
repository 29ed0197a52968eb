//! Timing a Python move generator beside ours.

use pyo3::prelude::*;
use tilewright::movegen::{Counting, Phase, PhaseTiming};
use tilewright::timing::by_turns;
use tilewright_catalogue::PerftTree;

use crate::budget::duration;
use crate::errors::refusal;
use crate::state::State;

/// The report, the phase, the paths, and the seconds and spread of ours and of theirs.
type Fields = (String, String, u64, f64, Option<f64>, f64, Option<f64>);

/// `batch_for` gets a phase's positions as lines. It gives a function that takes a number of runs
/// over them, and says how many seconds those took.
#[pyfunction]
pub fn time_generator(
    py: Python<'_>,
    start: &State,
    batch_for: &Bound<'_, PyAny>,
    depth: u32,
    seconds: f64,
) -> PyResult<Vec<Fields>> {
    let suite = start.0.suite().map_err(refusal)?;
    let time = |phase| {
        let (count, counting) = (PhaseTiming::positions(depth), Counting::List);
        let trees = suite.trees(phase, count, depth);
        let batch =
            batch_for.call1((trees.iter().map(|tree| tree.texts().0).collect::<Vec<_>>(),))?;
        let repeater = PerftTree::repeater(&trees, depth, counting, 1).map_err(refusal)?;
        let mut ours = |runs| py.check_signals().map(|()| repeater(runs));
        let mut theirs = |runs: u64| Ok(duration(batch.call1((runs,))?.extract()?));
        let timings = by_turns(&mut [&mut ours, &mut theirs], duration(seconds))?;

        let cases = suite.phase(phase, count, depth);
        let paths = cases.iter().filter_map(|case| case.counts().pop()).sum();
        let (ours, theirs) = (timings[0], timings[1]);
        let report = PhaseTiming::new(phase, paths, ours, theirs).to_string();
        Ok((
            report,
            phase.to_string(),
            paths,
            ours.seconds,
            ours.spread,
            theirs.seconds,
            theirs.spread,
        ))
    };
    Phase::ALL.into_iter().map(time).collect()
}
