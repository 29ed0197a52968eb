//! One iteration at the root, shared out among threads.
//!
//! All threads search the first move together, since its score is the bound for the rest. Then
//! each takes the next move that is free, and when none is, helps with one that is unfinished.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use smallvec::smallvec;
use tilewright_core::TwoPlayer;

use crate::control::{Control, Interrupted};
use crate::node::Window;
use crate::selectivity::{PLY, Tariff};
use crate::table::Bound;
use crate::worker::{Variation, Worker};
use crate::{Evaluator, Score};

/// Half the width of the first aspiration window.
const ASPIRATION: i32 = 40;

#[derive(Clone)]
pub(crate) struct RootMove<M> {
    /// The move, and the play expected after it.
    pub(crate) line: Variation<M>,
    /// The latest score that was not a mere upper bound, or a proven loss.
    pub(crate) score: Score,
    /// What the latest iteration showed, if it got to this move.
    bound: Option<Bound>,
    finished: bool,
}

impl<M: Copy> RootMove<M> {
    pub(crate) fn new(mv: M, estimate: Score) -> Self {
        Self { line: smallvec![mv], score: estimate, bound: None, finished: false }
    }

    fn is_scored(&self) -> bool {
        matches!(self.bound, Some(Bound::Exact | Bound::Lower))
    }
}

/// What an iteration is to do.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) depth: i32,
    pub(crate) tariff: Tariff,
    /// How many moves need an exact score.
    pub(crate) lines: usize,
    /// Where the best move's score is expected.
    pub(crate) expected: Score,
}

/// How an iteration went.
pub(crate) struct Verdict {
    /// The best move's score is from this iteration.
    pub(crate) deepened: bool,
    /// Every move was searched, and no score rests on an estimate.
    pub(crate) solved: bool,
}

pub(crate) struct Iteration<'a, G: TwoPlayer> {
    root: &'a G,
    plan: Plan,
    overtaken: &'a [AtomicBool],
    progress: Mutex<Progress<'a, G::Move>>,
}

struct Progress<'a, M> {
    moves: &'a mut [RootMove<M>],
    /// The first move that no thread has begun.
    next: usize,
    /// The move that each thread is on.
    assignments: Vec<Option<usize>>,
    /// The best exact scores so far, in descending order.
    best_scores: Vec<Score>,
    guessed: bool,
}

impl<'a, G: TwoPlayer> Iteration<'a, G> {
    pub(crate) fn new(
        root: &'a G,
        moves: &'a mut [RootMove<G::Move>],
        plan: Plan,
        overtaken: &'a [AtomicBool],
    ) -> Self {
        for root_move in &mut *moves {
            (root_move.bound, root_move.finished) = (None, false);
        }
        let assignments = vec![None; overtaken.len()];
        let progress =
            Progress { moves, next: 0, assignments, best_scores: Vec::new(), guessed: false };
        Self { root, plan, overtaken, progress: Mutex::new(progress) }
    }

    /// One thread's part of the iteration.
    pub(crate) fn work<E: Evaluator<G>>(
        &self,
        thread: usize,
        worker: &mut Worker<'_, G, E>,
        control: &Control,
    ) {
        while let Some((index, mv)) = self.assign(thread) {
            worker.guesses = 0;
            match self.search_move(worker, index, mv) {
                Ok((score, bound)) => self.finish(index, score, bound, worker),
                Err(Interrupted) if control.is_stopped() => break,
                Err(Interrupted) => {}
            }
        }
        worker.hand_in_nodes();
    }

    /// Puts the moves in order for the report and for the next iteration.
    pub(crate) fn conclude(self) -> Verdict {
        let progress = self.progress.into_inner().unwrap_or_else(PoisonError::into_inner);
        let solved = !progress.guessed && progress.moves.iter().all(|mv| mv.finished);
        // A move that is not known to lose comes before any that is, even if time ran out on it.
        progress
            .moves
            .sort_by_key(|mv| (mv.score.is_loss(), Reverse(mv.is_scored().then_some(mv.score))));
        Verdict { deepened: progress.moves[0].is_scored(), solved }
    }

    fn progress(&self) -> MutexGuard<'_, Progress<'a, G::Move>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The score that a move must beat to be among the best lines.
    fn alpha(&self, progress: &Progress<'_, G::Move>) -> Score {
        progress.best_scores.get(self.plan.lines - 1).copied().unwrap_or(-Score::INFINITE)
    }

    fn reduction(&self, index: usize) -> i32 {
        self.plan.tariff.reduction((index + 1).saturating_sub(self.plan.lines), 0)
    }

    fn assign(&self, thread: usize) -> Option<(usize, G::Move)> {
        let mut progress = self.progress();
        progress.assignments[thread] = None;
        self.overtaken[thread].store(false, Relaxed);

        let next = progress.next;
        let skipped = self.plan.tariff.skips(self.plan.depth, self.reduction(next))
            && !self.alpha(&progress).is_loss();
        let bound_is_known = next == 0 || progress.moves[0].finished;
        let index = if bound_is_known && next < progress.moves.len() && !skipped {
            progress.next += 1;
            next
        } else {
            let begun = progress.assignments.iter().flatten().copied();
            begun.filter(|&index| !progress.moves[index].finished).min()?
        };
        progress.assignments[thread] = Some(index);
        Some((index, progress.moves[index].line[0]))
    }

    fn search_move<E: Evaluator<G>>(
        &self,
        worker: &mut Worker<'_, G, E>,
        index: usize,
        mv: G::Move,
    ) -> Result<(Score, Bound), Interrupted> {
        let depth = self.plan.depth - self.plan.tariff.full;
        let mut alpha = self.alpha(&self.progress());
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
            let mut progress = self.progress();
            let (beaten, root_move) = (alpha, &mut progress.moves[index]);
            if !root_move.finished && !beaten.is_decisive() {
                root_move.line.truncate(1);
                root_move.score = Score::from_value(beaten.value() + 1);
                root_move.bound = Some(Bound::Lower);
            }
            alpha = self.alpha(&progress);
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
        let mut margin = if depth < 2 * PLY { i32::from(u16::MAX) } else { ASPIRATION };
        let mut window = Window {
            alpha: self.plan.expected.plus(-margin),
            beta: self.plan.expected.plus(margin),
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
        let mut progress = self.progress();
        let root_move = &mut progress.moves[index];
        if root_move.finished {
            return;
        }
        (root_move.bound, root_move.finished) = (Some(bound), true);
        if bound == Bound::Exact {
            root_move.score = score;
            root_move.line.truncate(1);
            root_move.line.extend_from_slice(worker.continuation());
            let place = progress.best_scores.partition_point(|&better| better >= score);
            progress.best_scores.insert(place, score);
        } else if score.is_loss() {
            root_move.score = score;
        }
        progress.guessed |= worker.guesses > 0;
        for (assignment, overtaken) in progress.assignments.iter().zip(self.overtaken) {
            if *assignment == Some(index) {
                overtaken.store(true, Relaxed);
            }
        }
    }
}
