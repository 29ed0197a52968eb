//! A whole evaluation as one term, so that more terms can correct it.

use std::ops::RangeInclusive;

use super::Terms;
use crate::search::{Children, Evaluator, Score, Selectivity};
use crate::{GameValue, TwoPlayer, Weights};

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
        Self { name, evaluator, selectivity: Selectivity::default() }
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
        Scaled { evaluator: self.evaluator.clone(), factor }
    }
}

#[derive(Clone)]
struct Scaled<E> {
    evaluator: E,
    factor: f32,
}

impl<E> Scaled<E> {
    #[inline]
    fn scaled(&self, score: Score) -> Score {
        let is_estimate = !score.is_win() && !score.is_loss();
        if is_estimate {
            Score::from_value((self.factor * score.value() as f32) as i32)
        } else {
            score
        }
    }
}

impl<G: TwoPlayer, E: Evaluator<G>> Evaluator<G> for Scaled<E> {
    /// The children's scores are not scaled.
    const EXACT_CHILDREN: bool = false;
    const UNEVEN_COST: bool = E::UNEVEN_COST;
    const SCORE_PER_POINT: Option<i32> = E::SCORE_PER_POINT;
    const QUIESCENCE_PLIES: u8 = E::QUIESCENCE_PLIES;

    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        let score = self.evaluator.evaluate(position);
        self.scaled(score)
    }

    #[inline]
    fn score(&mut self, position: &G) -> Score {
        let score = self.evaluator.score(position);
        if position.outcome().is_some() { score } else { self.scaled(score) }
    }

    #[inline]
    fn count_moves(&mut self, position: &G) -> usize {
        self.evaluator.count_moves(position)
    }

    #[inline]
    fn is_quiet(&mut self, position: &G) -> bool {
        self.evaluator.is_quiet(position)
    }

    #[inline]
    fn proven_bounds(&mut self, position: &G) -> Option<RangeInclusive<GameValue>> {
        self.evaluator.proven_bounds(position)
    }

    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        self.evaluator.score_children(position, children);
    }

    fn reset(&mut self, root: &G) {
        self.evaluator.reset(root);
    }

    #[inline]
    fn enter(&mut self, parent: &G, mv: G::Move, child: &G) {
        self.evaluator.enter(parent, mv, child);
    }

    #[inline]
    fn leave(&mut self) {
        self.evaluator.leave();
    }

    fn time_share(&mut self, position: &G) -> f64 {
        self.evaluator.time_share(position)
    }
}
