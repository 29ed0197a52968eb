//! A small number for each cell, worked out for 64 cells at a time.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use tilewright_engine::simd::dispatch;

use crate::{Bitboard, Cell, Variant};

/// Zeros lie before and after the rows, so that every cell has all its surroundings.
const MARGIN: usize = 64;
const ROOM: usize = 512;

/// Each row ends in at least one spare byte.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ByteBoard([u8; MARGIN + ROOM]);

impl Default for ByteBoard {
    fn default() -> Self {
        Self([0; _])
    }
}

/// The distance between rows, and the number of vectors that hold them.
#[derive(Clone, Copy)]
struct Geometry {
    stride: usize,
    vectors: usize,
}

impl Geometry {
    #[inline(always)]
    fn of<V: Variant>() -> Self {
        let stride = Bitboard::<V>::ROW_BITS;
        Self { stride, vectors: usize::from(V::SIZE).div_ceil(64 / stride) }
    }
}

/// Where a cell is in a [`ByteBoard`].
#[inline(always)]
pub(crate) fn index_of<V: Variant>(cell: Cell<V>) -> usize {
    usize::from(cell.row()) * Bitboard::<V>::ROW_BITS + usize::from(cell.column())
}

impl ByteBoard {
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> u8 {
        self.0[MARGIN + index % ROOM]
    }

    /// Gives each cell the sum of the weights of the sets that it is in.
    #[inline(always)]
    pub(crate) fn weigh<V: Variant, const N: usize>(&mut self, sets: [(u8, &Bitboard<V>); N]) {
        self.weigh_words(Geometry::of::<V>(), &sets.map(|(weight, set)| (weight, set.words())));
    }

    /// Gives each cell a bit for each of the eight round it that is 1 in `set`, by row and then
    /// column.
    #[inline(always)]
    pub(crate) fn rings_of<V: Variant>(&mut self, set: &Self) {
        self.find_rings(Geometry::of::<V>(), set);
    }

    /// Gives each cell the number of 1s that `set` has in the 5×5 cells round it. `board` is 1 on
    /// every cell.
    #[inline(always)]
    pub(crate) fn densities_of<V: Variant>(
        &mut self,
        set: &Self,
        board: &Self,
        scratch: &mut Self,
    ) {
        self.find_densities(Geometry::of::<V>(), set, board, scratch);
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize, offset: isize) -> u8x64<S> {
        u8x64::from_slice(simd, &self.0[(MARGIN + 64 * vector).wrapping_add_signed(offset)..][..64])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, index: usize, bytes: u8x64<S>) {
        bytes.store_slice(&mut self.0[MARGIN + index..][..64]);
    }

    fn weigh_words(&mut self, Geometry { stride, vectors }: Geometry, sets: &[(u8, &[u64])]) {
        let bits_in_word = 64 - 64 % stride as u8 as usize;
        dispatch!(simd => {
            for word in 0..vectors {
                let mut sums = u8x64::splat(simd, 0);
                for &(weight, words) in sets {
                    sums = mask8x64::from_bitmask(simd, words[word]).select(sums + weight, sums);
                }
                self.store(word * bits_in_word, sums);
            }
        });
    }

    fn find_rings(&mut self, Geometry { stride, vectors }: Geometry, set: &Self) {
        let up = (stride % 32) as isize;
        dispatch!(simd => {
            for vector in 0..vectors.min(7) {
                let mut ring = u8x64::splat(simd, 0);
                for offset in [up + 1, up, up - 1, 1, -1, 1 - up, -up, -1 - up] {
                    ring = ring + ring + set.load(simd, vector, offset);
                }
                self.store(64 * vector, ring);
            }
        });
    }

    fn find_densities(&mut self, geometry: Geometry, set: &Self, board: &Self, across: &mut Self) {
        let (up, vectors) = ((geometry.stride % 32) as isize, geometry.vectors.min(7));
        dispatch!(simd => {
            for vector in 0..vectors {
                let mut sums = set.load(simd, vector, 0);
                // One spare byte parts the rows, so the second step must not cross it.
                for step in [-1, 1] {
                    let further = set.load(simd, vector, 2 * step) & board.load(simd, vector, step);
                    sums = sums + set.load(simd, vector, step) + further;
                }
                across.store(64 * vector, sums);
            }
            for vector in 0..vectors {
                let mut sums = u8x64::splat(simd, 0);
                for rows in [-2, -1, 0, 1, 2] {
                    sums += across.load(simd, vector, rows * up);
                }
                self.store(64 * vector, sums);
            }
        });
    }
}
