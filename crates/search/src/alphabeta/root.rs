//! One iteration at the root, shared out among threads.
//!
//! All threads search the first move together, since its score is the bound for the rest. Then
//! each takes the next move that is free, and when none is, helps with one that is unfinished.
//! A move that resists refutation may raise the bound, so they gather there before they go on.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use smallvec::smallvec;
use tilewright_core::TwoPlayer;

use super::node::{Variation, Window};
use super::selectivity::{PLY, Reductions};
use super::table::Bound;
use super::worker::Worker;
use crate::control::{Control, Interrupted};
use crate::{Evaluator, Score};

/// Half the width of the first aspiration window.
pub(crate) const ASPIRATION: i32 = 40;

/// A move resists once this many replies have failed to refute it.
const RESISTED_REPLIES: usize = 12;

#[derive(Clone)]
pub(crate) struct RootMove<M> {
    /// The move, and the play expected after it.
    pub(crate) line: Variation<M>,
    /// The latest score that was not a mere upper bound, or a proven loss.
    pub(crate) score: Score,
    /// What the evaluator gave it for the order.
    order_score: Score,
    /// The latest score of any kind.
    latest: Option<Score>,
    /// What the latest iteration showed, if it got to this move.
    bound: Option<Bound>,
    finished: bool,
    /// Whether all threads are wanted on it.
    resists: bool,
}

impl<M: Copy> RootMove<M> {
    pub(crate) fn new(mv: M, order_score: Score, estimate: Score) -> Self {
        Self {
            line: smallvec![mv],
            score: estimate,
            order_score,
            latest: None,
            bound: None,
            finished: false,
            resists: false,
        }
    }

    fn is_scored(&self) -> bool {
        matches!(self.bound, Some(Bound::Exact | Bound::Lower))
    }
}

/// Adds this percentage of each move's latest score to its score for the order, and sorts by that.
/// The first iteration has evaluated nearly all moves, which tells more than a ranking does.
pub(crate) fn order_by_first_scores<M>(moves: &mut [RootMove<M>], percent: i32) {
    moves.sort_by_key(|mv| {
        let blend = |latest: Score| 100 * mv.order_score.value() + percent * latest.value();
        (mv.score.is_loss(), Reverse(mv.latest.map(blend)))
    });
}

/// What an iteration is to do.
#[derive(Clone, Copy)]
pub(crate) struct IterationSetup {
    pub(crate) depth: i32,
    pub(crate) reductions: Reductions,
    /// How many moves need an exact score.
    pub(crate) lines: usize,
    /// Where the best move's score is expected.
    pub(crate) expected: Score,
    /// Half the width of the first window around that.
    pub(crate) aspiration: i32,
}

/// How an iteration went.
pub(crate) struct IterationResult {
    /// The best move's score is from this iteration.
    pub(crate) deepened: bool,
    /// Every move was searched.
    pub(crate) finished: bool,
    /// Every move was searched, and no score rests on an estimate.
    pub(crate) solved: bool,
}

pub(crate) struct Iteration<'a, G: TwoPlayer> {
    root: &'a G,
    setup: IterationSetup,
    aborted: &'a [AtomicBool],
    state: Mutex<RootState<'a, G::Move>>,
}

struct RootState<'a, M> {
    moves: &'a mut [RootMove<M>],
    /// The first move that no thread has begun.
    next: usize,
    /// The moves before that which are unfinished, in order.
    open: Vec<usize>,
    /// The move that each thread is on.
    assignments: Vec<Option<usize>>,
    /// The best exact scores so far, in descending order.
    best_scores: Vec<Score>,
    estimated: bool,
}

impl<'a, G: TwoPlayer> Iteration<'a, G> {
    pub(crate) fn new(
        root: &'a G,
        moves: &'a mut [RootMove<G::Move>],
        setup: IterationSetup,
        aborted: &'a [AtomicBool],
    ) -> Self {
        for (index, root_move) in moves.iter_mut().enumerate() {
            (root_move.bound, root_move.finished, root_move.resists) = (None, false, index == 0);
        }
        let (open, assignments, best_scores) = (Vec::new(), vec![None; aborted.len()], Vec::new());
        let state = RootState { moves, next: 0, open, assignments, best_scores, estimated: false };
        Self { root, setup, aborted, state: Mutex::new(state) }
    }

    /// One thread's part of the iteration.
    pub(crate) fn work<E: Evaluator<G>>(
        &self,
        thread: usize,
        worker: &mut Worker<'_, G, E>,
        control: &Control,
    ) {
        while let Some((index, mv, resists)) = self.assign(thread) {
            worker.estimates = 0;
            worker.patience = if resists { usize::MAX } else { RESISTED_REPLIES };
            match self.search_move(worker, index, mv) {
                Ok((score, bound)) => self.finish(index, score, bound, worker),
                Err(Interrupted) if control.is_stopped() => break,
                Err(Interrupted) => self.state().moves[index].resists |= worker.patience == 0,
            }
        }
        worker.flush_nodes();
    }

    /// Puts the moves in order for the report and for the next iteration.
    pub(crate) fn conclude(self) -> IterationResult {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        let finished = state.moves.iter().all(|mv| mv.finished);
        // A move that is not known to lose comes before any that is, even if time ran out on it.
        state.moves.sort_by_key(|mv| {
            let is_loss = mv.score.is_loss();
            (is_loss, Reverse((mv.is_scored() || is_loss).then_some(mv.score)), !mv.is_scored())
        });
        let solved = finished && !state.estimated;
        IterationResult { deepened: state.moves[0].is_scored(), finished, solved }
    }

    fn state(&self) -> MutexGuard<'_, RootState<'a, G::Move>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The score that a move must beat to be among the best lines.
    fn alpha(&self, state: &RootState<'_, G::Move>) -> Score {
        state.best_scores.get(self.setup.lines - 1).copied().unwrap_or(-Score::INFINITE)
    }

    fn reduction(&self, index: usize) -> i32 {
        self.setup.reductions.reduction((index + 1).saturating_sub(self.setup.lines), 0)
    }

    /// The thread's next move, with its index and whether it is known to resist.
    fn assign(&self, thread: usize) -> Option<(usize, G::Move, bool)> {
        let mut state = self.state();
        state.assignments[thread] = None;
        self.aborted[thread].store(false, Relaxed);

        let next = state.next;
        let skipped = self.setup.reductions.skips(self.setup.depth, self.reduction(next))
            && !self.alpha(&state).is_loss();
        let mut open = state.open.iter().copied();
        let resisting = open.clone().find(|&index| state.moves[index].resists);
        let dropped = || open.find(|&index| !state.assignments.contains(&Some(index)));
        let index = match resisting.or_else(dropped) {
            Some(index) => index,
            None if next < state.moves.len() && !skipped => {
                state.next += 1;
                state.open.push(next);
                next
            }
            None => *state.open.first()?,
        };
        state.assignments[thread] = Some(index);
        Some((index, state.moves[index].line[0], state.moves[index].resists))
    }

    fn search_move<E: Evaluator<G>>(
        &self,
        worker: &mut Worker<'_, G, E>,
        index: usize,
        mv: G::Move,
    ) -> Result<(Score, Bound), Interrupted> {
        let depth = self.setup.depth - self.setup.reductions.full;
        let mut alpha = self.alpha(&self.state());
        if alpha == -Score::INFINITE {
            return Ok((self.aspire(worker, mv, depth)?, Bound::Exact));
        }

        let reduced = Some(depth - self.reduction(index)).filter(|&reduced| reduced < depth);
        for depth in reduced.into_iter().chain([depth]) {
            let score = worker.search_root_move(self.root, mv, depth, Window::null(alpha))?;
            if score <= alpha {
                return Ok((score, Bound::Upper));
            }
        }
        {
            // If time runs out now, this move is already known to be the better one.
            let mut state = self.state();
            let (beaten, root_move) = (alpha, &mut state.moves[index]);
            if !root_move.finished && !beaten.is_decisive() && !root_move.score.is_decisive() {
                root_move.line.truncate(1);
                root_move.score = Score::from_value(beaten.value() + 1);
                root_move.bound = Some(Bound::Lower);
            }
            alpha = self.alpha(&state);
        }
        let window = Window::above(alpha);
        let score = worker.search_root_move(self.root, mv, depth, window)?;
        Ok((score, window.bound(score)))
    }

    /// Finds an exact score, in a narrow window that widens for as long as it misses.
    fn aspire<E: Evaluator<G>>(
        &self,
        worker: &mut Worker<'_, G, E>,
        mv: G::Move,
        depth: i32,
    ) -> Result<Score, Interrupted> {
        let mut margin = if depth < 2 * PLY { i32::from(u16::MAX) } else { self.setup.aspiration };
        let mut window = Window {
            alpha: self.setup.expected.plus(-margin),
            beta: self.setup.expected.plus(margin),
        };
        loop {
            let score = worker.search_root_move(self.root, mv, depth, window)?;
            margin = (margin * 3).min(u16::MAX.into());
            match window.bound(score) {
                Bound::Exact => return Ok(score),
                Bound::Upper => window.alpha = score.plus(-margin),
                Bound::Lower => window.beta = score.plus(margin),
            }
        }
    }

    fn finish<E: Evaluator<G>>(
        &self,
        index: usize,
        score: Score,
        bound: Bound,
        worker: &Worker<'_, G, E>,
    ) {
        let mut state = self.state();
        let root_move = &mut state.moves[index];
        if root_move.finished {
            return;
        }
        (root_move.bound, root_move.latest, root_move.finished) = (Some(bound), Some(score), true);
        // A proof stands even if the table has since lost it.
        let old = root_move.score;
        let is_known = (old.is_win() && score < old) || (old.is_loss() && score > old);
        if bound == Bound::Exact {
            if !is_known {
                root_move.score = score;
                root_move.line.truncate(1);
                root_move.line.extend_from_slice(worker.continuation());
            }
            let score = root_move.score;
            let place = state.best_scores.partition_point(|&better| better >= score);
            state.best_scores.insert(place, score);
        } else if score.is_loss() && !is_known {
            root_move.score = score;
        }
        state.estimated |= worker.estimates > 0;
        state.open.retain(|&other| other != index);
        for (assignment, aborted) in state.assignments.iter().zip(self.aborted) {
            if *assignment == Some(index) {
                aborted.store(true, Relaxed);
            }
        }
    }
}
