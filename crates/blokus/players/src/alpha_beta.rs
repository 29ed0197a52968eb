//! The evaluations that alpha-beta searches with.

use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::tree::Guide;
use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::simd::vectorized;
use tilewright_engine::{Game, TwoPlayer};

use crate::evaluation::Evaluation;
use crate::features::POINTS_PER_LOGIT;
use crate::growth::grown;
use crate::{Duo, Move, Position, TwoSided, mirror};

pub(crate) const SCORE_PER_POINT: i32 = (SCORE_PER_LOGIT / POINTS_PER_LOGIT) as i32;

#[derive(Clone, Debug)]
pub(crate) struct AlphaBetaEvaluator<V: TwoSided> {
    evaluation: Evaluation<V>,
    /// The root's key and the only moves to consider there, against an opponent who copies.
    /// The searcher sees that moves are missing, and claims no proof.
    escapes: Option<(u64, Vec<Move<V>>)>,
}

impl<V: TwoSided> AlphaBetaEvaluator<V> {
    pub(crate) fn new(evaluation: Evaluation<V>) -> Self {
        Self { evaluation, escapes: None }
    }
}

impl<V: TwoSided> Evaluator<Position<V>> for AlphaBetaEvaluator<V> {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &Position<V>) -> Score {
        Score::from_value((SCORE_PER_LOGIT * self.evaluation.lead(position, 0)) as i32)
    }

    fn score(&mut self, position: &Position<V>) -> Score {
        if position.is_over() {
            Score::from_value(SCORE_PER_POINT * position.lead(position.side_to_move()))
        } else {
            self.evaluate(position)
        }
    }

    fn score_children(&mut self, position: &Position<V>, children: &mut Children<Move<V>>) {
        if let Some((_, escapes)) = self.escapes.as_ref().filter(|(key, _)| *key == position.key())
        {
            let mut all = Children::default();
            self.evaluation.rank(position, &mut all);
            children.count_visited(0);
            for (mv, score) in all.iter().filter(|(mv, _)| escapes.binary_search(mv).is_ok()) {
                children.push(mv, score);
            }
        } else if position.pieces_left(position.to_move()).len() == 1
            && position.plies_left() == Some(1)
        {
            position.for_each_move(|mv| {
                children.push(mv, self.score(&position.after(mv)).for_parent());
            });
        } else {
            self.evaluation.rank(position, children);
        }
    }

    fn reset(&mut self, root: &Position<V>) {
        self.escapes = mirror::escapes(root).map(|moves| (root.key(), moves));
    }

    fn time_share(&mut self, position: &Position<V>) -> f64 {
        self.evaluation.time_share(position)
    }
}

/// The evaluation of the player `plain`: the lead, and the cells within three steps of corners.
pub(crate) fn plain(position: &Position<Duo>) -> i32 {
    vectorized(
        #[inline(always)]
        || {
            let mut score = SCORE_PER_POINT * position.lead(position.side_to_move());
            for (colour, weight) in position.to_move().round().zip([25, -25]) {
                let frontier = position.frontier(colour);
                let two = grown(grown(frontier.corners, frontier.free), frontier.free);
                score += weight * grown(two, frontier.free).count() as i32;
            }
            score
        },
    )
}
