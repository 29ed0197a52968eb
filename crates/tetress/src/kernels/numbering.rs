//! Numbers the placements that fit on a board, and finds for each cell those that cover it.
//!
//! A crowded board has room for a few hundred of the 2,299 placements at most, so a set of them fits in
//! one or two vector registers.

use fearless_simd::{Simd, SimdInt};

use crate::shapes::for_each_shape;
use crate::{Cell, Move, MoveSet};

/// A set of up to `64 × WORDS` numbered placements.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Set<const WORDS: usize>(pub(super) [u64; WORDS]);

/// A set for each cell. Rounding 121 up to a power of two lets a mask stand in for a bounds check.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ByCell<const WORDS: usize>(pub(super) [Set<WORDS>; 128]);

impl<const WORDS: usize> ByCell<WORDS> {
    pub(crate) const EMPTY: Self = Self([Set::EMPTY; 128]);
}

impl<const WORDS: usize> Set<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);

    /// The set's `part`th vector.
    #[inline(always)]
    pub(super) fn part<S: Simd, V: SimdInt<S, Element = u64>>(&self, simd: S, part: usize) -> V {
        V::from_slice(simd, &self.0[part * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    pub(super) fn set_part<S: Simd, V: SimdInt<S, Element = u64>>(&mut self, part: usize, to: V) {
        to.store_slice(&mut self.0[part * V::LEN..][..V::LEN]);
    }
}

/// The placements that fit, in ascending order.
pub(super) struct Numbering<const WORDS: usize> {
    /// 64 to each word of a [`Set`].
    pub(super) moves: [[Move; 64]; WORDS],
    pub(super) covering: ByCell<WORDS>,
}

impl<const WORDS: usize> Numbering<WORDS> {
    pub(super) const EMPTY: Self = Self { moves: [[Move(0); 64]; WORDS], covering: ByCell::EMPTY };

    /// Numbers the `count` placements of `live`, which must be fewer than `64 × WORDS`.
    #[inline(always)]
    pub(super) fn fill(&mut self, live: &MoveSet, count: usize) {
        // A loop for each word of `live` would mispredict its end. So each word waits at the number of
        // its first placement, with the move of its first bit, and one loop takes them all up.
        let (mut words, mut number) = ([[0; 64]; WORDS], 0);
        for_each_shape!(shape => {
            for first in [0, 64] {
                let word = (live.0[shape].0 >> first) as u64;
                words.as_flattened_mut()[number % (64 * WORDS)] = word;
                self.moves.as_flattened_mut()[number % (64 * WORDS)] = Move::new(shape, Cell(first));
                number += word.count_ones() as usize;
            }
        });
        let (mut word, mut first) = (0, 0);
        for (part, words) in words.iter().enumerate().take(count.div_ceil(64)) {
            for (bit, next) in words[..(count - 64 * part).min(64)].iter().enumerate() {
                (word, first) = (word | next, first.max(u32::from(self.moves[part][bit].0)));
                let mv = Move((first + word.trailing_zeros()) as u16);
                word &= word.wrapping_sub(1);

                self.moves[part][bit] = mv;
                for cell in mv.unsorted_cells() {
                    self.covering.0[cell.index() % 128].0[part] |= 1 << bit;
                }
            }
        }
    }
}
