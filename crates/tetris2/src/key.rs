//! Hash keys that never change.

use tilewright_core::SplitMix;

/// A hash of a few words. A state is only a few, so hashing it afresh is as quick as updating a
/// key, and clearing or raising rows costs nothing more.
#[inline]
pub(crate) fn of<const N: usize>(words: [u64; N]) -> u64 {
    let mut salts = SplitMix::new(N as u64);
    words.iter().fold(0, |key, word| key ^ SplitMix::new(word ^ salts.next_u64()).next_u64())
}
