//! Searching one position.

use std::sync::atomic::Ordering::Relaxed;

use tilewright_core::TwoPlayer;

use super::state::{SHARING_DEPTH, Worker};
use crate::alphabeta::node::{MAX_PLY, Node, Window};
use crate::alphabeta::selectivity::{PLY, Reductions};
use crate::alphabeta::table::{Bound, Entry};
use crate::alphabeta::thread_data::{StackEntry, ThreadData};
use crate::control::Interrupted;
use crate::{Evaluator, Score, Selectivity};

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// The score of a root move for the side that plays it, with `depth` left after the move.
    pub(crate) fn search_root_move(
        &mut self,
        root: &G,
        mv: G::Move,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        let child = root.after(mv);
        self.data.history.play(0, mv);
        self.data.evaluator.enter(root, mv, &child);
        let score = self.search(&child, 1, depth, window.flipped());
        self.data.evaluator.leave();
        Ok(-score?)
    }

    /// The line after the root move that was just searched in an open window.
    pub(crate) fn continuation(&self) -> &[G::Move] {
        &self.data.stack[1].line
    }

    #[inline]
    pub(super) fn search(
        &mut self,
        position: &G,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        if E::UNEVEN_COST || self.counter.is_due() {
            self.counter.poll(self.shared.control)?;
            if self.aborted.load(Relaxed) {
                return Err(Interrupted);
            }
        }
        self.counter.count(1);
        if window.is_open() {
            self.data.stack[ply].line.clear();
        }
        let extends = |rules: &Selectivity| rules.extends(depth, || position.count_moves());
        if ply == MAX_PLY || (depth <= 0 && !self.shared.selectivity.is_some_and(extends)) {
            let score = match self.shared.selectivity {
                // A final score may be a margin, which must stay exact.
                Some(_) if position.plies_left() == Some(0) => self.data.cached_score(position),
                Some(rules) => rules.coarsened(self.data.cached_score(position)),
                None => self.data.evaluator.score(position),
            };
            self.estimates += u64::from(!score.is_decisive() && position.plies_left() != Some(0));
            return Ok(score.delayed(ply as i16));
        }
        if E::EXACT_CHILDREN && depth <= PLY && self.shared.selectivity.is_none() {
            let score = self.search_frontier(position, ply, window);
            let is_last_move = position.plies_left().is_some_and(|plies| plies <= 1);
            self.estimates += u64::from(!score.is_decisive() && !is_last_move);
            return Ok(score);
        }
        self.search_interior(position, ply, depth, window)
    }

    /// The last ply of a full-width search. Most nodes are here, and it costs less to search them
    /// than to look them up.
    #[inline]
    fn search_frontier(&mut self, position: &G, ply: usize, window: Window) -> Score {
        let ThreadData { evaluator, history, stack, .. } = &mut *self.data;
        for refutation in history.refutations(ply) {
            let Some(mv) = refutation.filter(|&mv| position.is_legal(mv)) else { continue };
            let child = position.after(mv);
            self.counter.count(1);
            evaluator.enter(position, mv, &child);
            let score = -evaluator.score(&child).delayed(ply as i16 + 1);
            evaluator.leave();
            if score >= window.beta {
                history.note_refutation(ply, mv);
                return score;
            }
        }

        let StackEntry { children, line, .. } = &mut stack[ply];
        children.clear();
        evaluator.score_children(position, children);
        self.counter.count(children.nodes());
        let Some(best) = children.best_score() else {
            return evaluator.score(position).delayed(ply as i16);
        };
        let score = best.delayed(ply as i16);
        if score > window.alpha
            && let Some(mv) = children.scoring(best)
        {
            history.note_refutation(ply, mv);
            line.clear();
            line.push(mv);
        }
        score
    }

    fn search_interior(
        &mut self,
        position: &G,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        // Step 1: a result that cannot come sooner than one already found does not matter.
        let soonest = Score::win_in(ply as u8);
        if window.alpha >= soonest || window.beta <= -soonest {
            return Ok(if window.alpha >= soonest { soonest } else { -soonest });
        }

        // Step 2: the table.
        let entry = self.shared.table.probe(position.key());
        if let Some(entry) = entry {
            let score = entry.score.delayed(ply as i16);
            if window.is_answered(entry, score, depth) {
                self.estimates += u64::from(!entry.proven);
                return Ok(score);
            }
        }
        let moves = self.shared.selectivity.map(|rules| (rules, position.count_moves()));
        if moves.is_none_or(|(_, count)| count == 0) && position.outcome().is_some() {
            return Ok(self.data.evaluator.score(position).delayed(ply as i16));
        }

        // Step 3: futility, and what the moves here will cost.
        let mut reductions = Reductions::FULL_WIDTH;
        if let Some((selectivity, moves)) = moves {
            if window.is_open() {
                reductions = selectivity.principal_reductions(moves);
            } else {
                reductions = selectivity.reductions(moves);
                if moves > selectivity.tight_moves as usize && !window.beta.is_decisive() {
                    let evaluation = self.data.cached_score(position);
                    if evaluation >= selectivity.futility_bound(window.beta, depth) {
                        self.estimates += 1;
                        return Ok(evaluation.delayed(ply as i16));
                    }
                }
            }
        }

        // Step 4: the moves.
        let estimates_before = self.estimates;
        let mut node = Node::new(position, ply, depth, window, reductions);
        let busy = self.shared.busy.filter(|_| depth >= SHARING_DEPTH - PLY);
        let _claim = busy.map(|busy| busy.claim(position.key()));
        self.search_early_moves(&mut node, entry.and_then(|entry| entry.best_move))?;
        if !node.is_cut_off() {
            let mut children = std::mem::take(&mut self.data.stack[ply].children);
            children.clear();
            let searched = if self.score_answered_children(&node, &mut children) {
                self.search_unrefuted(&mut node, &children)
            } else {
                self.search_children(&mut node, &mut children)
            };
            self.data.stack[ply].children = children;
            self.data.stack[ply].failed_low = !node.is_cut_off();
            searched?;
        }

        // Step 5: remember the result.
        let (score, bound) = (node.best_score, window.bound(node.best_score));
        let proven = self.estimates == estimates_before
            || (score.is_win() && bound != Bound::Upper)
            || (score.is_loss() && bound != Bound::Lower);
        if proven {
            self.estimates = estimates_before;
        }
        let best_move = node.best_move.map(G::move_index);
        let entry = Entry { best_move, score: score.delayed(-(ply as i16)), depth, bound, proven };
        self.shared.table.store(position.key(), entry);
        Ok(score)
    }
}
