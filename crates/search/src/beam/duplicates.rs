//! The best score with which each recent state was reached. Most children are duplicates, and
//! looking one up costs far less than evaluating it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SCORE: u64 = (1 << 24) - 1;

/// Each slot is a key with a score in its low bits. The slot's index stands in for those.
#[derive(Default)]
pub(super) struct DuplicateTable(Vec<AtomicU64>);

impl DuplicateTable {
    /// Slots for each state of a level: its children, and those on the next few levels.
    pub(super) const SLOTS_PER_STATE: usize = 32;

    /// Makes room for levels of `width` states. Growing forgets everything.
    pub(super) fn reserve(&mut self, width: usize) {
        grow(&mut self.0, width * Self::SLOTS_PER_STATE);
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize & (self.0.len() - 1)]
    }

    /// Whether the state is not known to have been reached with `score` or more.
    #[inline(always)]
    pub(super) fn is_new(&self, key: u64, score: u32) -> bool {
        let slot = self.slot(key).load(Relaxed);
        ((slot ^ key) > SCORE) | (slot & SCORE <= u64::from(score))
    }

    #[inline(always)]
    pub(super) fn store(&self, key: u64, score: u32) {
        // One more, so that an empty slot matches nothing.
        self.slot(key).store(key & !SCORE | u64::from(score + 1) & SCORE, Relaxed);
    }
}

/// Replaces a table of fewer slots with an empty one of at most twice as many, a power of two.
pub(super) fn grow(table: &mut Vec<AtomicU64>, slots: usize) {
    let slots = slots.max(1024).next_power_of_two();
    if slots > table.len() {
        *table = Vec::new();
        table.resize_with(slots, AtomicU64::default);
    }
}
