//! The threads of a search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::beam::{Alone, Crew};

/// The positions that some thread is searching now, so that others take another move first (the
/// idea of Weill's ABDADA). It is only a hint, so collisions and races do no harm.
pub(crate) struct Busy(Box<[AtomicU64]>);

/// Marks a position as busy until it is dropped.
pub(crate) struct Claim<'a>(&'a AtomicU64);

impl Busy {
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
    pub(crate) fn claim(&self, key: u64) -> Claim<'_> {
        self.slot(key).store(key, Relaxed);
        Claim(self.slot(key))
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// The calling thread, and a pool for any others.
#[derive(Debug)]
pub struct Team {
    pub(crate) size: usize,
    #[cfg(feature = "threads")]
    pub(crate) pool: Option<std::sync::Arc<rayon::ThreadPool>>,
}

impl Default for Team {
    /// The calling thread alone.
    fn default() -> Self {
        Self {
            size: 1,
            #[cfg(feature = "threads")]
            pool: None,
        }
    }
}

impl Crew for Team {
    fn size(&self) -> usize {
        self.size
    }

    fn run<T: Send>(&self, members: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        #[cfg(feature = "threads")]
        if let (Some(pool), [leader, helpers @ ..]) = (&self.pool, &mut *members)
            && !helpers.is_empty()
        {
            return pool.in_place_scope(|scope| {
                for (index, helper) in helpers.iter_mut().enumerate() {
                    let work = &work;
                    scope.spawn(move |_| work(index + 1, helper));
                }
                work(0, leader);
            });
        }
        Alone.run(members, work);
    }
}
