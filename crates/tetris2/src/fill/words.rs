//! The four words of a bitboard, in ordinary registers or in a vector.

use std::ops::{BitAnd, BitOr};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::Bitboard;
use crate::cell::STRIDE;

/// What the fill does to a bitboard. Unlike [`Bitboard`]'s own shifts these leave noise outside
/// the field, which vanishes in the AND that every use ends in.
pub(super) trait Words: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// `cells`, held in the same way as `self`.
    fn load(self, cells: Bitboard) -> Self;
    fn store(self) -> Bitboard;
    fn is_zero(self) -> bool;
    fn without(self, other: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn raised(self, rows: u32) -> Self;
    fn lowered(self, rows: u32) -> Self;
    fn leftward(self) -> Self;
    fn rightward(self) -> Self;
}

impl Words for Bitboard {
    #[inline(always)]
    fn load(self, cells: Bitboard) -> Self {
        cells
    }

    #[inline(always)]
    fn store(self) -> Bitboard {
        self
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        let [a, b, c, d] = self.0;
        a | b | c | d == 0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(always)]
    fn raised(self, rows: u32) -> Self {
        self.map(|word| word >> rows)
    }

    #[inline(always)]
    fn lowered(self, rows: u32) -> Self {
        self.map(|word| word << rows)
    }

    #[inline(always)]
    fn leftward(self) -> Self {
        self.left()
    }

    #[inline(always)]
    fn rightward(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d << STRIDE, a, b, c])
    }
}

impl<S: Simd> Words for u64x4<S> {
    #[inline(always)]
    fn load(self, cells: Bitboard) -> Self {
        Self::load_array(self.simd, cells.0)
    }

    #[inline(always)]
    fn store(self) -> Bitboard {
        Bitboard(self.to_array())
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn raised(self, rows: u32) -> Self {
        self >> rows
    }

    #[inline(always)]
    fn lowered(self, rows: u32) -> Self {
        self << rows
    }

    #[inline(always)]
    fn leftward(self) -> Self {
        self.slide::<1>(self >> STRIDE)
    }

    #[inline(always)]
    fn rightward(self) -> Self {
        (self << STRIDE).slide::<3>(self)
    }
}
