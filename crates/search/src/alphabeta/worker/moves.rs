//! Going through one node's moves.

use std::ops::Range;

use smallvec::SmallVec;
use tilewright_core::TwoPlayer;

use super::nodes::is_last_move;
use super::state::Worker;
use crate::alphabeta::busy::BusyNodes;
use crate::alphabeta::lasting_history::Slot;
use crate::alphabeta::node::{Node, Window};
use crate::alphabeta::selectivity::PLY;
use crate::alphabeta::table::Bound;
use crate::alphabeta::thread_data::ThreadData;
use crate::control::Interrupted;
use crate::score::turn_passes;
use crate::{Children, Evaluator, Score, Selectivity};

/// Moves that other threads were in, each with its reduction and its child's key.
type Deferred<M> = SmallVec<[(M, i32, u64); 4]>;

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    /// Searches a node's moves until one cuts off.
    #[inline]
    pub(super) fn search_moves(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        table_move: Option<u16>,
    ) -> Result<(), Interrupted> {
        if self.history_weight > 0 {
            self.data.lasting.begin_node(node.ply);
        }
        self.search_early_moves(node, table_move)?;
        if node.is_cut_off() {
            return Ok(());
        }
        if self.shared.has_fixed_order {
            let ThreadData { moves, lasting, .. } = &mut *self.data;
            let merit = |mv| match self.history_weight {
                0 => 0,
                _ => lasting.merit(node.ply, Slot::of(node.position, mv)),
            };
            let moves = moves.push_moves(node.position, self.shared.trusts_game, merit);
            let searched = self.search_in_fixed_order(node, &moves);
            self.data.moves.truncate(moves.start);
            return searched;
        }
        let mut children = std::mem::take(&mut self.data.stack[node.ply].children);
        children.clear();
        let searched = if self.score_answered_children(node, &mut children) {
            self.search_unrefuted(node, &children)
        } else {
            self.search_children(node, &mut children)
        };
        self.data.stack[node.ply].children = children;
        self.data.stack[node.ply].failed_low = !node.is_cut_off();
        searched
    }

    /// Searches the moves in the game's own order, for which no child is evaluated.
    fn search_in_fixed_order(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        moves: &Range<usize>,
    ) -> Result<(), Interrupted> {
        let mut deferred = Deferred::new();
        for rank in 0..moves.len() {
            let reduction = node.reductions.reduction(rank, 0);
            if node.reductions.skips(node.depth, reduction) && !node.best_score.is_loss() {
                self.estimates += 1;
                break;
            }
            let mv = self.data.moves.pick(moves, rank);
            let reduction = reduction - self.weighed(self.data.moves.merit(moves, rank));
            self.search_or_defer(node, mv, &node.position.after(mv), reduction, &mut deferred)?;
            if node.is_cut_off() {
                break;
            }
        }
        self.search_deferred(node, &deferred)
    }

    /// What a move's merit in the lasting history is worth, in depth or in its score for the order.
    #[inline]
    fn weighed(&self, merit: i32) -> i32 {
        merit * self.history_weight / 8192
    }

    /// Tries the table's move, and near the horizon the killers. A cutoff here saves scoring all
    /// the children.
    #[inline]
    fn search_early_moves(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        table_move: Option<u16>,
    ) -> Result<(), Interrupted> {
        let killer_depth = self.shared.selectivity.map_or(2 * PLY, |rules| rules.killer_depth);
        let near_horizon =
            node.depth <= killer_depth && !node.window.is_open() && !self.shared.has_fixed_order;
        let [a, b, c] =
            if near_horizon { self.data.history.refutations(node.ply) } else { [None; 3] };
        for candidate in [table_move.and_then(G::move_at), a, b, c] {
            let Some(mv) = candidate else { continue };
            if !node.early_moves.contains(&mv)
                && node.position.is_legal(mv)
                && !self.can_skip(node.position, mv)
            {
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
    fn score_answered_children(
        &mut self,
        node: &Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
    ) -> bool {
        let ThreadData { evaluator, history, stack, .. } = &mut *self.data;
        let is_likely = E::QUIESCENCE_PLIES == 0
            && G::NOISY_PLIES == 0
            && !G::REPETITION_DRAWS
            && !G::MAY_MOVE_TWICE
            && self.shared.selectivity.is_none()
            && node.depth == 2 * PLY
            && stack[node.ply].failed_low
            && !node.window.is_open()
            && node.window.alpha.value() < Score::MAX_ESTIMATE;
        is_likely
            && history.killers(node.ply + 1).into_iter().flatten().any(|reply| {
                evaluator.score_answered_children(node.position, reply, children);
                children.len() > 0
            })
    }

    /// Searches the moves whose scores, which are upper bounds, leave them a chance.
    fn search_unrefuted(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &Children<G::Move>,
    ) -> Result<(), Interrupted> {
        self.counter.count(children.nodes());
        for (mv, bound) in children.iter() {
            let bound = bound.delayed(node.ply as i16);
            if bound <= node.window.alpha {
                self.estimates += 1;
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
    fn search_children(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
    ) -> Result<(), Interrupted> {
        self.data.evaluator.score_children(node.position, children);
        self.counter.count(children.nodes());

        let last_move = is_last_move(node.position);
        let are_leaves = Self::CHILDREN_ARE_LEAVES
            && node.depth - node.reductions.full <= self.horizon
            && !self.shared.calibration.is_swinging();
        if last_move || are_leaves {
            if let Some((mv, score)) = children.take_best() {
                self.estimates += u64::from(!last_move && !score.is_decisive());
                let score = self.with_tempo(node.position, mv, score);
                self.record_unsearched(node, mv, score);
            }
            return Ok(());
        }

        children.skip(|mv| self.can_skip(node.position, mv));
        let mut deferred = Deferred::new();
        match self.shared.selectivity {
            Some(rules) => {
                self.order_selectively(node, rules, children);
                self.search_selectively(node, children, &mut deferred)?;
            }
            None => self.search_full_width(node, children, &mut deferred)?,
        }
        self.search_deferred(node, &deferred)
    }

    /// A move's score from a batch, with the tempo of the position that it leads to.
    #[inline]
    fn with_tempo(&self, position: &G, mv: G::Move, score: Score) -> Score {
        if self.shared.selectivity.is_none_or(|rules| rules.calibration_percent == 0) {
            return score;
        }
        let child = position.after(mv);
        let tempo = self.shared.calibration.tempo(child.side_to_move());
        match child.outcome() {
            Some(_) => score,
            None => score.adjusted(if turn_passes(position, &child) { -tempo } else { tempo }),
        }
    }

    /// Brings the scores to the margins' units, and adds what the histories say.
    #[inline]
    fn order_selectively(
        &self,
        node: &Node<'_, G, G::Move>,
        rules: &Selectivity,
        children: &mut Children<G::Move>,
    ) {
        let ThreadData { history, lasting, .. } = &*self.data;
        // Scores that only order moves have a scale of their own.
        if E::EXACT_CHILDREN && rules.calibration_percent > 0 {
            children.rescale(|gap| self.shared.calibration.in_margin_units(gap));
        }
        if rules.gain_percent > 0 {
            children.adjust(|mv| history.gain(node.ply, mv) * rules.gain_percent / 100);
        }
        if self.history_weight > 0 {
            let merit = |mv| lasting.merit(node.ply, Slot::of(node.position, mv));
            children.adjust(|mv| self.weighed(merit(mv).into()));
        }
    }

    /// Searches every move, in the order of its score and its history.
    #[inline]
    fn search_full_width(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
        deferred: &mut Deferred<G::Move>,
    ) -> Result<(), Interrupted> {
        children.adjust(|mv| self.data.history.bonus(node.ply, mv));
        // Where subtrees are tiny, a node that its best moves do not cut off is not worth sorting.
        let sorted = if node.depth <= 2 * PLY && !node.window.is_open() { 6 } else { usize::MAX };
        let mut rank = 0;
        while !node.is_cut_off()
            && let Some((mv, estimate)) =
                if rank < sorted { children.take_best() } else { children.take_next() }
        {
            // Any other win or loss may come sooner than the evaluator says.
            if self.is_settled(estimate, 1) {
                self.record_unsearched(node, mv, estimate);
                // In order, none that is left is better.
                if rank < sorted {
                    break;
                }
            } else {
                rank += 1;
                self.search_or_defer(node, mv, &node.position.after(mv), 0, deferred)?;
            }
        }
        Ok(())
    }

    /// Searches each move less deeply than the one before, and skips the rest.
    #[inline]
    fn search_selectively(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
        deferred: &mut Deferred<G::Move>,
    ) -> Result<(), Interrupted> {
        let (mut rank, mut best_estimate, mut next) = (0, None, None);
        while !node.is_cut_off()
            && let Some((mv, estimate, child)) = next.take().or_else(|| self.pick(node, children))
        {
            if estimate.is_decisive() {
                self.record_unsearched(node, mv, estimate);
                break;
            }
            let gap = best_estimate.get_or_insert(estimate).value() - estimate.value();
            let reduction = node.reductions.reduction(rank, gap);
            rank += 1;
            if node.reductions.skips(node.depth, reduction) && !node.best_score.is_loss() {
                self.estimates += 1;
                break;
            }
            // Once a move has failed, most of the others will be needed too.
            if node.moves_searched > 0 {
                next = self.pick(node, children);
            }
            self.search_or_defer(node, mv, &child, reduction, deferred)?;
        }
        Ok(())
    }

    /// Takes the best move left and plays it, and starts to fetch what is remembered of the result.
    #[inline]
    fn pick(
        &self,
        node: &Node<'_, G, G::Move>,
        children: &mut Children<G::Move>,
    ) -> Option<(G::Move, Score, G)> {
        let (mv, estimate) = children.take_best()?;
        let child = node.position.after(mv);
        self.data.cache.prefetch(child.key());
        if node.depth > PLY {
            self.shared.table.prefetch(child.key());
        }
        Some((mv, estimate, child))
    }

    /// Searches a move, unless that has been done or another thread is doing it.
    #[inline]
    fn search_or_defer(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        mv: G::Move,
        child: &G,
        reduction: i32,
        deferred: &mut Deferred<G::Move>,
    ) -> Result<(), Interrupted> {
        if node.early_moves.contains(&mv) {
            return Ok(());
        }
        let is_shared = node.depth >= self.sharing_depth && node.moves_searched > 0;
        if let Some(busy) = self.shared.busy.filter(|_| is_shared) {
            if node.ply == 1 && node.moves_searched >= self.patience {
                self.patience = 0;
                return Err(Interrupted);
            }
            self.catch_up(node, busy, deferred)?;
            if node.is_cut_off() {
                return Ok(());
            }
            if busy.has(child.key()) {
                deferred.push((mv, reduction, child.key()));
                return Ok(());
            }
        }
        self.search_move(node, mv, child, reduction)
    }

    /// Takes the deferred moves that other threads have left. Their scores are in the table by now,
    /// and may cut off or narrow the window.
    #[inline]
    fn catch_up(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        busy: &BusyNodes,
        deferred: &mut Deferred<G::Move>,
    ) -> Result<(), Interrupted> {
        while !node.is_cut_off()
            && let Some(place) = deferred.iter().position(|&(.., key)| !busy.has(key))
        {
            let (mv, reduction, _) = deferred.remove(place);
            self.search_move(node, mv, &node.position.after(mv), reduction)?;
        }
        Ok(())
    }

    #[inline]
    fn search_deferred(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        deferred: &Deferred<G::Move>,
    ) -> Result<(), Interrupted> {
        for &(mv, reduction, _) in deferred {
            if !node.is_cut_off() {
                self.search_move(node, mv, &node.position.after(mv), reduction)?;
            }
        }
        Ok(())
    }

    /// Takes a move's score from the batch.
    #[inline]
    fn record_unsearched(&mut self, node: &mut Node<'_, G, G::Move>, mv: G::Move, score: Score) {
        self.data.stack[node.ply + 1].line.clear();
        self.record(node, mv, score.delayed(node.ply as i16));
    }

    #[inline]
    fn search_move(
        &mut self,
        node: &mut Node<'_, G, G::Move>,
        mv: G::Move,
        child: &G,
        reduction: i32,
    ) -> Result<(), Interrupted> {
        self.enter(node.ply, node.position, mv, child);
        let score = self.search_child(node, child, reduction);
        self.data.evaluator.leave();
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
        let (ply, mut depth, window) =
            (node.ply + 1, node.depth - node.reductions.full, node.window);
        let parent = node.position;
        if node.moves_searched > 0 {
            let scout = Window::null(window.alpha);
            if reduction > 0 && depth > self.horizon {
                let score = self.search_after(parent, child, ply, depth - reduction, scout)?;
                if score <= window.alpha {
                    return Ok(score);
                }
                if let Some(rules) = self.shared.selectivity.filter(|_| !window.is_open()) {
                    depth += rules.surprise_extension(node.reductions, reduction);
                }
            }
            if window.is_open() && depth > self.horizon {
                let score = self.search_after(parent, child, ply, depth, scout)?;
                if window.bound(score) != Bound::Exact {
                    return Ok(score);
                }
            }
        }
        self.data.stack[ply].line.clear();
        self.search_after(parent, child, ply, depth, window)
    }

    #[inline]
    fn record(&mut self, node: &mut Node<'_, G, G::Move>, mv: G::Move, score: Score) {
        node.moves_searched += 1;
        if let Some(evaluation) = node.evaluation {
            let change =
                self.shared.calibration.in_margin_units(score.value() - evaluation.value());
            self.data.history.note_change(node.ply, mv, change);
        }
        node.best_score = node.best_score.max(score);
        if score <= node.window.alpha {
            if self.history_weight > 0 {
                self.data.lasting.note_failure(node.ply, Slot::of(node.position, mv));
            }
            if node.moves_searched < 4 {
                self.data.history.penalise(node.ply, mv);
            }
            return;
        }
        node.best_move = Some(mv);
        if score < node.window.beta {
            node.window.alpha = score;
            if let [this, next, ..] = &mut self.data.stack[node.ply..] {
                this.line.clear();
                this.line.push(mv);
                this.line.extend_from_slice(&next.line);
            }
        } else {
            self.data.history.note_refutation(node.ply, mv);
            self.data.history.reward(node.ply, mv);
            if self.history_weight > 0 {
                self.data.lasting.note_cutoff(node.ply, Slot::of(node.position, mv), node.depth);
            }
        }
    }
}
