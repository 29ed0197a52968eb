//! What a selective search learns about moves, and keeps until the game ends: the history of
//! cutoffs, alone and after each of the last two moves, and the correction history.

use tilewright_core::{Game, TwoPlayer};

use super::node::MAX_PLY;
use super::selectivity::PLY;

/// The greatest size of an entry.
const LIMIT: i32 = 1 << 13;

/// What a cutoff adds to an entry for each ply of depth.
const BONUS_PER_PLY: i32 = 150;

/// Pairs of moves share this many entries.
const PAIR_BITS: u32 = 16;

/// An error of the evaluation counts as no larger than this.
const LARGEST_ERROR: i32 = 200;

/// A move with the side that makes it. The first two are the null moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Slot(u32);

impl Slot {
    #[inline]
    pub(crate) fn of<G: TwoPlayer>(position: &G, mv: G::Move) -> Self {
        Self(2 + 2 * u32::from(G::move_index(mv)) + Self::of_null_move(position).0)
    }

    #[inline]
    pub(crate) fn of_null_move(position: &impl TwoPlayer) -> Self {
        Self(position.side_to_move().index() as u32)
    }

    #[inline]
    fn after(self, earlier: Self) -> usize {
        ((earlier.0.wrapping_mul(0x9E37_79B9) >> (32 - PAIR_BITS)) + self.0) as usize
            % (1 << PAIR_BITS)
    }
}

pub(crate) struct LastingHistory {
    /// The moves of the current line, after two that stand for those before the root.
    line: [Slot; MAX_PLY + 2],
    /// For each ply, the moves that have failed there.
    failed: Vec<Vec<Slot>>,
    moves: Vec<i16>,
    pairs: Vec<i16>,
    /// By the last move.
    corrections: Vec<i16>,
}

/// The nearer an entry is to its limit, the less it moves that way.
#[inline]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}

impl LastingHistory {
    pub(crate) fn new<G: Game>() -> Self {
        Self {
            line: [Slot::default(); MAX_PLY + 2],
            failed: vec![Vec::new(); MAX_PLY],
            moves: vec![0; 2 + 2 * G::MOVE_INDICES],
            pairs: vec![0; 1 << PAIR_BITS],
            corrections: vec![0; 2 + 2 * G::MOVE_INDICES],
        }
    }

    pub(crate) fn clear(&mut self) {
        self.moves.fill(0);
        self.pairs.fill(0);
        self.corrections.fill(0);
    }

    /// The search plays this move at `ply`.
    #[inline]
    pub(crate) fn play(&mut self, ply: usize, slot: Slot) {
        self.line[ply + 2] = slot;
    }

    /// How well a move has done, within ±12,288.
    #[inline]
    pub(crate) fn merit(&self, ply: usize, slot: Slot) -> i16 {
        let pair = |earlier| self.pairs[slot.after(earlier)];
        (self.moves[slot.0 as usize] + pair(self.line[ply]) + pair(self.line[ply + 1])) / 2
    }

    #[inline]
    pub(crate) fn begin_node(&mut self, ply: usize) {
        self.failed[ply].clear();
    }

    #[inline]
    pub(crate) fn note_failure(&mut self, ply: usize, slot: Slot) {
        self.failed[ply].push(slot);
    }

    /// Rewards a move, at the cost of those that were tried before it.
    pub(crate) fn note_cutoff(&mut self, ply: usize, slot: Slot, depth: i32) {
        let bonus = ((depth.max(0) + PLY / 2) * BONUS_PER_PLY / PLY).min(LIMIT / 4);
        let failed = self.failed[ply].iter().map(|&failed| (failed, -bonus));
        for (slot, bonus) in failed.chain([(slot, bonus)]) {
            nudge(&mut self.moves[slot.0 as usize], bonus);
            for &earlier in &self.line[ply..ply + 2] {
                nudge(&mut self.pairs[slot.after(earlier)], bonus);
            }
        }
    }

    /// How much too low the evaluation has been after the move that led to `ply`, within ±256.
    #[inline]
    pub(crate) fn correction(&self, ply: usize) -> i32 {
        i32::from(self.corrections[self.line[ply + 1].0 as usize]) / 32
    }

    /// A search to `depth` has scored `error` above the corrected evaluation.
    #[inline]
    pub(crate) fn note_error(&mut self, ply: usize, error: i32, depth: i32) {
        let weight = depth.clamp(0, 8 * PLY) + PLY;
        let bonus = error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * weight / (4 * PLY);
        nudge(&mut self.corrections[self.line[ply + 1].0 as usize], bonus);
    }
}
