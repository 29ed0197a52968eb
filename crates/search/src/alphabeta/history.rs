//! What cutoffs elsewhere in the tree say about the moves of a node.

use std::sync::Arc;
use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use tilewright_core::Game;

use super::node::MAX_PLY;
use super::selectivity::log2_sixteenths;

/// The history of a move that always cuts off.
const BEST_HISTORY: i16 = 1 << 14;

/// The most that history adds to a move's score in the order.
const HISTORY_WEIGHT: i32 = 150;

/// A move that is searched and changes nothing has this gain, which puts it before an unknown one.
const NO_GAIN: i32 = 100;

/// Changes of the score count by their logarithm, once they are larger than this.
const SMALL_CHANGE: usize = 8;

/// With fewer move indices, threads that share a history would fight over its few cache lines.
const LEAST_SHARED_INDICES: usize = 1024;

/// Killer moves, counter-moves, history and gains. All but the first are kept for each side.
pub(crate) struct MoveHistory<G: Game> {
    killers: Vec<[Option<G::Move>; 2]>,
    /// For each ply, where the move that led to it is in the two tables.
    previous_moves: Vec<usize>,
    counters: Vec<Option<G::Move>>,
    history: Arc<[AtomicI16]>,
    gains: Vec<i16>,
}

#[inline]
fn slot<G: Game>(ply: usize, mv: G::Move) -> usize {
    2 * usize::from(G::move_index(mv)) + ply % 2
}

impl<G: Game> MoveHistory<G> {
    pub(crate) fn new() -> Self {
        Self {
            killers: vec![[None; 2]; MAX_PLY + 1],
            previous_moves: vec![0; MAX_PLY + 1],
            counters: vec![None; 2 * G::MOVE_INDICES],
            history: (0..2 * G::MOVE_INDICES).map(|_| AtomicI16::new(0)).collect(),
            gains: vec![0; 2 * G::MOVE_INDICES],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.killers.fill([None; 2]);
        self.counters.fill(None);
        self.history.iter().for_each(|history| history.store(0, Relaxed));
        self.gains.fill(0);
    }

    /// From now on, orders its moves by the cutoffs of both threads, unless the game has few moves.
    pub(crate) fn share(&mut self, other: &Self) {
        if G::MOVE_INDICES >= LEAST_SHARED_INDICES {
            self.history = Arc::clone(&other.history);
        }
    }

    /// The search plays `mv` at `ply`.
    #[inline]
    pub(crate) fn play(&mut self, ply: usize, mv: G::Move) {
        self.previous_moves[ply + 1] = slot::<G>(ply, mv);
    }

    /// It has no counter-move of its own, and shares that of the first index.
    #[inline]
    pub(crate) fn play_null_move(&mut self, ply: usize) {
        self.previous_moves[ply + 1] = ply % 2;
    }

    #[inline]
    pub(crate) fn killers(&self, ply: usize) -> [Option<G::Move>; 2] {
        self.killers[ply]
    }

    /// Different moves, not all of them legal, that may well cut off at `ply`.
    #[inline]
    pub(crate) fn refutations(&self, ply: usize) -> [Option<G::Move>; 3] {
        let [first, second] = self.killers[ply];
        let counter = self.counters[self.previous_moves[ply]];
        [first, counter.filter(|_| counter != first && counter != second), second]
    }

    #[inline]
    pub(crate) fn note_refutation(&mut self, ply: usize, mv: G::Move) {
        let killers = &mut self.killers[ply];
        if killers[0] != Some(mv) {
            *killers = [Some(mv), killers[0]];
        }
        self.counters[self.previous_moves[ply]] = Some(mv);
    }

    /// From 0 to [`HISTORY_WEIGHT`], as `mv` has lately cut off.
    #[inline]
    pub(crate) fn bonus(&self, ply: usize, mv: G::Move) -> i32 {
        let history = self.history[slot::<G>(ply, mv)].load(Relaxed);
        i32::from(history) * HISTORY_WEIGHT / i32::from(BEST_HISTORY)
    }

    /// How well `mv` has lately scored, against the evaluations of the positions that it was made in.
    #[inline]
    pub(crate) fn gain(&self, ply: usize, mv: G::Move) -> i32 {
        self.gains[slot::<G>(ply, mv)].into()
    }

    #[inline]
    pub(crate) fn note_change(&mut self, ply: usize, mv: G::Move, change: i32) {
        let size = log2_sixteenths(change.unsigned_abs().min(1000) as usize + SMALL_CHANGE)
            - log2_sixteenths(SMALL_CHANGE);
        let gain = &mut self.gains[slot::<G>(ply, mv)];
        *gain += ((NO_GAIN + 6 * size * change.signum() - i32::from(*gain)) / 2) as i16;
    }

    #[inline]
    pub(crate) fn reward(&mut self, ply: usize, mv: G::Move) {
        self.update(ply, mv, |history| history + (BEST_HISTORY - history) / 4);
    }

    #[inline]
    pub(crate) fn penalise(&mut self, ply: usize, mv: G::Move) {
        self.update(ply, mv, |history| history - history / 8);
    }

    /// A race loses one update, which does no harm.
    #[inline]
    fn update(&self, ply: usize, mv: G::Move, change: impl FnOnce(i16) -> i16) {
        let history = &self.history[slot::<G>(ply, mv)];
        history.store(change(history.load(Relaxed)), Relaxed);
    }
}
