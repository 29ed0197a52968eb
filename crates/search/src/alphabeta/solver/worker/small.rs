//! The last few plies, with no table, no other threads and, at the very end, no sorting.
//!
//! A subtree is only expected to be small. If it is not, its search is dropped after a few hundred
//! nodes, and begun again in the usual way.

use tilewright_core::TwoPlayer;

use super::{MAX_PLY, Node, Worker, answer, bounds, final_score, step};
use crate::{Evaluator, Score};

/// The most nodes that one search may take, and so the most plies.
const BUDGET: usize = 500;

/// A subtree of fewer nodes is not worth the priorities of its moves.
const LEAST_SORTED: u32 = 16;

/// A position with more moves is not small.
const WIDTH: usize = 16;

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// The node's score, if its subtree is expected to be small and turns out so.
    #[inline(always)]
    pub(super) fn search_if_small(&mut self, node: &Node<'_, G>) -> Option<Score> {
        let (&Node { position, ply, beta, .. }, forecast) = (node, &self.data.forecast);
        let may_repeat_or_overrun = G::REPETITION_DRAWS || ply + BUDGET + 2 > MAX_PLY;
        let needs_evaluators_order = !self.shared.has_fixed_order && self.is_worth_sorting(ply);
        if may_repeat_or_overrun || needs_evaluators_order || !forecast.is_small(ply + 1) {
            return None;
        }
        self.small_until = self.nodes + BUDGET as u64;
        let score = self.search_small(position, ply, beta);
        (self.nodes <= self.small_until).then_some(score)
    }

    #[inline(always)]
    fn is_worth_sorting(&self, ply: usize) -> bool {
        self.data.forecast.size(ply) >= LEAST_SORTED
    }

    #[inline(always)]
    fn search_small(&mut self, position: &G, ply: usize, beta: Score) -> Score {
        if self.is_worth_sorting(ply) {
            self.search_sorted(position, ply, beta)
        } else {
            self.search_unsorted(position, ply, beta)
        }
    }

    /// Searches each move as the game gives it. Having none shows that the game is over, which
    /// spares asking for the outcome.
    #[inline(never)]
    fn search_unsorted(&mut self, position: &G, ply: usize, beta: Score) -> Score {
        let (mut best, mut has_moves, mut is_done) = (-Score::INFINITE, false, false);
        position.for_each_move(
            #[inline(always)]
            |mv| {
                if !std::mem::replace(&mut has_moves, true)
                    && let Some(score) = self.shortcut(position, ply, beta)
                {
                    (best, is_done) = (score, true);
                }
                if !is_done && !position.can_skip(mv) {
                    best = best.max(self.search_small_child(position, mv, ply, beta));
                    is_done = best >= beta;
                }
            },
        );
        if has_moves { best } else { final_score(position, ply) }
    }

    #[inline(never)]
    fn search_sorted(&mut self, position: &G, ply: usize, beta: Score) -> Score {
        let (mut moves, mut count) = ([None; WIDTH], 0);
        position.for_each_move(
            #[inline(always)]
            |mv| {
                moves[count % WIDTH] = Some(mv);
                count += usize::from(!position.can_skip(mv));
            },
        );
        if count == 0 {
            return final_score(position, ply);
        }
        if count >= WIDTH {
            self.small_until = 0;
        }
        if let Some(score) = self.shortcut(position, ply, beta) {
            return score;
        }
        // A rank is a priority above a place, so the next move is found without a branch.
        let ranks = &mut [0; WIDTH][..count];
        for (place, (rank, mv)) in ranks.iter_mut().zip(moves).enumerate() {
            let priority = mv.filter(|_| count > 1).and_then(|mv| position.move_priority(mv));
            *rank = i32::from(priority.unwrap_or_default()) << 8 | i32::from(!(place as u8));
        }
        let mut best = -Score::INFINITE;
        for _ in 0..count {
            let place = usize::from(!(ranks.iter().copied().fold(i32::MIN, i32::max) as u8));
            ranks[place] = i32::MIN;
            let Some(mv) = moves[place] else { break };
            best = best.max(self.search_small_child(position, mv, ply, beta));
            if best >= beta {
                break;
            }
        }
        best
    }

    /// A bound that answers `beta`. Once the budget is spent, any score will do.
    #[inline(always)]
    fn shortcut(&mut self, position: &G, ply: usize, beta: Score) -> Option<Score> {
        if self.nodes > self.small_until {
            return Some(beta);
        }
        // Unlike the shared flag, this is a constant once the game's code is inlined.
        let has_margin = position.margin().is_some();
        let ply = if has_margin { 0 } else { ply };
        answer(bounds(position, has_margin, self.shared.repeated), ply, beta)
            .or_else(|| self.ask_proven_bounds(position, ply, beta))
    }

    #[inline(always)]
    fn search_small_child(&mut self, position: &G, mv: G::Move, ply: usize, beta: Score) -> Score {
        let child = position.after(mv);
        let (passes, beta) = step(position, &child, beta);
        self.nodes += 1;
        self.counter.note_position();
        self.data.evaluator.enter(position, mv, &child);
        let score = self.ask_margin_bound(&child, beta).unwrap_or_else(|| {
            let before = self.work();
            let score = self.search_small(&child, ply + 1, beta);
            if self.work() > before {
                self.data.forecast.note_subtree(ply + 1, self.work() - before);
            }
            score
        });
        self.data.evaluator.leave();
        score.negated_if(passes)
    }
}
