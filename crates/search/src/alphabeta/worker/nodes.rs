//! Searching one position.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;

use tilewright_core::{GameValue, TwoPlayer};

use super::state::Worker;
use crate::alphabeta::node::{MAX_PLY, Node, Window};
use crate::alphabeta::repetition::can_come_back;
use crate::alphabeta::selectivity::{PLY, Reductions};
use crate::alphabeta::table::{Bound, Entry};
use crate::alphabeta::thread_data::{StackEntry, ThreadData};
use crate::control::Interrupted;
use crate::score::turn_passes;
use crate::{Evaluator, Score, Selectivity};

/// Whether every move ends the game, however the position came about.
#[inline]
pub(super) fn is_last_move(position: &impl TwoPlayer) -> bool {
    position.plies_left().is_some_and(|plies| plies <= 1) && position.plies_to_draw() != Some(1)
}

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
        self.enter(0, root, mv, &child);
        let score = self.search_after(root, &child, 1, depth, window);
        self.data.evaluator.leave();
        score
    }

    /// The line after the root move that was just searched in an open window.
    pub(crate) fn continuation(&self) -> &[G::Move] {
        &self.data.stack[1].line
    }

    /// Searches `child`, with the window and the score as the side that moved there sees them.
    #[inline]
    pub(super) fn search_after(
        &mut self,
        parent: &G,
        child: &G,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        let passes = turn_passes(parent, child);
        Ok(self.search(child, ply, depth, window.flipped_if(passes))?.negated_if(passes))
    }

    #[inline]
    fn search(
        &mut self,
        position: &G,
        ply: usize,
        depth: i32,
        window: Window,
    ) -> Result<Score, Interrupted> {
        if window.is_open() {
            self.data.stack[ply].line.clear();
        }
        if let Some(score) = self.arrive(position, ply)? {
            return Ok(score);
        }
        let may_be_leaf = self.shared.calibration.allows_leaf(position.side_to_move());
        if ply == MAX_PLY || (depth <= 0 && may_be_leaf && !self.extends(position, depth)) {
            return match G::NOISY_PLIES {
                0 => Ok(self.evaluate_leaf(position, ply)),
                plies => self.quiesce(position, ply, plies, window),
            };
        }
        if Self::CHILDREN_ARE_LEAVES
            && depth <= PLY
            && (self.shared.selectivity.is_none() || !may_be_leaf)
        {
            let score = self.search_frontier(position, ply, window);
            let is_last_move = is_last_move(position);
            // Only a move that wins at once is sure to be the quickest win.
            let is_final = score == Score::win_in(ply as u8 + 1) || window.is_proven_cutoff(score);
            self.estimates += u64::from(!is_final && !is_last_move);
            return Ok(score);
        }
        self.search_interior(position, ply, depth, window)
    }

    /// Counts a node and looks at the limits. It gives the score, if the way there ends the game.
    #[inline]
    pub(super) fn arrive(
        &mut self,
        position: &G,
        ply: usize,
    ) -> Result<Option<Score>, Interrupted> {
        if E::UNEVEN_COST || self.counter.is_due() {
            self.counter.poll(self.shared.control)?;
            if self.aborted.load(Relaxed) {
                return Err(Interrupted);
            }
        }
        self.counter.count(1);
        self.counter.note_position();
        if position.plies_to_draw() == Some(0) {
            // It is not so for the same key by another way, so nothing above is stored as proven.
            self.estimates += 1;
            return Ok(Some(self.data.evaluator.score(position).delayed(ply as i16)));
        }
        Ok((G::REPETITION_DRAWS && self.is_repetition(position, ply)).then_some(Score::DRAW))
    }

    /// Whether the line has come back to a position, or reached one for the game's third time,
    /// which counts as coming back to the root. It notes this one for the plies below.
    fn is_repetition(&mut self, position: &G, ply: usize) -> bool {
        let key = position.key();
        self.data.stack[ply].key = key;
        let earlier = self.data.stack[..ply].iter().position(|entry| entry.key == key);
        let earlier = self.shared.repeated.contains(key).then_some(0).or(earlier);
        self.earliest_repeated = self.earliest_repeated.min(earlier.unwrap_or(usize::MAX));
        earlier.is_some()
    }

    /// Whether a position at or past the horizon is searched even so.
    #[inline]
    fn extends(&mut self, position: &G, depth: i32) -> bool {
        let is_tight = |rules: &Selectivity| {
            rules.extends(depth, || self.data.evaluator.count_moves(position))
        };
        self.shared.selectivity.is_some_and(is_tight)
            || (E::QUIESCENCE_PLIES > 0
                && depth > -PLY * i32::from(E::QUIESCENCE_PLIES)
                && !self.data.evaluator.is_quiet(position))
    }

    #[inline]
    pub(super) fn evaluate_leaf(&mut self, position: &G, ply: usize) -> Score {
        let score = match self.shared.selectivity {
            // A final score may be a margin, which must stay exact.
            Some(_) if position.plies_left() == Some(0) => self.data.cached_score(position),
            Some(rules) => rules.coarsened(self.evaluation(position, ply)),
            None => self.data.evaluator.score(position),
        };
        let is_final = self.is_settled(score, 0) || position.plies_left() == Some(0);
        self.estimates += u64::from(!is_final);
        score.delayed(ply as i16)
    }

    /// The last ply, if the search is full-width or all its leaves are one side's. Most nodes are
    /// here, and it costs less to search them than to look them up.
    #[inline]
    fn search_frontier(&mut self, position: &G, ply: usize, window: Window) -> Score {
        let ThreadData { evaluator, history, stack, .. } = &mut *self.data;
        for refutation in history.refutations(ply) {
            let Some(mv) = refutation.filter(|&mv| position.is_legal(mv)) else { continue };
            let child = position.after(mv);
            self.counter.count(1);
            self.counter.note_position();
            evaluator.enter(position, mv, &child);
            let score = evaluator.score(&child).for_mover(position, &child).delayed(ply as i16);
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

        // Step 2: what the game knows.
        let (mut lower, mut upper) = self.bounds(position, ply);
        if lower >= window.beta || upper <= window.alpha {
            return Ok(if lower >= window.beta { lower } else { upper });
        }

        // Step 3: the table.
        let entry =
            self.shared.table.probe(position.key()).map(|entry| entry.for_counter(position));
        if let Some(entry) = entry {
            let score = entry.score.delayed(ply as i16);
            if window.is_answered(entry, score, depth) {
                self.estimates += u64::from(!entry.proven && !window.is_proven_cutoff(score));
                return Ok(score);
            }
            // While a full-width search looks for a sooner end, the one that is known still holds.
            if self.shared.selectivity.is_none() {
                if score.is_win() && entry.bound != Bound::Upper {
                    lower = lower.max(score);
                } else if score.is_loss() && entry.bound != Bound::Lower {
                    upper = upper.min(score);
                }
            }
        }
        let moves =
            self.shared.selectivity.map(|rules| (rules, self.data.evaluator.count_moves(position)));
        if moves.is_none_or(|(_, count)| count == 0) && position.outcome().is_some() {
            return Ok(self.data.evaluator.score(position).delayed(ply as i16));
        }

        // Step 4: futility, the null move, and what the moves here will cost.
        let inner = window.around(lower, upper);
        let mut node = Node::new(position, ply, depth, inner, Reductions::FULL_WIDTH);
        if let Some((rules, moves)) = moves
            && let Some(estimate) = self.select(&mut node, rules, moves, window)?
        {
            self.estimates += 1;
            return Ok(estimate);
        }

        // Step 5: the moves.
        let estimates_before = self.estimates;
        let repeated_before = std::mem::replace(&mut self.earliest_repeated, usize::MAX);
        let busy = self.shared.busy.filter(|_| depth >= self.sharing_depth - PLY);
        let _claim = busy.map(|busy| busy.claim(position.key()));
        self.search_moves(&mut node, entry.and_then(|entry| entry.best_move))?;

        // Step 6: remember the result.
        let score = node.best_score.max(lower).min(upper);
        self.correct(&node, score, window.bound(score));
        self.store(&node, depth, window, score, estimates_before);
        self.earliest_repeated = self.earliest_repeated.min(repeated_before);
        Ok(score)
    }

    /// The least and the most that the game says a position is worth, counted from the root.
    #[inline]
    fn bounds(&self, position: &G, ply: usize) -> (Score, Score) {
        let unbounded = (GameValue::LossIn(0), GameValue::WinIn(0));
        let bounds =
            if self.shared.trusts_game { position.result_bounds().into_inner() } else { unbounded };
        if bounds == unbounded || position.outcome().is_some() {
            return (-Score::INFINITE, Score::INFINITE);
        }
        let score = |value| {
            Score::of_game_value(value, E::SCORE_PER_POINT.unwrap_or(1)).delayed(ply as i16)
        };
        (score(bounds.0), score(bounds.1))
    }

    /// Puts a node's score in the table, as far as it holds on any path there. A score that turns
    /// out to rest on no estimate takes its subtree's estimates off the count.
    #[inline]
    fn store(
        &mut self,
        node: &Node<'_, G, G::Move>,
        depth: i32,
        window: Window,
        score: Score,
        estimates_before: u64,
    ) {
        let (mut bound, own_score) = (window.bound(score), score.delayed(-(node.ply as i16)));
        // A search this deep would have seen any sooner end.
        let seen = depth.max(0) as u32 / PLY as u32 + 1;
        let proven = self.estimates == estimates_before
            || window.is_proven_cutoff(score)
            || (bound == Bound::Exact && self.is_settled(own_score, seen));
        if proven {
            self.estimates = estimates_before;
        }
        if G::REPETITION_DRAWS && self.earliest_repeated < node.ply {
            // A draw by coming back above this node is no draw on another path. Only a bound that
            // no draw could have helped to is free of it.
            let own_bound = match score.cmp(&Score::DRAW) {
                Ordering::Greater if bound != Bound::Upper => Bound::Lower,
                Ordering::Less if bound != Bound::Lower => Bound::Upper,
                _ => return,
            };
            if bound == own_bound {
                self.earliest_repeated = usize::MAX;
            }
            bound = own_bound;
        }
        let best_move = node.best_move.map(G::move_index);
        let entry = Entry { best_move, score: own_score, depth, bound, proven }
            .for_any_counter(node.position);
        let key = node.position.key();
        if can_come_back(node.position)
            && let Some(known) = self.shared.table.probe(key).and_then(Entry::plies_to_win)
            && entry.plies_to_win().is_none_or(|plies| plies > known)
        {
            // Only the quickest known win is sure to make progress.
            return;
        }
        self.shared.table.store(key, entry);
    }
}
