//! Several bitboards in one vector register.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{Simd, SimdInt};

use crate::torus::Boards;

/// A vector of words, two to a bitboard.
#[derive(Clone, Copy)]
pub(super) struct Lanes<S, V>(pub(super) V, PhantomData<S>);

impl<S: Simd, V: SimdInt<S, Element = u64>> Lanes<S, V> {
    pub(super) const BOARDS: usize = V::LEN / 2;

    /// The first [`BOARDS`](Self::BOARDS) of these.
    #[inline(always)]
    pub(super) fn load(simd: S, boards: &[u128]) -> Self {
        let word = |index: usize| (boards[index / 2] >> (index % 2 * 64)) as u64;
        Self(V::from_fn(simd, word), PhantomData)
    }

    #[inline(always)]
    pub(super) fn store(self, boards: &mut [u128]) {
        for (index, board) in boards[..Self::BOARDS].iter_mut().enumerate() {
            *board = u128::from(self.0[2 * index]) | u128::from(self.0[2 * index + 1]) << 64;
        }
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>> Boards for Lanes<S, V> {
    #[inline(always)]
    fn filled(self, bits: u128) -> Self {
        Self::load(self.0.token(), &[bits; 4])
    }

    #[inline(always)]
    fn rotated(self, bits: i32) -> Self {
        let swapped = self.0.slide_within_blocks::<1>(self.0);
        let by = bits.unsigned_abs();
        let words = if bits > 0 {
            self.0 >> by | swapped << (64 - by)
        } else {
            self.0 << by | swapped >> (64 - by)
        };
        Self(words, PhantomData)
    }
}

impl<S: Simd, V: SimdInt<S>> BitAnd for Lanes<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, PhantomData)
    }
}

impl<S: Simd, V: SimdInt<S>> BitOr for Lanes<S, V> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, PhantomData)
    }
}

impl<S: Simd, V: SimdInt<S>> Not for Lanes<S, V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0, PhantomData)
    }
}
