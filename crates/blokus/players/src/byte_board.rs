//! A small number for each cell, worked out for 64 cells at a time.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u16x32};

use crate::{Bitboard, Cell, Variant};

/// Zeros lie before and after the rows, so that every cell has all its surroundings.
const MARGIN: usize = 64;
pub(crate) const ROOM: usize = 512;

/// Each row ends in at least one spare byte.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ByteBoard([u8; MARGIN + ROOM]);

impl Default for ByteBoard {
    fn default() -> Self {
        Self([0; _])
    }
}

/// How many vectors hold the board's rows.
#[inline(always)]
pub(crate) const fn vectors<V: Variant>() -> usize {
    (V::SIZE as usize).div_ceil(64 / Bitboard::<V>::ROW_BITS)
}

/// Where a cell is in a [`ByteBoard`].
#[inline(always)]
pub(crate) fn index_of<V: Variant>(cell: Cell<V>) -> usize {
    usize::from(cell.row()) * Bitboard::<V>::ROW_BITS + usize::from(cell.column())
}

/// Calls `visit` with the [`index_of`] each cell, without working out its row and column.
#[inline(always)]
pub(crate) fn for_each_index<V: Variant>(cells: &Bitboard<V>, mut visit: impl FnMut(usize)) {
    for (word, mut bits) in cells.words().iter().copied().enumerate() {
        while bits != 0 {
            visit(word * bits_in_word::<V>() + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// Those of its whole rows.
#[inline(always)]
const fn bits_in_word<V: Variant>() -> usize {
    64 - 64 % Bitboard::<V>::ROW_BITS
}

impl ByteBoard {
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> u8 {
        self.0[MARGIN + index % ROOM]
    }

    /// The numbers of 32 cells, from `index` on.
    #[inline(always)]
    pub(crate) fn widened<S: Simd>(&self, simd: S, index: usize) -> u16x32<S> {
        self.load(simd, index / 64, index as isize % 64).widen().0
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, number: u8) {
        self.0[MARGIN + index % ROOM] = number;
    }

    /// Gives each cell the sum of the weights of the sets that it is in.
    #[inline(always)]
    pub(crate) fn weigh<V: Variant, S: Simd, const N: usize>(
        &mut self,
        simd: S,
        sets: [(u8, &Bitboard<V>); N],
    ) {
        for word in 0..vectors::<V>() {
            let mut sums = u8x64::splat(simd, 0);
            for (weight, set) in sets {
                sums = mask8x64::from_bitmask(simd, set.words()[word]).select(sums + weight, sums);
            }
            self.store(word * bits_in_word::<V>(), sums);
        }
    }

    /// Gives each cell a bit for each of the eight round it that is 1 in `set`, by row and then
    /// column.
    #[inline(always)]
    pub(crate) fn rings_of<V: Variant, S: Simd>(&mut self, simd: S, set: &Self) {
        let up = Bitboard::<V>::ROW_BITS as isize;
        for vector in 0..vectors::<V>() {
            let mut ring = u8x64::splat(simd, 0);
            for offset in [up + 1, up, up - 1, 1, -1, 1 - up, -up, -1 - up] {
                ring = ring + ring + set.load(simd, vector, offset);
            }
            self.store(64 * vector, ring);
        }
    }

    /// Gives each cell the number of 1s that `set` has in the five cells of its row round it.
    /// `board` is 1 on every cell.
    #[inline(always)]
    pub(crate) fn sums_across<V: Variant, S: Simd>(&mut self, simd: S, set: &Self, board: &Self) {
        for vector in 0..vectors::<V>() {
            let mut sums = set.load(simd, vector, 0);
            // One spare byte parts the rows, so the second step must not cross it.
            for step in [-1, 1] {
                let further = set.load(simd, vector, 2 * step) & board.load(simd, vector, step);
                sums = sums + set.load(simd, vector, step) + further;
            }
            self.store(64 * vector, sums);
        }
    }

    /// Gives each cell the sum of `across` in the five cells of its column round it.
    #[inline(always)]
    pub(crate) fn sums_upright<V: Variant, S: Simd>(&mut self, simd: S, across: &Self) {
        for vector in 0..vectors::<V>() {
            let mut sums = u8x64::splat(simd, 0);
            for rows in [-2, -1, 0, 1, 2] {
                sums += across.load(simd, vector, rows * Bitboard::<V>::ROW_BITS as isize);
            }
            self.store(64 * vector, sums);
        }
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize, offset: isize) -> u8x64<S> {
        u8x64::from_slice(simd, &self.0[(MARGIN + 64 * vector).wrapping_add_signed(offset)..][..64])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, index: usize, bytes: u8x64<S>) {
        bytes.store_slice(&mut self.0[MARGIN + index..][..64]);
    }
}
