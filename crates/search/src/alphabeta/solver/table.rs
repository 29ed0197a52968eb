//! The solver's table: proven bounds, one word each.
//!
//! It starts small, and grows into its memory with the work done. So a small solve stays in the
//! processor's cache, and clearing it takes microseconds.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Score;
use crate::memory::{prefer_huge_pages, prefetch};

// A word, from the top: 42 bits of the key, whether it is a lower bound, the score, and 5 bits for
// the logarithm of the work. The bucket stands for the key's other bits. Zero is an empty slot.
const KEY_SHIFT: u32 = 22;
const LOWER: u64 = 1 << 21;
const SCORE_SHIFT: u32 = 5;
const WORK: u64 = 31;

const SLOTS: usize = 4;

/// The table starts with at least this many buckets, and grows by this power of two.
const FIRST_BUCKETS: usize = 1 << 11;
const GROWTH_SHIFT: u32 = 2;

/// It grows once this many nodes have been expanded for each slot.
const NODES_PER_SLOT: u64 = 2;

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; SLOTS]);

pub(crate) struct ProofTable {
    buckets: Vec<Bucket>,
    first_length: usize,
    last_length: usize,
    /// How many nodes have been expanded since it was cleared.
    nodes: u64,
}

impl ProofTable {
    /// A table of this size, or of one bucket if that is more.
    pub(crate) fn new(bytes: usize) -> Result<Self, TryReserveError> {
        let (mut first_length, mut shift) = ((bytes / size_of::<Bucket>()).max(1), 0);
        while first_length >> GROWTH_SHIFT >= FIRST_BUCKETS {
            (first_length, shift) = (first_length >> GROWTH_SHIFT, shift + GROWTH_SHIFT);
        }
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(first_length << shift)?;
        buckets.resize_with(first_length, Bucket::default);
        prefer_huge_pages(buckets.spare_capacity_mut());
        Ok(Self { buckets, first_length, last_length: first_length << shift, nodes: 0 })
    }

    pub(super) fn clear(&mut self) {
        self.buckets.clear();
        self.buckets.resize_with(self.first_length, Bucket::default);
        self.nodes = 0;
    }

    /// It keeps what was dearest to find, so old solves would in time crowd out the new.
    pub(super) fn clear_if_crowded(&mut self) {
        if self.nodes > 8 * NODES_PER_SLOT * (self.last_length * SLOTS) as u64 {
            self.clear();
        }
    }

    /// How many more nodes may be expanded before it should grow.
    pub(super) fn room(&self) -> u64 {
        match self.buckets.len() {
            length if length == self.last_length => u64::MAX,
            length => (NODES_PER_SLOT * (length * SLOTS) as u64).saturating_sub(self.nodes),
        }
    }

    /// Notes that this many more nodes have been expanded.
    pub(super) fn count(&mut self, nodes: u64) {
        self.nodes = self.nodes.saturating_add(nodes);
    }

    pub(super) fn grow_if_full(&mut self) {
        // Threads pause when the first has had its share, so they may leave a little room.
        while self.room() <= self.buckets.len() as u64 {
            let length = self.buckets.len();
            self.buckets.resize_with(length << GROWTH_SHIFT, Bucket::default);
            // A word does not say which of the new buckets is its own, so each gets a copy. The
            // copies are the first to be replaced.
            for index in (0..length).rev() {
                let words = self.buckets[index].0.each_mut().map(|slot| *slot.get_mut() & !WORK);
                self.buckets[index << GROWTH_SHIFT..][..1 << GROWTH_SHIFT]
                    .fill_with(|| Bucket(words.map(AtomicU64::new)));
            }
        }
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[AtomicU64; SLOTS] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].0
    }

    /// Sends for the bucket that a probe will soon read.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    /// A bound that tells whether the position is worth at least `beta`. Wins and losses are
    /// counted from the position.
    #[inline(always)]
    pub(super) fn probe(&self, key: u64, beta: Score) -> Option<Score> {
        for slot in self.bucket(key) {
            let word = slot.load(Relaxed);
            if (word ^ key << KEY_SHIFT) >> KEY_SHIFT == 0 && word != 0 {
                let score = Score((word >> SCORE_SHIFT) as i16 ^ i16::MIN);
                if (score >= beta) == (word & LOWER != 0) {
                    return Some(score);
                }
            }
        }
        None
    }

    /// Notes that the position is worth at least `score` if that reaches `beta`, and otherwise at
    /// most `score`. It took `nodes` to find that out.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, score: Score, beta: Score, nodes: u64) {
        let head = key << KEY_SHIFT | if score >= beta { LOWER } else { 0 };
        let slots = self.bucket(key);
        // The same bound of the same position goes first, and then whatever was cheapest to find.
        let rank = |index: usize| {
            let word = slots[index].load(Relaxed);
            let worth =
                if word ^ head < LOWER { 0 } else { (word & WORK) * 2 + 1 + u64::from(word != 0) };
            worth as usize * SLOTS + (index + key as usize) % SLOTS
        };
        let victim =
            (0..SLOTS).map(rank).min().unwrap_or_default().wrapping_sub(key as usize) % SLOTS;
        let work = u64::from((nodes + 1).ilog2()).min(WORK);
        // With its sign bit flipped no score is zero, and so no word is.
        let score = u64::from((score.0 ^ i16::MIN) as u16);
        slots[victim].store(head | score << SCORE_SHIFT | work, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use tilewright_core::SplitMix;

    use super::*;

    #[test]
    fn both_bounds_are_kept_and_each_answers_only_its_side() {
        let table = ProofTable::new(0).unwrap();
        assert_eq!([table.probe(0, Score(1)), table.probe(0, Score(-1))], [None; 2]);
        table.store(0, Score(-3), Score(-5), 1);
        table.store(0, Score(4), Score(9), 1);
        let answers = [-3, -2, 4, 5].map(|beta| table.probe(0, Score(beta)));
        assert_eq!(answers, [Some(Score(-3)), None, None, Some(Score(4))]);
    }

    #[test]
    fn growing_keeps_every_bound_and_clearing_none() {
        let (mut table, mut random) = (ProofTable::new(3 << 20).unwrap(), SplitMix::new(1));
        let keys: Vec<_> = (0..200).map(|_| random.next_u64()).collect();
        let grow_and_count = |table: &mut ProofTable| {
            table.count(u64::MAX);
            table.grow_if_full();
            assert_eq!(size_of_val(&table.buckets[..]), 3 << 20);
            keys.iter().filter(|&&key| table.probe(key, Score(1)).is_some()).count()
        };
        for &key in &keys {
            table.store(key, Score(2), Score(1), 1);
        }
        assert_eq!(grow_and_count(&mut table), keys.len());
        table.clear();
        assert_eq!(grow_and_count(&mut table), 0);
    }
}
