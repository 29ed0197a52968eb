//! The transposition table, shared by threads without locks.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::selectivity::PLY;
use crate::Score;
use crate::memory::{prefer_huge_pages, prefetch};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// What is known about a position. Wins and losses are counted from that position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) best_move: Option<u16>,
    pub(crate) score: Score,
    pub(crate) depth: i32,
    pub(crate) bound: Bound,
    /// The bound rests on no estimate, so it holds at every depth.
    pub(crate) proven: bool,
}

impl Entry {
    fn pack(self, age: u8) -> u64 {
        u64::from(self.best_move.unwrap_or(u16::MAX))
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.depth as u16) << 32
            | u64::from(age) << 48
            | (self.bound as u64) << 56
            | u64::from(self.proven) << 58
    }

    fn unpack(word: u64) -> Option<Self> {
        Some(Self {
            best_move: Some(word as u16).filter(|&index| index != u16::MAX),
            score: Score((word >> 16) as i16),
            depth: i32::from((word >> 32) as i16),
            bound: match word >> 56 & 3 {
                0 => return None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            proven: word >> 58 & 1 == 1,
        })
    }
}

/// The key is stored in an exclusive or with the entry (Hyatt and Mann's scheme), so a slot that two threads
/// wrote half each matches no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    word: AtomicU64,
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct TranspositionTable {
    buckets: Vec<Bucket>,
    age: u8,
}

impl TranspositionTable {
    /// A table of this size, or of one bucket if that is more.
    pub(crate) fn new(bytes: usize) -> Result<Self, TryReserveError> {
        let count = (bytes / size_of::<Bucket>()).max(1);
        let mut buckets = Vec::new();
        buckets.try_reserve_exact(count)?;
        prefer_huge_pages(buckets.spare_capacity_mut());
        buckets.resize_with(count, Bucket::default);
        Ok(Self { buckets, age: 0 })
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// Empties the slots whose entries are not to be kept.
    pub(crate) fn retain(&mut self, keep: impl Fn(Entry) -> bool) {
        for slot in self.buckets.iter_mut().flat_map(|bucket| &mut bucket.0) {
            if Entry::unpack(*slot.word.get_mut()).is_some_and(|entry| !keep(entry)) {
                *slot = Slot::default();
            }
        }
    }

    /// Makes everything stored so far the first to be replaced.
    pub(crate) fn new_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub(crate) fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).0.iter().find_map(|slot| {
            let word = slot.word.load(Relaxed);
            if slot.check.load(Relaxed) ^ word == key { Entry::unpack(word) } else { None }
        })
    }

    #[inline]
    pub(crate) fn store(&self, key: u64, mut entry: Entry) {
        let slots = &self.bucket(key).0;
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot in slots {
            let word = slot.word.load(Relaxed);
            if slot.check.load(Relaxed) ^ word == key
                && let Some(old) = Entry::unpack(word)
            {
                let decided = old.proven && old.score.is_decisive();
                if !entry.proven && (decided || old.depth > entry.depth + 2 * PLY) {
                    entry = old;
                }
                entry.best_move = entry.best_move.or(old.best_move);
                victim = slot;
                break;
            }
            let searches_ago = self.age.wrapping_sub((word >> 48) as u8);
            let depth = if word == 0 { i16::MIN } else { (word >> 32) as i16 };
            let worth = i32::from(depth) - 4 * PLY * i32::from(searches_ago);
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let word = entry.pack(self.age);
        victim.check.store(key ^ word, Relaxed);
        victim.word.store(word, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(plies: i32) -> Entry {
        let (best_move, score) = (Some(7), Score::from_value(-plies));
        Entry { best_move, score, depth: plies * PLY, bound: Bound::Upper, proven: false }
    }

    #[test]
    fn the_shallowest_entry_goes_first_unless_another_is_old() {
        let mut table = TranspositionTable::new(0).unwrap();
        assert_eq!(table.probe(0), None);
        for (key, plies) in [(1, 5), (2, 1), (3, 4), (4, 3), (5, 2)] {
            table.store(key, entry(plies));
        }
        assert_eq!((table.probe(1), table.probe(2)), (Some(entry(5)), None));

        table.new_search();
        table.new_search();
        for key in 6..10 {
            table.store(key, entry(1));
        }
        assert!((6..10).all(|key| table.probe(key) == Some(entry(1))));
    }

    #[test]
    fn an_estimate_does_not_replace_a_proof() {
        let table = TranspositionTable::new(0).unwrap();
        let proof = Entry { score: -Score::win_in(4), proven: true, ..entry(1) };
        table.store(1, proof);
        table.store(1, entry(9));
        assert_eq!(table.probe(1), Some(proof));
    }
}
