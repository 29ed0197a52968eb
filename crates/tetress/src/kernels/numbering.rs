//! Numbers the placements that fit on a board, and finds for each cell those that cover it.
//!
//! A mid-game board has room for a few hundred of the 2,299 placements, so a set of them fits in
//! one or two vector registers.

use fearless_simd::Simd;

use crate::{Bitboard, Move, MoveSet};

/// A set of up to `64 × WORDS` numbered placements.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Set<const WORDS: usize>(pub(super) [u64; WORDS]);

/// A set for each cell. Rounding 121 up to a power of two lets a mask stand in for a bounds check.
#[repr(align(64))]
pub(super) struct ByCell<const WORDS: usize>(pub(super) [Set<WORDS>; 128]);

impl<const WORDS: usize> Set<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);
}

/// The placements that fit, in ascending order.
pub(super) struct Numbering<const WORDS: usize> {
    pub(super) moves: [[Move; 64]; WORDS],
    pub(super) covering: ByCell<WORDS>,
}

impl<const WORDS: usize> Numbering<WORDS> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self { moves: [[Move(0); 64]; WORDS], covering: ByCell([Set::EMPTY; 128]) }
    }

    /// Numbers `live`, which must have at most `64 × WORDS` placements, all within `empty`.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, _simd: S, live: &MoveSet, _empty: Bitboard) {
        let mut number = 0;
        for (shape, anchors) in live.0.iter().enumerate() {
            anchors.into_iter().for_each(
                #[inline(always)]
                |anchor| {
                    let mv = Move::new(shape, anchor);
                    let (word, bit) = (number / 64, number % 64);
                    self.moves[word][bit] = mv;
                    for cell in mv.unsorted_cells() {
                        self.covering.0[cell.index() % 128].0[word] |= 1 << bit;
                    }
                    number += 1;
                },
            );
        }
    }
}
