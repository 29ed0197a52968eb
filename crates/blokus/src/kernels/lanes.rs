//! The words that a kernel handles at once: one on the scalar path, and a vector on the others.

use std::ops::{Add, BitAnd, BitOr, Not, Shl, Shr};

use fearless_simd::prelude::*;
use fearless_simd::{u64x2, u64x4, u64x8};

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

    /// The words that begin one further on, where `next` follows these.
    fn advanced(self, next: Self) -> Self;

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
    fn advanced(self, next: Self) -> Self {
        next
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

macro_rules! impl_lanes {
    ($($vector:ident: $words:literal),+) => {$(
        impl<S: Simd> Lanes for $vector<S> {
            const WORDS: usize = $words;

            #[inline(always)]
            fn load(self, words: &[u64]) -> Self {
                Self::from_slice(self.simd, &words[..$words])
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                self.store_slice(&mut words[..$words]);
            }

            #[inline(always)]
            fn advanced(self, next: Self) -> Self {
                self.slide::<1>(next)
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones()
            }

            #[inline(always)]
            fn total(self) -> u64 {
                self.reduce_sum()
            }

            #[inline(always)]
            fn filled(self) -> u8 {
                (self.simd_eq(0).to_bitmask() ^ ((1 << $words) - 1)) as u8
            }
        }
    )+};
}

impl_lanes!(u64x2: 2, u64x4: 4, u64x8: 8);
