//! One evaluation on top of another.

use std::ops::RangeInclusive;

use crate::search::{Children, Evaluator, Score};
use crate::{GameValue, TwoPlayer};

/// An evaluation with a correction added to it. The first one still scores finished games and
/// spreads the clock. If it has a quick way to order moves, that stays in use.
///
/// ```
/// use tilewright::search::{Score, Evaluator};
/// use tilewright::tetress::{LearnedEvaluator, Position};
/// use tilewright::Corrected;
///
/// let (mut ours, start) = (LearnedEvaluator::default(), Position::default());
/// let mut hopeful = Corrected::new(ours.clone(), |_: &Position| 25);
/// assert_eq!(hopeful.evaluate(&start).value(), ours.evaluate(&start).value() + 25);
/// ```
#[derive(Clone, Debug)]
pub struct Corrected<E, C> {
    base: E,
    /// What the base is multiplied by.
    factor: Option<f32>,
    correction: C,
}

impl<E, C> Corrected<E, C> {
    /// The sum of `base` and `correction`.
    pub fn new(base: E, correction: C) -> Self {
        Self { base, factor: None, correction }
    }

    pub(super) fn scaled(self, factor: f32) -> Self {
        Self { factor: Some(factor), ..self }
    }

    #[inline]
    fn corrected<G: TwoPlayer>(&mut self, position: &G, score: Score) -> Score
    where
        C: Evaluator<G>,
    {
        if score.is_win() || score.is_loss() {
            return score;
        }
        let base = match self.factor {
            Some(factor) => Score::from_value((factor * score.value() as f32) as i32),
            None => score,
        };
        Score::from_value(base.value() + self.correction.evaluate(position).value())
    }
}

impl<G: TwoPlayer, E: Evaluator<G>, C: Evaluator<G>> Evaluator<G> for Corrected<E, C> {
    const EXACT_CHILDREN: bool = E::EXACT_CHILDREN;
    const UNEVEN_COST: bool = E::UNEVEN_COST || C::UNEVEN_COST;
    const SCORE_PER_POINT: Option<i32> = E::SCORE_PER_POINT;
    const QUIESCENCE_PLIES: u8 = E::QUIESCENCE_PLIES;

    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        let score = self.base.evaluate(position);
        self.corrected(position, score)
    }

    #[inline]
    fn score(&mut self, position: &G) -> Score {
        let score = self.base.score(position);
        if position.outcome().is_some() { score } else { self.corrected(position, score) }
    }

    #[inline]
    fn count_moves(&mut self, position: &G) -> usize {
        self.base.count_moves(position)
    }

    #[inline]
    fn is_quiet(&mut self, position: &G) -> bool {
        self.base.is_quiet(position)
    }

    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        if E::EXACT_CHILDREN {
            score_each_child(self, position, children);
        } else {
            self.base.score_children(position, children);
        }
    }

    #[inline]
    fn proven_bounds(&mut self, position: &G) -> Option<RangeInclusive<GameValue>> {
        self.base.proven_bounds(position)
    }

    #[inline]
    fn margin_bound(&mut self, position: &G, target: i32) -> Option<i32> {
        self.base.margin_bound(position, target)
    }

    fn reset(&mut self, root: &G) {
        self.base.reset(root);
        self.correction.reset(root);
    }

    #[inline]
    fn enter(&mut self, parent: &G, mv: G::Move, child: &G) {
        self.base.enter(parent, mv, child);
        self.correction.enter(parent, mv, child);
    }

    #[inline]
    fn leave(&mut self) {
        self.correction.leave();
        self.base.leave();
    }

    #[inline]
    fn change_turn(&mut self, position: &G) {
        self.base.change_turn(position);
        self.correction.change_turn(position);
    }

    fn time_share(&mut self, position: &G) -> f64 {
        self.base.time_share(position)
    }
}

/// What [`Evaluator::score_children`] does by default.
fn score_each_child<G: TwoPlayer>(
    evaluator: &mut impl Evaluator<G>,
    position: &G,
    children: &mut Children<G::Move>,
) {
    position.for_each_move(|mv| {
        let child = position.after(mv);
        evaluator.enter(position, mv, &child);
        let score = evaluator.score(&child);
        evaluator.leave();
        children.push(mv, score.for_mover(position, &child));
    });
}
