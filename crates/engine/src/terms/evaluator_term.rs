//! A whole evaluation as one term, so that more terms can correct it.

use super::{Corrected, Terms};
use crate::search::{Evaluator, Selectivity};
use crate::{TwoPlayer, Weights};

/// An evaluation as a single term, whose weight starts at 1. [`and`](Terms::and) then adds a
/// correction that can be tuned.
#[derive(Clone, Debug)]
#[must_use]
pub struct EvaluatorTerm<E> {
    name: &'static str,
    evaluator: E,
    selectivity: Selectivity,
}

impl<E> EvaluatorTerm<E> {
    /// The term with this name, whose value is what `evaluator` gives.
    pub fn new(name: &'static str, evaluator: E) -> Self {
        Self { name, evaluator, selectivity: Selectivity::BASELINE }
    }

    /// Starts from the search parameters that were tuned for the evaluation.
    pub fn selectivity(self, selectivity: Selectivity) -> Self {
        Self { selectivity, ..self }
    }
}

impl<G: TwoPlayer, E: Evaluator<G> + Sync + 'static> Terms<G> for EvaluatorTerm<E> {
    fn names(&self) -> Vec<String> {
        vec![self.name.to_owned()]
    }

    fn measure(&self, position: &G, mut add: impl FnMut(usize, f32)) {
        let mut evaluator = self.evaluator.clone();
        evaluator.reset(position);
        add(0, evaluator.evaluate(position).value() as f32);
    }

    fn start(&self) -> Weights {
        Weights { selectivity: self.selectivity.clone(), ..Weights::new([(self.name, 1.0)]) }
    }

    fn evaluator(&self, weights: &Weights) -> impl Evaluator<G> + use<G, E> + 'static {
        let factor = weights.values_of(&[self.name.to_owned()])[0];
        Corrected::new(self.evaluator.clone(), |_: &G| 0).scaled(factor)
    }
}
