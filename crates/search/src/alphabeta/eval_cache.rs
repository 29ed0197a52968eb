//! Recent evaluations. A selective search deepens in small steps, so it meets most leaves again.

use crate::Score;
use crate::memory::prefetch;

/// Few enough to stay in a core's own cache.
const SLOTS: usize = 1 << 16;

/// Not zero, which a game's first position may well have as its key.
const VACANT: u64 = u64::MAX;

/// Each slot is a key with a score in its low bits. The slot's index stands in for those.
pub(crate) struct EvalCache(Box<[u64]>);

impl EvalCache {
    pub(crate) fn new() -> Self {
        Self(vec![VACANT; SLOTS].into())
    }

    pub(crate) fn clear(&mut self) {
        self.0.fill(VACANT);
    }

    #[inline]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    /// The score of the position with this key, from `evaluate` unless it is remembered.
    #[inline]
    pub(crate) fn score(&mut self, key: u64, evaluate: impl FnOnce() -> Score) -> Score {
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) >> 16 != 0 {
            *slot = key & !0xFFFF | u64::from(evaluate().0 as u16);
        }
        Score(*slot as i16)
    }
}
