//! Following noisy moves past the horizon.

use std::ops::Range;

use tilewright_core::TwoPlayer;

use super::state::Worker;
use crate::alphabeta::node::{MAX_PLY, Window};
use crate::control::Interrupted;
use crate::score::turn_passes;
use crate::{Evaluator, Score};

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// The best of the evaluation and the noisy moves, or under a threat the best of all moves.
    pub(super) fn quiesce(
        &mut self,
        position: &G,
        ply: usize,
        plies_left: u8,
        window: Window,
    ) -> Result<Score, Interrupted> {
        if plies_left == 0 || ply == MAX_PLY {
            return Ok(self.evaluate_leaf(position, ply));
        }
        let mut best = -Score::INFINITE;
        let moves = if position.is_threatened() && position.outcome().is_none() {
            self.data.moves.push_moves(position, false, |_| 0)
        } else {
            best = self.evaluate_leaf(position, ply);
            if best >= window.beta || best.is_decisive() {
                return Ok(best);
            }
            self.data.moves.push_noisy_moves(position)
        };
        let score = self.search_noisy(position, ply, plies_left, window, best, &moves);
        self.data.moves.truncate(moves.start);
        score
    }

    /// The best of `best` and the scores of `moves`.
    #[inline]
    fn search_noisy(
        &mut self,
        position: &G,
        ply: usize,
        plies_left: u8,
        mut window: Window,
        mut best: Score,
        moves: &Range<usize>,
    ) -> Result<Score, Interrupted> {
        for rank in 0..moves.len() {
            window.alpha = window.alpha.max(best);
            let mv = self.data.moves.pick(moves, rank);
            let child = position.after(mv);
            let passes = turn_passes(position, &child);
            self.enter(ply, position, mv, &child);
            let score = self.arrive(&child, ply + 1).and_then(|known| match known {
                Some(score) => Ok(score),
                None => self.quiesce(&child, ply + 1, plies_left - 1, window.flipped_if(passes)),
            });
            self.data.evaluator.leave();
            best = best.max(score?.negated_if(passes));
            if best >= window.beta {
                break;
            }
        }
        Ok(best)
    }
}
