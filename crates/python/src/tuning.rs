//! Fitting weights.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use tilewright_catalogue::any::TuneOptions;
use tilewright_tune::Event;

use crate::budget::Limit;
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::runs::reports;
use crate::weights::Weights;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    data: Vec<PathBuf>,
    out: PathBuf,
    player: Option<String>,
    start: Option<PathBuf>,
    generations: Option<u32>,
    /// In seconds.
    duration: Option<f64>,
    window: Option<u16>,
    earlier_games: Vec<PathBuf>,
    games: Option<u64>,
    gate_games: Option<u64>,
    random_moves: Option<f64>,
    cheap_moves: Option<f64>,
    width: Option<usize>,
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

/// A stage's name, the work done and in all, and a fit's losses on training and held-out games.
type Stage = (String, u64, Option<u64>, Option<(f64, f64)>);

fn stage(event: Event) -> Option<Stage> {
    Some(match event {
        Event::SelfPlay(generation, games) => {
            (format!("generation {generation}"), games.done, Some(games.total), None)
        }
        Event::Fit(name, epoch) => {
            (name.to_owned(), epoch.number as u64, None, Some((epoch.training, epoch.validation)))
        }
        Event::Spsa(done, steps) => ("spsa".to_owned(), done, Some(steps), None),
        Event::Gating(generation, games) => {
            (format!("gate {generation}"), games.done, Some(games.total), None)
        }
        Event::Test(games) => ("test".to_owned(), games.done, Some(games.total), None),
        _ => return None,
    })
}

#[pyfunction]
pub fn tune(
    py: Python<'_>,
    game: &Game,
    options: Options,
    progress: Py<PyAny>,
    warn: Py<PyAny>,
) -> PyResult<Tuned> {
    let interrupt = Interrupt::default();
    let Options { generations, games, epochs, lambda, spsa, test_games, seed, .. } = options;
    let options = TuneOptions {
        data: options.data,
        out: options.out,
        player: options.player,
        start: options.start,
        generations,
        duration: options.duration.map(Duration::from_secs_f64),
        window: options.window,
        earlier_games: options.earlier_games,
        games,
        gate_games: options.gate_games,
        random_moves: options.random_moves,
        cheap_moves: options.cheap_moves,
        width: options.width,
        epochs,
        lambda,
        spsa,
        test_games,
        openings: None,
        budget: options.limit.into(),
        seed,
        concurrency: options.concurrency,
        stop: interrupt.stop.clone(),
    };
    let mut tell =
        |event| stage(event).into_iter().for_each(|stage| interrupt.call(&progress, stage));
    let tuned = interrupt.run_watched(py, || {
        game.0.tune(&options, &mut tell, &mut |text| interrupt.call(&warn, (text,)))
    })?;
    Ok((Weights(tuned.weights), tuned.changes, tuned.test.map(|test| reports(&test, None))))
}
