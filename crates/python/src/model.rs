//! A player whose evaluation is a Python function.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, bail};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright::blokus::{self, BlokusContest, Classic, ClassicTwo, Duo, TwoSided, Variant};
use tilewright::learning::{BatchEvaluator, BatchGuide, BatchModel};
use tilewright::search::SearcherBuilder;
use tilewright::{Duel, PlayerSpec, Players, Seats, TwoPlayer};
use tilewright_arena::Entrant;
use tilewright_arena::any::{AnyEntrant, AnyPlayer, erase_player};
use tilewright_catalogue::any::AnyGame;

use crate::batch::Batch;
use crate::interrupt::Interrupt;
use crate::rows::seen;
use crate::tiles::Tiles;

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
        let game = self.game.info().name;
        match (spec.name.as_str(), game) {
            ("alpha-beta", "blokus") => bail!("alpha-beta needs a game of two; take tree"),
            ("alpha-beta" | "tree", _) => {}
            (name, _) => bail!("with evaluate, the player is alpha-beta or tree, not {name:?}"),
        }
        Ok(match game {
            "tetress" => {
                let model = self.model(Duel::<tilewright::tetress::Position>);
                Box::new(model.clone().with_alpha_beta(model.in_tree(Seats::default())))
            }
            "blokus-duo" => self.two_sided_blokus::<Duo>(),
            "blokus-two" => self.two_sided_blokus::<ClassicTwo>(),
            "blokus" => Box::new(self.model(BlokusContest::<Classic>).in_tree(blokus_seats())),
            _ => bail!(
                "{game} is searched neither by alpha-beta nor in the tree, so takes no evaluate"
            ),
        })
    }

    fn model<C: Tiles>(self: &Arc<Self>, wrap: fn(C::View) -> C) -> PythonModel<C> {
        PythonModel { shared: Arc::clone(self), wrap }
    }

    fn two_sided_blokus<V: TwoSided>(self: &Arc<Self>) -> Box<dyn AnyPlayers> {
        let model = self.model(BlokusContest::<V>);
        Box::new(model.clone().with_alpha_beta(model.in_tree(blokus_seats())))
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

/// A finished game counts as it does in self-play's `shares`.
fn blokus_seats<V: Variant>() -> Seats<blokus::Position<V>> {
    Seats::<blokus::Position<V>>::new(
        V::SIDES.len(),
        |position| position.to_move().seat(),
        |position| position.is_over().then(|| blokus::final_shares(position)),
    )
    .softened()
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

#[derive(Clone)]
struct PythonModel<C: Tiles> {
    shared: Arc<Shared>,
    wrap: fn(C::View) -> C,
}

impl<C: Tiles> PythonModel<C> {
    fn batch(&self, positions: &[C::View]) -> Batch {
        let rows: Vec<_> = positions.iter().cloned().map(self.wrap).map(seen).collect();
        Batch { game: self.shared.game, rows: Box::new(rows) }
    }

    fn configure(&self, search: SearcherBuilder) -> SearcherBuilder {
        let parameters = &self.shared.callbacks.parameters;
        crate::weights::with_parameters(tilewright::Weights::default(), parameters)
            .configure(search)
    }

    fn in_tree(self, seats: Seats<C::View>) -> Players<C::View> {
        Players::new().with("tree", move |search| {
            Ok(Box::new(self.configure(search).build_tree(BatchGuide::new(self.clone(), seats))?))
        })
    }

    fn with_alpha_beta(self, players: Players<C::View>) -> Players<C::View>
    where
        C::View: TwoPlayer,
    {
        players.with("alpha-beta", move |search| {
            Ok(Box::new(self.configure(search).build(BatchEvaluator::new(self.clone()))?))
        })
    }
}

impl<C: Tiles> BatchModel<C::View> for PythonModel<C> {
    fn evaluate(&mut self, positions: &[C::View], logits: &mut Vec<f32>) {
        let function = &self.shared.callbacks.evaluate;
        self.shared.call("evaluate", function, self.batch(positions), logits);
        // A stopped search needs some answer to wind up with. What it finds is thrown away.
        logits.resize(logits.len().max(positions.len()), 0.0);
    }

    fn rank(&mut self, positions: &[C::View], logits: &mut Vec<f32>) {
        if let Some(function) = &self.shared.callbacks.priors {
            self.shared.call("priors", function, self.batch(positions), logits);
        }
    }

    fn batch_size(&self) -> usize {
        self.shared.callbacks.batch_size
    }
}
