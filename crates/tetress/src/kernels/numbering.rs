//! Numbers the placements that fit on a board, and finds for each cell those that cover it.
//!
//! A crowded board has room for a few hundred of the 2,299 placements at most, so a set of them fits in
//! one or two vector registers. Moves that clear nothing only take placements away, so one numbering
//! also serves the positions that they lead to.

use fearless_simd::{Simd, SimdInt};

use super::fitting::live_placements;
use crate::shapes::for_each_shape;
use crate::{Bitboard, Cell, Move, MoveSet};

/// The most words that a [`Set`] has.
const MOST_WORDS: usize = 8;

/// Fewer placements than this can be numbered.
pub(super) const LIMIT: u16 = 64 * MOST_WORDS as u16;

/// A set of up to `64 × WORDS` numbered placements.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Set<const WORDS: usize>(pub(super) [u64; WORDS]);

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

/// Where a cell's set is in a [`ByCell`]: twice its index. An address can be scaled by a word for
/// free, so this spares the smallest sets a shift, and being a byte it needs no bounds check.
#[derive(Clone, Copy)]
pub(super) struct Slot(u8);

/// The slots of each move's cells. Rounding up to a power of two lets a mask stand in for a check.
static SLOTS: [[Slot; 4]; 4096] = {
    let (mut slots, mut index) = ([[Slot(0); 4]; _], 0);
    while index < Move::COUNT {
        slots[index] = Slot::of_each(Move(index as u16).unsorted_cells());
        index += 1;
    }
    slots
};

/// The slots of each cell's neighbours.
static NEIGHBOURS: [[Slot; 4]; 128] = {
    let (mut slots, mut index) = ([[Slot(0); 4]; _], 0);
    while index < Cell::COUNT {
        let cell = Cell(index as u8);
        let around = [cell.offset(-1, 0), cell.offset(1, 0), cell.offset(0, -1), cell.offset(0, 1)];
        slots[index] = Slot::of_each(around);
        index += 1;
    }
    slots
};

impl Slot {
    #[inline(always)]
    pub(super) const fn of(cell: Cell) -> Self {
        Self(cell.0.wrapping_mul(2))
    }

    const fn of_each([a, b, c, d]: [Cell; 4]) -> [Self; 4] {
        [Self::of(a), Self::of(b), Self::of(c), Self::of(d)]
    }

    #[inline(always)]
    pub(super) fn under(mv: Move) -> &'static [Self; 4] {
        &SLOTS[usize::from(mv.0) % SLOTS.len()]
    }

    #[inline(always)]
    pub(super) fn around(cell: Cell) -> &'static [Self; 4] {
        &NEIGHBOURS[cell.index() % NEIGHBOURS.len()]
    }
}

/// A set for each cell, side by side, with room for any byte as a [`Slot`].
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct ByCell([u64; 129 * MOST_WORDS]);

impl ByCell {
    pub(super) const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    pub(super) fn set<const WORDS: usize>(&self, slot: Slot) -> &[u64] {
        &self.0[usize::from(slot.0) * (WORDS / 2)..][..WORDS]
    }

    #[inline(always)]
    pub(super) fn set_mut<const WORDS: usize>(&mut self, slot: Slot) -> &mut [u64] {
        &mut self.0[usize::from(slot.0) * (WORDS / 2)..][..WORDS]
    }
}

/// The counts of placements from which a set needs more words.
pub(super) const OUTGROWS_TWO_WORDS: u16 = 128;
pub(super) const OUTGROWS_FOUR_WORDS: u16 = 256;

/// The placements that fit in some cells, in ascending order.
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    pub(super) cells: Bitboard,
    pub(super) count: u16,
    /// 64 to each word of a [`Set`].
    pub(super) moves: [[Move; 64]; MOST_WORDS],
    pub(super) covering: ByCell,
}

impl Numbering {
    pub(super) const EMPTY: Self = Self {
        cells: Bitboard::EMPTY,
        count: 0,
        moves: [[Move(0); 64]; _],
        covering: ByCell::EMPTY,
    };

    /// Numbers the `count` placements that fit in `cells`, which must be below the [`LIMIT`].
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&mut self, simd: S, cells: Bitboard, count: u16) {
        let live = live_placements(simd, cells);
        (self.cells, self.count) = (cells, count);
        match count {
            ..OUTGROWS_TWO_WORDS => self.number::<2>(&live, count.into()),
            OUTGROWS_TWO_WORDS..OUTGROWS_FOUR_WORDS => self.number::<4>(&live, count.into()),
            _ => self.number::<8>(&live, count.into()),
        }
    }

    #[inline(always)]
    fn number<const WORDS: usize>(&mut self, live: &MoveSet, count: usize) {
        self.moves[..WORDS].fill([Move(0); 64]);
        self.covering.0[..Cell::COUNT * WORDS].fill(0);

        // A loop for each word of `live` would mispredict its end. So each word waits at the number of
        // its first placement, with the step from the last word's moves to its own, and one loop
        // takes them all up.
        let (mut words, mut number) = ([[0; 64]; WORDS], 0);
        for_each_shape!(shape => {
            for (first, step) in [(0, 64), (64, Cell::COUNT as u16 - 64)] {
                let word = (live.0[shape].0 >> first) as u64;
                words.as_flattened_mut()[number] = word;
                number = (number + word.count_ones() as usize) % (64 * WORDS);
                self.moves.as_flattened_mut()[number].0 += step;
            }
        });
        let (mut word, mut first) = (0, 0);
        for (part, words) in words.iter().enumerate().take(count.div_ceil(64)) {
            let (waiting, mut bit) = (&words[..(count - 64 * part).min(64)], 1);
            for (next, mv) in waiting.iter().zip(&mut self.moves[part]) {
                (word, first) = (word | next, first + u32::from(mv.0));
                *mv = Move((first + word.trailing_zeros()) as u16);
                word &= word.wrapping_sub(1);

                for &slot in Slot::under(*mv) {
                    self.covering.set_mut::<WORDS>(slot)[part] |= bit;
                }
                bit <<= 1;
            }
        }
    }
}
