//! Fitting weights.

use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright_catalogue::any::TuneOptions;

use crate::budget::Limit;
use crate::game::Game;
use crate::runs::reports;
use crate::vigil::Vigil;
use crate::weights::Weights;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    data: Vec<PathBuf>,
    out: PathBuf,
    player: Option<String>,
    start: Option<PathBuf>,
    generations: Option<u32>,
    games: Option<u64>,
    epochs: Option<u16>,
    lambda: Option<f32>,
    spsa: Option<u64>,
    test_games: Option<u64>,
    limit: Limit,
    seed: u64,
    concurrency: usize,
}

/// The new weights, what moved, and the reports of the closing match.
type Tuned = (Weights, String, Option<(String, String)>);

#[pyfunction]
pub fn tune(py: Python<'_>, game: &Game, options: Options, warn: Py<PyAny>) -> PyResult<Tuned> {
    let vigil = Vigil::default();
    let Options { generations, games, epochs, lambda, spsa, test_games, seed, .. } = options;
    let options = TuneOptions {
        data: options.data,
        out: options.out,
        player: options.player,
        start: options.start,
        generations,
        games,
        epochs,
        lambda,
        spsa,
        test_games,
        openings: None,
        budget: options.limit.into(),
        seed,
        concurrency: options.concurrency,
        stop: vigil.stop.clone(),
    };
    let tuned = vigil
        .keep(py, || game.0.tune(&options, &mut drop, &mut |text| vigil.tell(&warn, (text,))))?;
    Ok((Weights(tuned.weights), tuned.changes, tuned.test.map(|test| reports(&test, None))))
}
