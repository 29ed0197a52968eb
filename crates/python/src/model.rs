//! A player whose evaluation is a Python function.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail, ensure};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright::learning::{BatchEvaluator, BatchGuide, BatchModel};
use tilewright::search::SearcherBuilder;
use tilewright::{PlayerSpec, Players, Seats, TwoPlayer};
use tilewright_arena::Entrant;
use tilewright_arena::any::{AnyEntrant, AnyPlayer, erase_player};
use tilewright_catalogue::any::AnyGame;
use tilewright_catalogue::arrays::{Arrays, ViewOf};

use crate::batch::Batch;
use crate::bound::{ALPHA_BETA, TREE, bound};
use crate::interrupt::Interrupt;
use crate::rows::Positions;

/// Beyond this, a logit says nothing more, and differences of infinities would be no numbers.
const MAX_LOGIT: f32 = 1e6;

thread_local! {
    /// The models that this thread is inside.
    static RUNNING: RefCell<Vec<*const Shared>> = const { RefCell::new(Vec::new()) };
}

/// A `Callbacks` of `_model.py`. Each function takes a batch and gives the bytes of its logits,
/// whose number it has checked.
#[derive(FromPyObject)]
pub struct Callbacks {
    evaluate: Py<PyAny>,
    priors: Option<Py<PyAny>>,
    batch_size: usize,
    parameters: Vec<i32>,
}

/// What the threads of all its players have in common.
pub struct Shared {
    game: &'static dyn AnyGame,
    callbacks: Callbacks,
    /// Hears of the functions' exceptions.
    interrupt: Mutex<Interrupt>,
}

impl Shared {
    pub fn new(
        game: &'static dyn AnyGame,
        callbacks: Callbacks,
        interrupt: Interrupt,
    ) -> Arc<Self> {
        Arc::new(Self { game, callbacks, interrupt: Mutex::new(interrupt) })
    }

    pub fn report_to(&self, interrupt: &Interrupt) {
        *self.interrupt.lock().unwrap_or_else(PoisonError::into_inner) = interrupt.clone();
    }

    pub fn is_running_here(&self) -> bool {
        RUNNING.with_borrow(|running| running.contains(&std::ptr::from_ref(self)))
    }

    /// The players that search with it. `spec` must name one of them.
    pub fn players(self: &Arc<Self>, spec: &PlayerSpec) -> Result<Box<dyn AnyPlayers>> {
        let (name, searches) = (spec.name.as_str(), &bound(self.game).searches);
        // A thread that calls Python cannot be waited for by one that holds the interpreter.
        ensure!(!spec.ponder, "a player with evaluate cannot ponder");
        if let Some(search) = searches.iter().find(|search| search.name == name) {
            return Ok((search.with_model)(Arc::clone(self)));
        }
        let game = self.game.info().name;
        match name {
            _ if searches.is_empty() => bail!(
                "{game} is searched neither by alpha-beta nor in the tree, so takes no evaluate"
            ),
            ALPHA_BETA => bail!("alpha-beta needs a game of two; take tree"),
            _ => bail!("with evaluate, the player is alpha-beta or tree, not {name:?}"),
        }
    }

    /// Adds what `function` answers to `logits`. Once the search is stopped, it adds nothing.
    fn call(&self, name: &str, function: &Py<PyAny>, batch: Batch, logits: &mut Vec<f32>) {
        let interrupt = self.interrupt.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if interrupt.stop.is_stopped() {
            return;
        }
        RUNNING.with_borrow_mut(|running| running.push(self));
        interrupt.attempt(|py| {
            let answer = function.bind(py).call1((batch,))?;
            let numbers = answer.cast::<PyBytes>()?.as_bytes().as_chunks().0.iter();
            let numbers = numbers.map(|&bytes| f32::from_ne_bytes(bytes));
            if let Some(place) = numbers.clone().position(f32::is_nan) {
                return Err(PyValueError::new_err(format!("{name} gave NaN, as number {place}")));
            }
            logits.extend(numbers.map(|logit| logit.clamp(-MAX_LOGIT, MAX_LOGIT)));
            Ok(())
        });
        RUNNING.with_borrow_mut(Vec::pop);
    }
}

/// [`Players`] whose game is hidden.
pub trait AnyPlayers {
    fn player(&self, spec: &PlayerSpec) -> Result<Box<dyn AnyPlayer>>;
    fn entrant(&self, spec: &PlayerSpec) -> Result<AnyEntrant>;
}

impl<G: tilewright::Game> AnyPlayers for Players<G> {
    fn player(&self, spec: &PlayerSpec) -> Result<Box<dyn AnyPlayer>> {
        Ok(erase_player(self.build(spec, &mut drop)?))
    }

    fn entrant(&self, spec: &PlayerSpec) -> Result<AnyEntrant> {
        Ok(Entrant::listed(self, spec, &mut drop)?.into())
    }
}

pub struct PythonModel<A: Arrays> {
    pub shared: Arc<Shared>,
    pub contest: fn(ViewOf<A>) -> A::Game,
}

impl<A: Arrays> Clone for PythonModel<A> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), contest: self.contest }
    }
}

impl<A: Arrays> PythonModel<A> {
    fn batch(&self, positions: &[ViewOf<A>]) -> Batch {
        let rows = Positions::<A>::boxed(positions.iter().cloned().map(self.contest));
        Batch { game: self.shared.game, rows }
    }

    fn configure(&self, search: SearcherBuilder) -> SearcherBuilder {
        let parameters = &self.shared.callbacks.parameters;
        crate::weights::with_parameters(tilewright::Weights::default(), parameters)
            .configure(search)
    }

    pub fn tree(self, seats: Seats<ViewOf<A>>) -> Players<ViewOf<A>> {
        Players::new().with_books().with(TREE, move |search| {
            Ok(Box::new(self.configure(search).build_tree(BatchGuide::new(self.clone(), seats))?))
        })
    }

    pub fn alpha_beta(self) -> Players<ViewOf<A>>
    where
        ViewOf<A>: TwoPlayer,
    {
        Players::new().with_books().with(ALPHA_BETA, move |search| {
            Ok(Box::new(self.configure(search).build(BatchEvaluator::new(self.clone()))?))
        })
    }
}

impl<A: Arrays> BatchModel<ViewOf<A>> for PythonModel<A> {
    fn evaluate(&mut self, positions: &[ViewOf<A>], logits: &mut Vec<f32>) {
        let function = &self.shared.callbacks.evaluate;
        self.shared.call("evaluate", function, self.batch(positions), logits);
        // A stopped search needs some answer to wind up with. What it finds is thrown away.
        logits.resize(logits.len().max(positions.len()), 0.0);
    }

    fn rank(&mut self, positions: &[ViewOf<A>], logits: &mut Vec<f32>) {
        if let Some(function) = &self.shared.callbacks.priors {
            self.shared.call("priors", function, self.batch(positions), logits);
        }
    }

    fn batch_size(&self) -> usize {
        self.shared.callbacks.batch_size
    }
}
