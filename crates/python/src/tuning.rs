//! Fitting weights.

use std::time::Duration;

use pyo3::prelude::*;
use tilewright::Parameters;
use tilewright::search::StopHandle;
use tilewright_arena::Openings;
use tilewright_catalogue::any::TuneOptions;
use tilewright_tune::{Event, Options};

use crate::budget::Limit;
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::runs::reports;
use crate::weights::Weights;

pub type Values = Vec<(String, f64)>;

pub fn values(parameters: &Parameters) -> Values {
    parameters.as_slice().iter().map(|it| (it.name.clone(), it.value)).collect()
}

fn item<'py, T: FromPyObjectOwned<'py>>(given: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    given.get_item(name)?.extract().map_err(Into::into)
}

/// Reads the dictionary of `_tuning.py`, which has checked it.
pub fn options(given: &Bound<'_, PyAny>, stop: StopHandle) -> PyResult<TuneOptions> {
    let options = Options {
        data: item(given, "data")?,
        generations: item(given, "generations")?,
        games: item(given, "games")?,
        duration: item::<Option<f64>>(given, "duration")?.map(Duration::from_secs_f64),
        window: item(given, "window")?,
        earlier_games: item(given, "earlier_games")?,
        gate_games: item(given, "gate_games")?,
        random_moves: item(given, "random_moves")?,
        cheap_moves: item(given, "cheap_moves")?,
        width: item(given, "width")?,
        epochs: item(given, "epochs")?,
        lambda: item(given, "lambda")?,
        spsa: item(given, "spsa")?,
        only: item(given, "only")?,
        freeze: item(given, "freeze")?,
        test_games: item(given, "test_games")?,
        seed: item(given, "seed")?,
        budget: item::<Limit>(given, "limit")?.into(),
        openings: item::<Option<u32>>(given, "opening_plies")?.map(Openings::random),
        concurrency: item(given, "concurrency")?,
        stop,
    };
    let (player, start) = (item(given, "player")?, item(given, "start")?);
    Ok(TuneOptions { out: item(given, "out")?, player, start, options })
}

/// The new weights, what moved, the reports of the closing match, and what play came to.
type Tuned = (Weights, String, Option<(String, String)>, ByPlay);

/// The parameters, the undecided ones, and whether the new values were rejected.
type ByPlay = (Values, Vec<String>, bool);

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
        Event::Spsa(done, steps) => {
            ("spsa".to_owned(), done, (steps < u64::MAX).then_some(steps), None)
        }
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
    options: &Bound<'_, PyAny>,
    progress: Py<PyAny>,
    warn: Py<PyAny>,
) -> PyResult<Tuned> {
    let interrupt = Interrupt::default();
    let options = self::options(options, interrupt.stop.clone())?;
    let mut tell = |event| {
        if let Some(stage) = stage(event) {
            interrupt.call(&progress, stage);
        }
    };
    let tuned = interrupt.run_watched(py, || {
        game.0.tune(&options, &mut tell, &mut |text| interrupt.call(&warn, (text,)))
    })?;
    let by_play = (values(&tuned.parameters), tuned.undecided, tuned.is_rejected);
    Ok((
        Weights(tuned.weights),
        tuned.changes,
        tuned.test.map(|test| reports(&test, None)),
        by_play,
    ))
}
