//! A player: built in, or with an evaluation in Python.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use tilewright::PlayerSpec;
use tilewright::search::GameOver;
use tilewright_catalogue::any::{self, Question, Record};

use crate::budget::Limit;
use crate::errors::{GameOverError, refusal};
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::model::{Callbacks, Shared};
use crate::state::State;

/// A score, the plies to a proven end, and the moves.
type Line = (i64, Option<i32>, Vec<String>);

/// The best move, whether it is proven, the depth, the nodes, the seconds, the lines, whether
/// only the winner is certain, and the positions searched.
type ReportFields = (String, bool, u32, u64, f64, Vec<Line>, bool, u64);

#[pyclass(frozen, module = "tilewright._native")]
pub struct Engine {
    player: Mutex<any::Engine>,
    model: Option<Arc<Shared>>,
    seed: AtomicU64,
}

impl Engine {
    fn player(&self) -> MutexGuard<'_, any::Engine> {
        self.player.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A function that asked its own player would wait for itself.
    fn refuse_recursion(&self) -> PyResult<()> {
        if self.model.as_ref().is_some_and(|model| model.is_running_here()) {
            return Err(PyRuntimeError::new_err("a player's evaluation cannot use that player"));
        }
        Ok(())
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        game: &Game,
        spec: &str,
        weights: Option<PathBuf>,
        model: Option<Callbacks>,
    ) -> PyResult<Self> {
        let spec = with_weights(spec, weights)?;
        let model = model.map(|callbacks| Shared::new(game.0, callbacks, Interrupt::default()));
        let player = match &model {
            Some(model) => model
                .players(&spec)
                .and_then(|players| players.player(&spec))
                .map(|player| any::Engine::of_player(player, spec.budget)),
            None => any::Engine::new(game.0, &spec, &mut drop),
        };
        Ok(Self { player: Mutex::new(player.map_err(refusal)?), model, seed: AtomicU64::new(0) })
    }

    fn new_game(&self, py: Python<'_>, seed: u64) -> PyResult<()> {
        self.refuse_recursion()?;
        self.seed.store(seed, Relaxed);
        py.detach(|| self.player().new_game(seed));
        Ok(())
    }

    /// Whether some thread is searching.
    fn is_busy(&self) -> bool {
        matches!(self.player.try_lock(), Err(TryLockError::WouldBlock))
    }

    /// Unless it is `watched`, the search starts no thread, and Ctrl-C has to wait for it. A model
    /// needs no such thread: it is called on this one, where Ctrl-C reaches it.
    fn search(
        &self,
        py: Python<'_>,
        state: &State,
        side: Option<&str>,
        limit: Limit,
        lines: usize,
        watched: bool,
    ) -> PyResult<ReportFields> {
        self.refuse_recursion()?;
        let (seat, interrupt) = (state.mover(side)?, Interrupt::default());
        let question = Question { seat, budget: limit.into(), lines, stop: interrupt.stop.clone() };
        let think = || {
            let mut player = self.player();
            if let Some(model) = &self.model {
                model.report_to(&interrupt);
            }
            let found = player.think(&Record::new(state.0.clone()), &question, None);
            if self.model.is_some() && interrupt.stop.is_stopped() {
                // Its table holds scores that the model never gave.
                player.new_game(self.seed.load(Relaxed));
            }
            found
        };
        let is_watched = watched && self.model.is_none();
        let found = if is_watched {
            interrupt.run_watched(py, think)
        } else {
            interrupt.run_here(py, think)
        };
        let found = found?.ok_or_else(|| GameOverError::new_err(GameOver.to_string()))?.report;
        let lines = found.lines.iter();
        let lines = lines.map(|line| {
            (found.value_of(line.score), line.score.plies_to_end(), line.moves.clone())
        });
        let lines = lines.collect();
        let seconds = found.elapsed.as_secs_f64();
        Ok((
            found.best_move,
            found.proven,
            found.depth,
            found.nodes,
            seconds,
            lines,
            found.winner_only,
            found.positions,
        ))
    }
}

type Settings = Vec<(String, String)>;

/// A spec with these options added and without its weights file, that file, and the parameters
/// that it no longer sets. A program's spec stays whole.
#[pyfunction]
pub fn split_spec(spec: &str, options: Settings) -> PyResult<(String, Option<PathBuf>, Settings)> {
    let mut spec: PlayerSpec = spec.parse().map_err(refusal)?;
    options.iter().try_for_each(|(name, value)| spec.set(name, value)).map_err(refusal)?;
    let weights = spec.weights.take();
    if spec.is_program() {
        let whole = if options.is_empty() { spec.to_string() } else { spec.rewritten() };
        return Ok((whole, weights, Vec::new()));
    }
    let settings = spec.settings().map_err(refusal)?;
    (spec.parameters, spec.options) = (None, Vec::new());
    Ok((spec.to_string(), weights, settings))
}

/// A path stays out of a spec's text, where a comma would end it.
pub fn with_weights(spec: &str, weights: Option<PathBuf>) -> PyResult<PlayerSpec> {
    let mut spec: PlayerSpec = spec.parse().map_err(refusal)?;
    spec.weights = weights;
    Ok(spec)
}
