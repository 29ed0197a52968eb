//! A built-in player.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use tilewright::PlayerSpec;
use tilewright::search::GameOver;
use tilewright_catalogue::any::{self, EngineSpec, Question, Record};

use crate::budget::Limit;
use crate::errors::{GameOverError, refusal};
use crate::game::Game;
use crate::state::State;
use crate::vigil::Vigil;

/// A score, the plies to a proven end, and the moves.
type Line = (i32, Option<i32>, Vec<String>);

/// The best move, whether it is proven, the depth, the nodes, the seconds and the lines.
type Findings = (String, bool, u32, u64, f64, Vec<Line>);

#[pyclass(frozen, module = "tilewright._native")]
pub struct Engine {
    player: Mutex<any::Engine>,
}

impl Engine {
    fn player(&self) -> MutexGuard<'_, any::Engine> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(game: &Game, spec: &str, weights: Option<PathBuf>) -> PyResult<Self> {
        let spec = with_weights(spec, weights)?;
        let player =
            any::Engine::new(game.0, &EngineSpec::Player(spec), &mut drop).map_err(refusal)?;
        Ok(Self { player: Mutex::new(player) })
    }

    fn new_game(&self, py: Python<'_>, seed: u64) {
        py.detach(|| self.player().new_game(seed));
    }

    /// Unless it is `watched`, the search starts no thread, and Ctrl-C has to wait for it.
    fn search(
        &self,
        py: Python<'_>,
        state: &State,
        side: Option<&str>,
        limit: Limit,
        lines: usize,
        watched: bool,
    ) -> PyResult<Findings> {
        let (seat, vigil) = (state.mover(side)?, Vigil::default());
        let question = Question { seat, budget: limit.into(), lines, stop: vigil.stop.clone() };
        let think = || self.player().think(&Record::new(state.0.clone()), &question, None);
        let found = if watched { vigil.keep(py, think) } else { py.detach(think).map_err(refusal) };
        let found = found?.ok_or_else(|| GameOverError::new_err(GameOver.to_string()))?.report;
        let lines = found.lines.into_iter();
        let lines = lines.map(|line| (line.score.value(), line.score.plies_to_end(), line.moves));
        let seconds = found.elapsed.as_secs_f64();
        Ok((found.best_move, found.proven, found.depth, found.nodes, seconds, lines.collect()))
    }
}

/// A spec with these options added and without its weights file, and that file.
#[pyfunction]
pub fn split_spec(
    spec: &str,
    options: Vec<(String, String)>,
) -> PyResult<(String, Option<PathBuf>)> {
    let mut spec: PlayerSpec = spec.parse().map_err(refusal)?;
    options.iter().try_for_each(|(name, value)| spec.set(name, value)).map_err(refusal)?;
    let weights = spec.weights.take();
    Ok((spec.to_string(), weights))
}

/// A path stays out of a spec's text, where a comma would end it.
pub fn with_weights(spec: &str, weights: Option<PathBuf>) -> PyResult<PlayerSpec> {
    let mut spec: PlayerSpec = spec.parse().map_err(refusal)?;
    spec.weights = weights;
    Ok(spec)
}
