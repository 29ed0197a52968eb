//! The words that a kernel handles at once: one on the scalar path, and four on the others.

use std::ops::{Add, BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

/// Consecutive words of a grid. Every operator works on each word apart.
pub(super) trait Lanes:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;

    /// The first words of a slice. `self` only proves that the processor has the instructions.
    fn load(self, words: &[u64]) -> Self;

    fn store(self, words: &mut [u64]);

    /// Each word's number of set bits.
    fn ones(self) -> Self;

    /// The words, added up.
    fn total(self) -> u64;

    /// A bit for each word that is not zero.
    fn filled(self) -> u8;
}

impl Lanes for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn load(self, words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn ones(self) -> Self {
        self.count_ones().into()
    }

    #[inline(always)]
    fn total(self) -> u64 {
        self
    }

    #[inline(always)]
    fn filled(self) -> u8 {
        (self != 0).into()
    }
}

impl<S: Simd> Lanes for u64x4<S> {
    const WORDS: usize = 4;

    #[inline(always)]
    fn load(self, words: &[u64]) -> Self {
        Self::from_slice(self.simd, &words[..4])
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        self.store_slice(&mut words[..4]);
    }

    #[inline(always)]
    fn ones(self) -> Self {
        self.count_ones()
    }

    #[inline(always)]
    fn total(self) -> u64 {
        self[0] + self[1] + self[2] + self[3]
    }

    #[inline(always)]
    fn filled(self) -> u8 {
        self.simd_eq(0).to_bitmask() as u8 ^ 0b1111
    }
}
