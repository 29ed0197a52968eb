//! Seeds and digests. Stored results depend on them, so they must never change.

use tilewright_engine::SplitMix;

/// What random numbers are for. Each use has its own, whatever the run's seed.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    MatchOpenings = 1,
    SelfPlayOpenings = 2,
    Players = 3,
    RandomMoves = 4,
    CheapMoves = 5,
}

impl Stream {
    /// This stream's generator for one item, such as a game, of the run with this seed.
    pub fn generator(self, seed: u64, item: u64) -> SplitMix {
        let mix = |state: u64, word: u64| SplitMix::new(state ^ word).next_u64();
        SplitMix::new([self as u64, seed, item].into_iter().fold(0, mix))
    }
}

/// The FNV-1a hash, which is enough to notice that a file has changed.
pub(crate) fn digest(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, step)
}
