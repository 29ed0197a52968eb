//! Recent evaluations. A selective search deepens in small steps, so it meets most leaves again.

use crate::Score;
use crate::memory::prefetch;

/// Few enough to stay in a core's own cache.
const SLOTS: usize = 1 << 16;

/// Not zero, which a game's first position may well have as its key.
const VACANT: u64 = u64::MAX;

/// The scores of recent positions, by their keys, for an evaluation that is slow.
// Each slot is a key with a score in its low bits. The slot's index stands in for those.
#[derive(Clone)]
pub struct EvalCache(Box<[u64]>);

impl Default for EvalCache {
    fn default() -> Self {
        Self(vec![VACANT; SLOTS].into())
    }
}

impl EvalCache {
    /// Forgets every score.
    pub fn clear(&mut self) {
        self.0.fill(VACANT);
    }

    /// Starts to fetch what is remembered for this key.
    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    /// The score of the position with this key, if it is remembered.
    #[inline]
    pub fn get(&self, key: u64) -> Option<Score> {
        let slot = self.0[key as usize % SLOTS];
        ((slot ^ key) >> 16 == 0).then_some(Score(slot as i16))
    }

    /// Remembers a score.
    #[inline]
    pub fn insert(&mut self, key: u64, score: Score) {
        self.0[key as usize % SLOTS] = key & !0xFFFF | u64::from(score.0 as u16);
    }

    /// The score of the position with this key, from `evaluate` unless it is remembered.
    #[inline]
    pub fn score(&mut self, key: u64, evaluate: impl FnOnce() -> Score) -> Score {
        self.get(key).unwrap_or_else(|| {
            let score = evaluate();
            self.insert(key, score);
            score
        })
    }
}
