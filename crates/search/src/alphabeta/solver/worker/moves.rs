//! A node's moves: their order, and how threads share them.

use tilewright_core::TwoPlayer;

use super::{Abort, Node, Worker, can_skip, child_beta, step};
use crate::{Children, Evaluator, Score};

/// A move whose child, of this key, the game knows no answer for.
#[derive(Clone, Copy)]
pub(super) struct Candidate<M> {
    key: u64,
    priority: i16,
    passes: bool,
    mv: M,
}

impl<G: TwoPlayer, E: Evaluator<G>> Worker<'_, G, E> {
    #[inline(never)]
    pub(super) fn search_moves(&mut self, node: &mut Node<'_, G>) -> Result<(), Abort> {
        if self.shared.has_fixed_order {
            let start = self.data.candidates.len();
            self.push_candidates(node);
            self.sort_candidates(node, start);
            let searched = self.search_in_fixed_order(node, start);
            self.data.candidates.truncate(start);
            searched?;
        } else {
            let mut children = self.data.spare_children.pop().unwrap_or_default();
            children.clear();
            let searched = self.search_in_scored_order(node, &mut children);
            self.data.spare_children.push(children);
            searched?;
        }
        while !node.is_cut_off()
            && let Some(mv) = node.deferred.pop()
        {
            self.search_move(node, mv, false)?;
        }
        Ok(())
    }

    /// Asks the game about every child, and puts on the stack those that it has no answer for.
    #[inline]
    fn push_candidates(&mut self, node: &mut Node<'_, G>) {
        let &mut Node { position, ply, beta, .. } = node;
        let mut is_done = false;
        position.for_each_move(
            #[inline(always)]
            |mv| {
                if is_done || can_skip(position, mv, self.shared.repeated) {
                    return;
                }
                let child = position.after(mv);
                let (passes, beta) = step(position, &child, beta);
                self.nodes += 1;
                if let Some(score) = self.ask_game(&child, ply + 1, beta) {
                    node.record(mv, score.negated_if(passes));
                    is_done = node.is_cut_off();
                    return;
                }
                let key = self.prefetched_key(&child);
                let priority = position.move_priority(mv).unwrap_or_default();
                self.data.candidates.push(Candidate { key, priority, passes, mv });
            },
        );
    }

    /// Looks them all up before any is searched, since one may be known to cut off. Their entries
    /// have come from memory by now. The rest stay on the stack, best first.
    #[inline]
    fn sort_candidates(&mut self, node: &mut Node<'_, G>, start: usize) {
        let mut end = start;
        for index in start..self.data.candidates.len() {
            if node.is_cut_off() {
                break;
            }
            let candidate @ Candidate { key, priority, passes, mv } = self.data.candidates[index];
            if let Some(score) = self.ask_table(key, node.ply + 1, child_beta(node.beta, passes)) {
                node.record(mv, score.negated_if(passes));
                node.tried += 1;
                continue;
            }
            let (stack, mut place) = (&mut self.data.candidates, end);
            while place > start && stack[place - 1].priority < priority {
                stack[place] = stack[place - 1];
                place -= 1;
            }
            stack[place] = candidate;
            end += 1;
        }
        self.data.candidates.truncate(end);
    }

    #[inline]
    fn search_in_fixed_order(&mut self, node: &mut Node<'_, G>, start: usize) -> Result<(), Abort> {
        let end = self.data.candidates.len();
        for index in start..end {
            if node.is_cut_off() {
                break;
            }
            let Candidate { key, mv, .. } = self.data.candidates[index];
            if self.is_shared(node) {
                // Another thread may have answered it since it was looked up.
                self.search_move(node, mv, self.is_worth_splitting(node, end - index))?;
            } else {
                self.counter.note_position();
                self.search_child(node, mv, &node.position.after(mv), key)?;
            }
        }
        Ok(())
    }

    fn search_in_scored_order(
        &mut self,
        node: &mut Node<'_, G>,
        children: &mut Children<G::Move>,
    ) -> Result<(), Abort> {
        let (position, side) = (node.position, node.position.side_to_move().index());
        self.data.evaluator.score_children(position, children);
        self.nodes += children.nodes() as u64;
        // The batch has the true score of every move that ends the game.
        if position.plies_left() == Some(1)
            && !self.shared.has_margin
            && let Some(score) =
                children.best_score().filter(|&s| s.is_decisive() || s == Score::DRAW)
            && let Some(mv) = children.scoring(score)
        {
            node.record(mv, score.delayed(node.ply as i16));
            return Ok(());
        }
        children.adjust(|mv| self.data.history.bonus(side, mv));
        children.skip(|mv| can_skip(position, mv, self.shared.repeated));
        while !node.is_cut_off()
            && let Some((mv, _)) = children.take_best()
        {
            let left = children.len().saturating_sub(node.tried as usize);
            self.search_move(node, mv, self.is_worth_splitting(node, left))?;
            if node.is_cut_off() {
                self.data.history.reward(side, mv);
            } else {
                self.data.history.penalise(side, mv);
            }
        }
        Ok(())
    }

    fn search_move(
        &mut self,
        node: &mut Node<'_, G>,
        mv: G::Move,
        may_defer: bool,
    ) -> Result<(), Abort> {
        let child = node.position.after(mv);
        let ply = node.ply + 1;
        let (passes, beta) = step(node.position, &child, node.beta);
        self.nodes += 1;
        self.counter.note_position();
        if let Some(score) = self.ask_game(&child, ply, beta) {
            node.record(mv, score.negated_if(passes));
            return Ok(());
        }
        let key = self.prefetched_key(&child);
        match (self.ask_table(key, ply, beta), self.shared.busy.filter(|_| may_defer)) {
            (Some(score), _) => {
                node.record(mv, score.negated_if(passes));
                node.tried += 1;
            }
            (None, Some(busy)) if busy.has(key) => node.deferred.push(mv),
            (None, Some(busy)) => {
                // Marking it only at the next poll would let two threads enter it together.
                let _claim = busy.claim(key);
                self.search_child(node, mv, &child, key)?;
            }
            (None, None) => self.search_child(node, mv, &child, key)?,
        }
        Ok(())
    }

    #[inline(always)]
    fn search_child(
        &mut self,
        node: &mut Node<'_, G>,
        mv: G::Move,
        child: &G,
        key: u64,
    ) -> Result<(), Abort> {
        let (passes, beta) = step(node.position, child, node.beta);
        node.tried += 1;
        self.data.evaluator.enter(node.position, mv, child);
        let score = self.search(child, key, node.ply + 1, beta);
        self.data.evaluator.leave();
        node.record(mv, score?.negated_if(passes));
        Ok(())
    }

    /// Whether to leave the node's next move to a thread that is in it, and take another. The other
    /// is wasted if this one cuts off, so threads keep together until two moves have failed, unless
    /// too few would then be `left` to share.
    #[inline]
    fn is_worth_splitting(&self, node: &Node<'_, G>, left: usize) -> bool {
        self.is_shared(node) && node.tried >= if left > 2 { 2 } else { 1 }
    }

    /// Whether a node was open at a poll of one of several threads, and so is likely to be large.
    #[inline]
    fn is_shared(&self, node: &Node<'_, G>) -> bool {
        self.shared.busy.is_some() && node.ply <= self.claimed
    }
}
