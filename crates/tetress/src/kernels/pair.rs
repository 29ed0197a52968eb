//! Bitboards side by side in one vector.

use std::marker::PhantomData;
use std::ops::Not;

use fearless_simd::{Simd, SimdBase, SimdInt, u64x4};
use tilewright_simd::bit_operators;

use crate::Bitboard;
use crate::torus::{ALL, Boards};

/// Sets of cells, for vector kernels. Each is two words, the low one first.
#[derive(Clone, Copy, Debug)]
pub struct Packed<S, V>(pub(super) V, PhantomData<S>);

/// Two sets of cells in one vector.
pub type Pair<S> = Packed<S, u64x4<S>>;

/// A vector of 64-bit words.
pub trait Words<S: Simd>: SimdInt<S, Element = u64> {}

impl<S: Simd, V: SimdInt<S, Element = u64>> Words<S> for V {}

impl<S: Simd, V: Words<S>> Packed<S, V> {
    #[inline(always)]
    pub(super) fn of(words: V) -> Self {
        Self(words, PhantomData)
    }

    /// Each word's fellow in its board.
    #[inline(always)]
    pub(super) fn other_words(self) -> V {
        self.0.slide_within_blocks::<1>(self.0)
    }

    #[inline(always)]
    fn by_word(self, low: u64, high: u64) -> V {
        V::from_fn(self.0.token(), |word| [low, high][word % 2])
    }
}

impl<S: Simd> Pair<S> {
    /// Puts two sets in one vector.
    #[inline(always)]
    pub fn new(simd: S, boards: [Bitboard; 2]) -> Self {
        Self::of(u64x4::from_fn(simd, |word| (boards[word / 2].0 >> (word % 2 * 64)) as u64))
    }

    /// Its two sets.
    #[inline(always)]
    pub fn boards(self) -> [Bitboard; 2] {
        let board =
            |low: usize| Bitboard(u128::from(self.0[low]) | u128::from(self.0[low + 1]) << 64);
        [board(0), board(2)]
    }

    /// The two boards in the other order.
    #[inline(always)]
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::of(self.0.slide::<2>(self.0))
    }

    /// As [`Bitboard::neighbours`].
    #[inline(always)]
    #[must_use]
    pub fn neighbours(self) -> Self {
        self.beside() & self.filled(ALL)
    }

    /// The sizes of both sets of four pairs, each of which must hold nothing but cells.
    #[inline(always)]
    pub fn counts([a, b, c, d]: [Self; 4]) -> [[u16; 2]; 4] {
        let words = a.0.count_ones()
            | b.0.count_ones() << 16
            | c.0.count_ones() << 32
            | d.0.count_ones() << 48;
        let sums = words + Self::of(words).other_words();
        let (first, second) = (fields(sums[0]), fields(sums[2]));
        [[first[0], second[0]], [first[1], second[1]], [first[2], second[2]], [first[3], second[3]]]
    }
}

/// The four 16-bit numbers in a word.
#[inline(always)]
pub(super) fn fields(word: u64) -> [u16; 4] {
    [word as u16, (word >> 16) as u16, (word >> 32) as u16, (word >> 48) as u16]
}

impl<S: Simd, V: Words<S>> Boards for Packed<S, V> {
    #[inline(always)]
    fn filled(self, bits: u128) -> Self {
        Self::of(self.by_word(bits as u64, (bits >> 64) as u64))
    }

    #[inline(always)]
    fn rotated(self, bits: i32) -> Self {
        let (by, other) = (bits.unsigned_abs(), self.other_words());
        Self::of(if bits > 0 {
            self.0 >> by | other << (64 - by)
        } else {
            self.0 << by | other >> (64 - by)
        })
    }

    // One shift of the other word both carries between the words and wraps the last row round.
    #[inline(always)]
    fn north(self) -> Self {
        Self::of(self.0 << 11 | self.other_words() >> self.by_word(46, 53))
    }

    #[inline(always)]
    fn south(self) -> Self {
        Self::of(self.0 >> 11 | self.other_words() << self.by_word(53, 46))
    }
}

bit_operators!(Packed<S, V> where S: Simd; V: Words<S>, |a, b, op| Self::of(op(a.0, b.0)));

impl<S: Simd, V: Words<S>> Not for Packed<S, V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::of(!self.0)
    }
}
