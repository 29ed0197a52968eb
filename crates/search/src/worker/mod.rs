//! One thread's principal-variation search.
//!
//! Proofs stay sound under selectivity because a win needs only one move, and no move is skipped
//! while all that were searched lose.

mod memory;
mod moves;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(crate) use memory::Memory;
use memory::PlyMemory;
use smallvec::SmallVec;
use tilewright_core::TwoPlayer;

use crate::busy::Busy;
use crate::control::{Control, Interrupted, Meter};
use crate::node::{Node, Window};
use crate::selectivity::{PLY, Tariff};
use crate::table::{Bound, Entry, Table};
use crate::{Evaluator, Score, Selectivity};

/// No line is searched further than this.
pub(crate) const MAX_PLY: usize = 200;

/// From this depth on, threads keep out of each other's subtrees.
const SHARING_DEPTH: i32 = 2 * PLY;

pub(crate) type Variation<M> = SmallVec<[M; 16]>;

/// What all threads of a search look at.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a Table,
    pub(crate) control: &'a Control,
    pub(crate) selectivity: Option<&'a Selectivity>,
    /// Present when more than one thread searches.
    pub(crate) busy: Option<&'a Busy>,
}

pub(crate) struct Worker<'a, G: TwoPlayer, E> {
    shared: Shared<'a>,
    memory: &'a mut Memory<G, E>,
    /// Set when another thread has finished the root move that this one is on.
    overtaken: &'a AtomicBool,
    meter: Meter,
    /// With this depth or less, no position is searched, however few moves it has.
    horizon: i32,
    /// How often a score has rested on an estimate. A subtree that adds nothing is solved.
    pub(crate) guesses: u64,
}

impl<'a, G: TwoPlayer, E: Evaluator<G>> Worker<'a, G, E> {
    pub(crate) fn new(
        shared: Shared<'a>,
        memory: &'a mut Memory<G, E>,
        overtaken: &'a AtomicBool,
    ) -> Self {
        let horizon = shared.selectivity.map_or(0, |rules| -rules.tight_reach);
        Self { shared, memory, overtaken, meter: Meter::default(), horizon, guesses: 0 }
    }

    pub(crate) fn hand_in_nodes(&mut self) {
        self.meter.hand_in(self.shared.control);
    }

    /// The score of a root move for the side that plays it, with `depth` left after the move.
    pub(crate) fn search_root_move(
        &mut self,
        root: &G,
        mv: G::Move,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        let child = root.after(mv);
        self.memory.hints.play(0, mv);
        self.memory.evaluator.enter(root, mv, &child);
        let score = self.search(&child, 1, depth, window.flipped());
        self.memory.evaluator.leave();
        Ok(-score?)
    }

    /// The line after the root move that was just searched in an open window.
    pub(crate) fn continuation(&self) -> &[G::Move] {
        &self.memory.plies[1].line
    }

    #[inline]
    fn search(
        &mut self,
        position: &G,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        if self.meter.is_due() {
            self.meter.poll(self.shared.control)?;
            if self.overtaken.load(Relaxed) {
                return Err(Interrupted);
            }
        }
        self.meter.count(1);
        if window.is_open() {
            self.memory.plies[ply].line.clear();
        }
        let extends = |rules: &Selectivity| rules.extends(depth, || position.count_moves());
        if ply == MAX_PLY || (depth <= 0 && !self.shared.selectivity.is_some_and(extends)) {
            let score = match self.shared.selectivity {
                // A final score may be a margin, which must stay exact.
                Some(_) if position.plies_left() == Some(0) => self.memory.cached_score(position),
                Some(rules) => rules.coarsened(self.memory.cached_score(position)),
                None => self.memory.evaluator.score(position),
            };
            self.guesses += u64::from(!score.is_decisive() && position.plies_left() != Some(0));
            return Ok(score.delayed(ply as i16));
        }
        if E::EXACT_CHILDREN && depth <= PLY && self.shared.selectivity.is_none() {
            let score = self.search_frontier(position, ply, window);
            let is_last_move = position.plies_left().is_some_and(|plies| plies <= 1);
            self.guesses += u64::from(!score.is_decisive() && !is_last_move);
            return Ok(score);
        }
        self.search_interior(position, ply, depth, window)
    }

    /// The last ply of a full-width search. Most nodes are here, and it costs less to search them
    /// than to look them up.
    #[inline]
    fn search_frontier(&mut self, position: &G, ply: usize, window: Window) -> Score {
        let Memory { evaluator, hints, plies, .. } = &mut *self.memory;
        for refutation in hints.refutations(ply) {
            let Some(mv) = refutation.filter(|&mv| position.is_legal(mv)) else { continue };
            let child = position.after(mv);
            self.meter.count(1);
            evaluator.enter(position, mv, &child);
            let score = -evaluator.score(&child).delayed(ply as i16 + 1);
            evaluator.leave();
            if score >= window.beta {
                hints.note_refutation(ply, mv);
                return score;
            }
        }

        let PlyMemory { children, line, .. } = &mut plies[ply];
        children.clear();
        evaluator.score_children(position, children);
        self.meter.count(children.nodes());
        let Some(best) = children.best_score() else {
            return evaluator.score(position).delayed(ply as i16);
        };
        let score = best.delayed(ply as i16);
        if score > window.alpha
            && let Some(mv) = children.scoring(best)
        {
            hints.note_refutation(ply, mv);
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
                self.guesses += u64::from(!entry.proven);
                return Ok(score);
            }
        }
        let moves = self.shared.selectivity.map(|rules| (rules, position.count_moves()));
        if moves.is_none_or(|(_, count)| count == 0) && position.outcome().is_some() {
            return Ok(self.memory.evaluator.score(position).delayed(ply as i16));
        }

        // Step 3: futility, and what the moves here will cost.
        let mut tariff = Tariff::FULL_WIDTH;
        if let Some((selectivity, moves)) = moves {
            if window.is_open() {
                tariff = selectivity.principal_tariff(moves);
            } else {
                tariff = selectivity.tariff(moves);
                if moves > selectivity.tight_moves as usize && !window.beta.is_decisive() {
                    let evaluation = self.memory.cached_score(position);
                    if evaluation >= selectivity.futility_bound(window.beta, depth) {
                        self.guesses += 1;
                        return Ok(evaluation.delayed(ply as i16));
                    }
                }
            }
        }

        // Step 4: the moves.
        let guesses_before = self.guesses;
        let mut node = Node::new(position, ply, depth, window, tariff);
        let busy = self.shared.busy.filter(|_| depth >= SHARING_DEPTH - PLY);
        let _claim = busy.map(|busy| busy.claim(position.key()));
        self.search_early_moves(&mut node, entry.and_then(|entry| entry.best_move))?;
        if !node.is_cut_off() {
            let mut children = std::mem::take(&mut self.memory.plies[ply].children);
            children.clear();
            let searched = if self.score_answered_children(&node, &mut children) {
                self.search_unrefuted(&mut node, &children)
            } else {
                self.search_children(&mut node, &mut children)
            };
            self.memory.plies[ply].children = children;
            self.memory.plies[ply].failed_low = !node.is_cut_off();
            searched?;
        }

        // Step 5: remember the result.
        let (score, bound) = (node.best_score, window.bound(node.best_score));
        let proven = self.guesses == guesses_before
            || (score.is_win() && bound != Bound::Upper)
            || (score.is_loss() && bound != Bound::Lower);
        if proven {
            self.guesses = guesses_before;
        }
        let best_move = node.best_move.map(G::move_index);
        let entry = Entry { best_move, score: score.delayed(-(ply as i16)), depth, bound, proven };
        self.shared.table.store(position.key(), entry);
        Ok(score)
    }
}
