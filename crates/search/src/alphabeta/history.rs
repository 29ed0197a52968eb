//! What cutoffs elsewhere in the tree say about the moves of a node.

use tilewright_core::Game;

use super::node::MAX_PLY;

/// The history of a move that always cuts off.
const BEST_HISTORY: i16 = 1 << 14;

/// The most that history adds to a move's score in the order.
const HISTORY_WEIGHT: i32 = 150;

/// Killer moves, counter-moves and history. The last two are kept for each side.
pub(crate) struct MoveHistory<G: Game> {
    killers: Vec<[Option<G::Move>; 2]>,
    /// For each ply, where the move that led to it is in the two tables.
    previous_moves: Vec<usize>,
    counters: Vec<Option<G::Move>>,
    history: Vec<i16>,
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
            history: vec![0; 2 * G::MOVE_INDICES],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.killers.fill([None; 2]);
        self.counters.fill(None);
        self.history.fill(0);
    }

    /// The search plays `mv` at `ply`.
    #[inline]
    pub(crate) fn play(&mut self, ply: usize, mv: G::Move) {
        self.previous_moves[ply + 1] = slot::<G>(ply, mv);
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
        i32::from(self.history[slot::<G>(ply, mv)]) * HISTORY_WEIGHT / i32::from(BEST_HISTORY)
    }

    #[inline]
    pub(crate) fn reward(&mut self, ply: usize, mv: G::Move) {
        let history = &mut self.history[slot::<G>(ply, mv)];
        *history += (BEST_HISTORY - *history) / 4;
    }

    #[inline]
    pub(crate) fn penalise(&mut self, ply: usize, mv: G::Move) {
        let history = &mut self.history[slot::<G>(ply, mv)];
        *history -= *history / 8;
    }
}
