//! Keeping threads out of each other's subtrees.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The positions that some thread is searching now, so that others take another move first (the
/// idea of Weill's ABDADA). It is only a hint, so collisions and races do no harm.
pub(crate) struct BusyNodes(Box<[AtomicU64]>);

/// Marks a position as busy until it is dropped.
pub(crate) struct Claim<'a>(&'a AtomicU64);

impl BusyNodes {
    const SLOTS: usize = 4096;

    pub(crate) fn new() -> Self {
        Self((0..Self::SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % Self::SLOTS]
    }

    #[inline]
    pub(crate) fn has(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    #[inline]
    pub(crate) fn mark(&self, key: u64) {
        self.slot(key).store(key, Relaxed);
    }

    #[inline]
    pub(crate) fn release(&self, key: u64) {
        self.slot(key).store(0, Relaxed);
    }

    #[inline]
    pub(crate) fn claim(&self, key: u64) -> Claim<'_> {
        self.mark(key);
        Claim(self.slot(key))
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
