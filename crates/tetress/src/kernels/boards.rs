//! Shifts round the torus and shape fitting, for one bitboard or a vector of them.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{Simd, SimdInt};

use crate::bitboard::{BOTTOM_ROW, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW};
use crate::shapes::{Offset, SHAPES};

/// One or more bitboards, worked on side by side.
///
/// Shifts leave noise in the seven spare bits. It never reaches a cell, and it vanishes in the
/// AND with an unshifted board that every use ends in.
pub(crate) trait Boards:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// As many copies of `bits` as `self` has boards.
    fn filled(self, bits: u128) -> Self;

    /// Each board rotated, by 1 to 63 bits either way; positive is towards bit 0.
    fn rotated(self, bits: i32) -> Self;

    /// A shift by `step` bits, but by `wrap` bits on the edge where the torus closes.
    #[inline(always)]
    fn shifted(self, step: i32, edge: u128, wrap: i32) -> Self {
        let edge = self.filled(edge);
        (self.rotated(step) & !edge) | (self.rotated(wrap) & edge)
    }

    /// The cells whose neighbour to the north is in the set.
    #[inline(always)]
    fn north(self) -> Self {
        self.shifted(-11, TOP_ROW, -18)
    }

    #[inline(always)]
    fn south(self) -> Self {
        self.shifted(11, BOTTOM_ROW, 18)
    }

    #[inline(always)]
    fn west(self) -> Self {
        self.shifted(-1, LEFT_COLUMN, 10)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.shifted(1, RIGHT_COLUMN, -10)
    }

    /// The cells with a neighbour in the set.
    #[inline(always)]
    fn beside(self) -> Self {
        self.north() | self.south() | self.west() | self.east()
    }
}

impl Boards for u128 {
    #[inline(always)]
    fn filled(self, bits: u128) -> Self {
        bits
    }

    #[inline(always)]
    fn rotated(self, bits: i32) -> Self {
        self.rotate_right(bits.rem_euclid(128) as u32)
    }
}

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

/// A set of cells, and a shifted copy of it for each [`Offset`].
pub(super) struct Room<B> {
    cells: B,
    shifted: [B; Offset::COUNT],
}

impl<B: Boards> Room<B> {
    #[inline(always)]
    pub(super) fn new(cells: B) -> Self {
        let (north, south, east) = (cells.north(), cells.south(), cells.east());
        let shifted = [
            north,
            south,
            cells.west(),
            east,
            north.west(),
            north.east(),
            south.west(),
            south.east(),
            south.south(),
            east.east(),
        ];
        Self { cells, shifted }
    }

    /// The anchors at which `shape` lies wholly in the set.
    #[inline(always)]
    pub(super) fn fits(&self, shape: usize) -> B {
        let [a, b, c] = SHAPES[shape];
        self.cells & self.shifted[a as usize] & self.shifted[b as usize] & self.shifted[c as usize]
    }
}

/// The cells that some placements cover: the inverse of [`Room`].
pub(super) struct Footprint<B> {
    anchors: B,
    by_offset: [B; Offset::COUNT],
}

impl<B: Boards> Footprint<B> {
    #[inline(always)]
    pub(super) fn new(nothing: B) -> Self {
        Self { anchors: nothing, by_offset: [nothing; Offset::COUNT] }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, shape: usize, anchors: B) {
        self.anchors = self.anchors | anchors;
        for offset in SHAPES[shape] {
            self.by_offset[offset as usize] = self.by_offset[offset as usize] | anchors;
        }
    }

    /// The cells, with noise in the spare bits.
    #[inline(always)]
    pub(super) fn cells(&self) -> B {
        let [n, s, w, e, nw, ne, sw, se, far_s, far_e] = self.by_offset;
        let above = n | nw.east() | ne.west();
        let below = s | sw.east() | se.west() | far_s.north();
        self.anchors | above.south() | below.north() | w.east() | (e | far_e.west()).west()
    }
}
