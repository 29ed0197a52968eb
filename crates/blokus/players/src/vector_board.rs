//! A set of cells in a vector register. Left to itself, the compiler takes a large [`Bitboard`]
//! apart for each step up or down.

use std::marker::PhantomData;

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use tilewright_engine::simd::bit_operators;

use crate::{Bitboard, Variant};

#[derive(Clone, Copy)]
pub(crate) struct VectorBoard<V: Variant, S: Simd>(u64x8<S>, PhantomData<V>);

impl<V: Variant, S: Simd> VectorBoard<V, S> {
    const ROW: u32 = Bitboard::<V>::ROW_BITS as u32;
    const TOP_ROW: u32 = (64 / Self::ROW - 1) * Self::ROW;

    #[inline(always)]
    pub(crate) fn load(simd: S, cells: &Bitboard<V>) -> Self {
        let mut words = [0; 8];
        words[..cells.words().len()].copy_from_slice(cells.words());
        Self(u64x8::from_slice(simd, &words), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn cells(self) -> Bitboard<V> {
        Bitboard::from_words(self.0.as_slice())
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.simd_eq(0).all_true()
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0, PhantomData)
    }

    /// These cells, and the `free` ones a step from them.
    #[inline(always)]
    pub(crate) fn grown(self, free: Self) -> Self {
        Self(self.0 | (Self::beside(self.0) | Self::above_and_below(self.0)) & free.0, PhantomData)
    }

    /// The `free` cells that are among these or touch them.
    #[inline(always)]
    pub(crate) fn dilated_within(self, free: Self) -> Self {
        let wide = self.0 | Self::beside(self.0);
        Self((wide | Self::above_and_below(wide)) & free.0, PhantomData)
    }

    /// The `free` cells a diagonal step from these.
    #[inline(always)]
    pub(crate) fn diagonals(self, free: Self) -> Self {
        Self(Self::above_and_below(Self::beside(self.0)) & free.0, PhantomData)
    }

    /// How many of these cells each of up to seven sets has. The counts share a word, so that the
    /// words are added across only once.
    #[inline(always)]
    pub(crate) fn count_in<const N: usize>(self, sets: [Self; N]) -> [usize; N] {
        const BITS: usize = 9;
        let mut packed = u64x8::splat(self.0.simd, 0);
        for (place, set) in sets.into_iter().enumerate() {
            packed |= (self.0 & set.0).count_ones() << (BITS * place) as u32;
        }
        let (total, mut counts) = (packed.reduce_sum(), [0; N]);
        for (place, count) in counts.iter_mut().enumerate() {
            *count = (total >> (BITS * place)) as usize % (1 << BITS);
        }
        counts
    }

    #[inline(always)]
    fn beside(words: u64x8<S>) -> u64x8<S> {
        words << 1 | words >> 1
    }

    #[inline(always)]
    fn above_and_below(words: u64x8<S>) -> u64x8<S> {
        let zero = u64x8::splat(words.simd, 0);
        let (lower, higher) = (zero.slide::<7>(words), words.slide::<1>(zero));
        words << Self::ROW | lower >> Self::TOP_ROW | words >> Self::ROW | higher << Self::TOP_ROW
    }
}

bit_operators!(VectorBoard<V, S> where V: Variant; S: Simd, |a, b, op| Self(op(a.0, b.0), PhantomData));
