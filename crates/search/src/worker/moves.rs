//! Going through one node's moves.

use smallvec::SmallVec;
use tilewright_core::TwoPlayer;

use super::{Memory, SHARING_DEPTH, Worker};
use crate::control::Interrupted;
use crate::node::{Node, Window};
use crate::selectivity::PLY;
use crate::table::Bound;
use crate::{Children, Evaluator, Score};

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// Tries the table's move, and near the horizon the killers. A cutoff here saves scoring all
    /// the children.
    #[inline]
    pub(super) fn search_early_moves(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        table_move: Option<u16>,
    ) -> Result<(), Interrupted> {
        let killer_depth = self.shared.selectivity.map_or(2 * PLY, |rules| rules.killer_depth);
        let near_horizon = node.depth <= killer_depth && !node.window.is_open();
        let [a, b, c] =
            if near_horizon { self.memory.hints.refutations(node.ply) } else { [None; 3] };
        for candidate in [table_move.and_then(G::move_at), a, b, c] {
            let Some(mv) = candidate else { continue };
            if !node.early_moves.contains(&mv) && node.position.is_legal(mv) {
                node.early_moves.push(mv);
                self.search_move(node, mv, &node.position.after(mv), 0)?;
                if node.is_cut_off() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Two plies from a full-width horizon, where every move is likely to fail, asks for each
    /// move's score after a reply that has refuted others. Says whether it got them.
    #[inline]
    pub(super) fn score_answered_children(
        &mut self,
        node: &Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
    ) -> bool {
        let Memory { evaluator, hints, plies, .. } = &mut *self.memory;
        let is_likely = self.shared.selectivity.is_none()
            && node.depth == 2 * PLY
            && plies[node.ply].failed_low
            && !node.window.is_open()
            && node.window.alpha.value() < Score::MAX_ESTIMATE;
        is_likely
            && hints.killers(node.ply + 1).into_iter().flatten().any(|reply| {
                evaluator.score_answered_children(node.position, reply, children);
                children.len() > 0
            })
    }

    /// Searches the moves whose scores, which are upper bounds, leave them a chance.
    pub(super) fn search_unrefuted(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &Children<G::Move>,
    ) -> Result<(), Interrupted> {
        self.meter.count(children.nodes());
        for (mv, bound) in children.iter() {
            let bound = bound.delayed(node.ply as i16);
            if bound <= node.window.alpha {
                self.guesses += 1;
                node.best_score = node.best_score.max(bound);
            } else if !node.early_moves.contains(&mv) {
                self.search_move(node, mv, &node.position.after(mv), 0)?;
                if node.is_cut_off() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Scores all the children in one batch, and searches them best first.
    pub(super) fn search_children(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
    ) -> Result<(), Interrupted> {
        self.memory.evaluator.score_children(node.position, children);
        self.meter.count(children.nodes());

        let last_move = node.position.plies_left() == Some(1);
        let scores_are_final =
            last_move || (E::EXACT_CHILDREN && node.depth - node.tariff.full <= self.horizon);
        // In a selective search, history measures as no gain.
        if self.shared.selectivity.is_none() && !scores_are_final {
            children.adjust(|mv| self.memory.hints.bonus(node.ply, mv));
        }

        let busy = self.shared.busy.filter(|_| node.depth >= SHARING_DEPTH);
        let mut postponed = SmallVec::<[(G::Move, i32); 8]>::new();
        let mut best_estimate = None;
        // Where subtrees are tiny, a node that its best moves do not cut off is not worth sorting.
        let tiny_subtrees = self.shared.selectivity.is_none() && node.depth <= 2 * PLY;
        let sorted = if tiny_subtrees && !node.window.is_open() { 6 } else { usize::MAX };
        let mut rank = 0;
        while let Some((mv, estimate)) =
            if rank < sorted { children.take_best() } else { children.take_next() }
        {
            let gap = best_estimate.get_or_insert(estimate).value() - estimate.value();
            if scores_are_final || estimate.is_decisive() {
                // The batch has the true score of this move; in order, none that is left is better.
                self.guesses += u64::from(!last_move && !estimate.is_decisive());
                self.memory.plies[node.ply + 1].line.clear();
                self.record(node, mv, estimate.delayed(node.ply as i16));
                if rank < sorted {
                    break;
                }
                continue;
            }
            let reduction = node.tariff.reduction(rank, gap);
            rank += 1;
            if node.tariff.skips(node.depth, reduction) && !node.best_score.is_loss() {
                self.guesses += 1;
                break;
            }
            if node.early_moves.contains(&mv) {
                continue;
            }
            let child = node.position.after(mv);
            if node.moves_searched > 0 && busy.is_some_and(|busy| busy.has(child.key())) {
                postponed.push((mv, reduction));
                continue;
            }
            self.search_move(node, mv, &child, reduction)?;
            if node.is_cut_off() {
                break;
            }
        }
        for (mv, reduction) in postponed {
            if !node.is_cut_off() {
                self.search_move(node, mv, &node.position.after(mv), reduction)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn search_move(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        mv: G::Move,
        child: &G,
        reduction: i32,
    ) -> Result<(), Interrupted> {
        self.memory.hints.play(node.ply, mv);
        self.memory.evaluator.enter(node.position, mv, child);
        let score = self.search_child(node, child, reduction);
        self.memory.evaluator.leave();
        self.record(node, mv, score?);
        Ok(())
    }

    /// After the first move, a move is expected to fail low. It gets more effort each time that
    /// it does not: reduced, then at full depth, then in the whole window.
    #[inline]
    fn search_child(
        &mut self,
        node: &Node<'_, G, G::Move>,
        child: &G,
        reduction: i32,
    ) -> Result<Score, Interrupted> {
        let (ply, depth, window) = (node.ply + 1, node.depth - node.tariff.full, node.window);
        if node.moves_searched > 0 {
            let scout = Window::null(window.alpha).flipped();
            if reduction > 0 && depth > self.horizon {
                let score = -self.search(child, ply, depth - reduction, scout)?;
                if score <= window.alpha {
                    return Ok(score);
                }
            }
            if window.is_open() && depth > self.horizon {
                let score = -self.search(child, ply, depth, scout)?;
                if window.bound(score) != Bound::Exact {
                    return Ok(score);
                }
            }
        }
        self.memory.plies[ply].line.clear();
        Ok(-self.search(child, ply, depth, window.flipped())?)
    }

    #[inline]
    fn record(&mut self, node: &mut Node<'_, G, G::Move>, mv: G::Move, score: Score) {
        node.moves_searched += 1;
        node.best_score = node.best_score.max(score);
        if score <= node.window.alpha {
            if node.moves_searched < 4 {
                self.memory.hints.punish(node.ply, mv);
            }
            return;
        }
        node.best_move = Some(mv);
        if score < node.window.beta {
            node.window.alpha = score;
            if let [this, next, ..] = &mut self.memory.plies[node.ply..] {
                this.line.clear();
                this.line.push(mv);
                this.line.extend_from_slice(&next.line);
            }
        } else {
            self.memory.hints.note_refutation(node.ply, mv);
            self.memory.hints.reward(node.ply, mv);
        }
    }
}
