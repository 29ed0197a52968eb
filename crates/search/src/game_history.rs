//! The game before a search's root, as far as repetition needs it.

use std::sync::Arc;

use tilewright_core::SplitMix;

/// The keys of the earlier positions, sorted.
#[derive(Clone, Debug)]
pub(crate) struct GameHistory {
    keys: Arc<[u64]>,
    pub(crate) digest: u64,
}

impl GameHistory {
    pub(crate) fn new(keys: impl IntoIterator<Item = u64>) -> Self {
        let mut keys: Vec<u64> = keys.into_iter().collect();
        keys.sort_unstable();
        Self { digest: digest(&keys), keys: keys.into() }
    }

    pub(crate) fn followed_by(&self, keys: &[u64]) -> Self {
        Self::new(self.keys.iter().chain(keys).copied())
    }

    pub(crate) fn occurrences(&self, key: u64) -> usize {
        self.keys.partition_point(|&other| other <= key)
            - self.keys.partition_point(|&other| other < key)
    }

    /// The positions that have come up twice, counting the root.
    pub(crate) fn repeated(&self, root: u64) -> Repeated {
        let runs = self.keys.chunk_by(u64::eq).filter(|run| run.len() > 1 || run[0] == root);
        Repeated(runs.map(|run| run[0]).collect())
    }
}

/// The sorted keys of the positions that have come up twice. To a search they are drawn endings.
/// One that has come up once is like any other, since best play never needs to pass it twice more.
#[derive(Debug, Default)]
pub(crate) struct Repeated(pub(crate) Vec<u64>);

impl Repeated {
    #[inline]
    pub(crate) fn contains(&self, key: u64) -> bool {
        self.0.binary_search(&key).is_ok()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A hash of keys that ignores their order. That of two lists together is the sum of theirs.
pub(crate) fn digest(keys: &[u64]) -> u64 {
    keys.iter().map(|&key| SplitMix::new(key).next_u64()).fold(0, u64::wrapping_add)
}
