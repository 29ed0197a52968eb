//! What a selective search decides about a node before it searches the moves.

use tilewright_core::TwoPlayer;

use super::state::Worker;
use crate::alphabeta::calibration::is_noisy;
use crate::alphabeta::lasting_history::Slot;
use crate::alphabeta::node::{Node, Window};
use crate::alphabeta::selectivity::PLY;
use crate::alphabeta::table::Bound;
use crate::control::Interrupted;
use crate::{Evaluator, Score, Selectivity};

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// Sets a selective node's depth and reductions. It gives an estimate instead, if the node is
    /// so likely to reach beta that its moves need no search.
    #[inline]
    pub(super) fn select(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        rules: &Selectivity,
        moves: usize,
        window: Window,
    ) -> Result<Option<Score>, Interrupted> {
        let (position, ply, depth) = (node.position, node.ply, node.depth);
        let may_be_futile = moves > rules.tight_moves as usize;
        let is_compared = rules.gain_percent > 0 || rules.correction_percent > 0;
        node.evaluation = is_compared.then(|| self.evaluation(position, ply));
        let mut excess = 0;
        if !window.is_open()
            && (may_be_futile || rules.excess_cost > 0)
            && !window.beta.is_decisive()
            && !position.is_threatened()
            && (E::QUIESCENCE_PLIES == 0 || self.data.evaluator.is_quiet(position))
        {
            let evaluation = node.evaluation.unwrap_or_else(|| self.evaluation(position, ply));
            excess =
                self.shared.calibration.in_margin_units(evaluation.value() - window.beta.value());
            if may_be_futile && excess >= rules.futility(depth) {
                return Ok(Some(evaluation.delayed(ply as i16)));
            }
            if excess >= 0
                && let Some(score) = self.try_null_move(node, rules, window)?
            {
                return Ok(Some(score));
            }
            node.depth -= rules.excess_reduction(excess);
        }
        let reductions = if window.is_open() {
            rules.principal_reductions(moves)
        } else {
            rules.reductions(moves)
        };
        node.reductions = rules.steepened(rules.tapered(reductions, depth), -excess);
        Ok(None)
    }

    /// The score, if a shallow search reaches beta though the mover does nothing.
    #[inline]
    fn try_null_move(
        &mut self,
        node: &Node<'_, G, G::Move>,
        rules: &Selectivity,
        window: Window,
    ) -> Result<Option<Score>, Interrupted> {
        let (position, ply) = (node.position, node.ply);
        if node.depth <= PLY || self.null_move_ply == ply {
            return Ok(None);
        }
        let Some(child) = position.after_null_move() else { return Ok(None) };
        let depth = node.depth - node.depth / 4 - rules.null_cost;
        let before = (self.estimates, self.earliest_repeated, self.null_move_ply);
        self.null_move_ply = ply + 1;
        self.data.history.play_null_move(ply);
        self.data.lasting.play(ply, Slot::of_null_move(position));
        self.data.evaluator.change_turn(&child);
        let score = self.search_after(position, &child, ply + 1, depth, window);
        self.data.evaluator.change_turn(position);
        (self.estimates, self.earliest_repeated, self.null_move_ply) = before;
        // A win without a move proves nothing.
        let score = Some(score?).filter(|&score| score >= window.beta);
        Ok(score.map(|score| if score.is_win() { window.beta } else { score }))
    }

    /// The evaluation, with the tempo and the correction that the search has found for it.
    #[inline]
    pub(super) fn evaluation(&mut self, position: &G, ply: usize) -> Score {
        let score = self.data.cached_score(position);
        let calibration = &self.shared.calibration;
        let mut bonus = calibration.tempo(position.side_to_move());
        if self.correction_percent > 0 {
            bonus += calibration.in_evaluation_units(
                self.data.lasting.correction(ply) * self.correction_percent / 100,
            );
        }
        let may_be_over = E::SCORE_PER_POINT.is_some() || score == Score::DRAW;
        let stands = bonus == 0 || (may_be_over && position.outcome().is_some());
        if stands { score } else { score.adjusted(bonus) }
    }

    /// Tells the correction history if a node's score shows its evaluation to be off.
    #[inline]
    pub(super) fn correct(&mut self, node: &Node<'_, G, G::Move>, score: Score, bound: Bound) {
        let Some(evaluation) = node.evaluation.filter(|_| self.correction_percent > 0) else {
            return;
        };
        let unrevealing = if score > evaluation { Bound::Upper } else { Bound::Lower };
        if bound != unrevealing
            && !score.is_decisive()
            && !node.position.is_threatened()
            && !node.best_move.is_some_and(|mv| is_noisy(node.position, mv))
        {
            let error = self.shared.calibration.in_margin_units(score.value() - evaluation.value());
            self.data.lasting.note_error(node.ply, error, node.depth);
        }
    }
}
