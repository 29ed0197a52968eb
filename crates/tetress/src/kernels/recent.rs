//! The numberings of the last few boards.
//!
//! A search goes from a position to its children, and from each child to its siblings. Unless a line
//! was cleared on the way, their placements were numbered already.

use fearless_simd::Simd;

use super::numbering::{ByCell, LIMIT, Numbering, OUTGROWS_FOUR_WORDS, OUTGROWS_TWO_WORDS, Slot};
use super::pair::Pair;
use super::{counting, outlined};
use crate::Bitboard;

/// A numbering serves three moves on. After that, smaller sets repay the making of a new one.
const MOST_FILLED: u32 = 12;

/// A numbering, with the placements that lie next to each cell.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) numbering: Numbering,
    pub(super) beside: ByCell,
}

#[derive(Clone, Debug)]
pub(crate) struct Recent {
    entries: [Entry; 3],
    /// Indices of the entries, from the one that was used last.
    order: [usize; 3],
}

impl Recent {
    #[expect(clippy::large_stack_arrays, reason = "the rules never allocate; callers may box it")]
    pub(crate) const EMPTY: Self = Self {
        entries: [const { Entry { numbering: Numbering::EMPTY, beside: ByCell::EMPTY } }; _],
        order: [0, 1, 2],
    };

    /// An entry with every placement in the `empty` cells, unless those are too many.
    #[inline(always)]
    pub(super) fn entry<S: Simd>(&mut self, simd: S, empty: Bitboard) -> Option<&Entry> {
        let (mut place, mut cells) = (self.order.len() - 1, empty);
        for (rank, &index) in self.order.iter().enumerate() {
            let numbered = self.entries[index].numbering.cells;
            match [(empty & !numbered).count(), (numbered & !empty).count()] {
                [0, ..=MOST_FILLED] => return Some(self.promote(rank)),
                // It looks like a sibling's, and what both have is nearer to what the rest will need.
                [..=4, ..=4] => (place, cells) = (rank, empty | numbered),
                _ => {}
            }
        }
        let (cells, count) = match counting::count_fits(Pair::new(simd, [cells, empty])) {
            [count @ ..LIMIT, _] => (cells, count),
            [_, count @ ..LIMIT] => (empty, count),
            _ => return None,
        };
        let entry = self.promote(place);
        outlined(
            simd,
            #[inline(always)]
            || entry.fill(simd, cells, count),
        );
        Some(entry)
    }

    #[inline(always)]
    fn promote(&mut self, rank: usize) -> &mut Entry {
        let [a, b, c] = self.order;
        self.order = [[a, b, c], [b, a, c], [c, a, b]][rank];
        &mut self.entries[self.order[0]]
    }
}

impl Entry {
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, cells: Bitboard, count: u16) {
        self.numbering.fill(simd, cells, count);
        let live_cells = Bitboard(counting::live_cells(cells.0));
        match self.numbering.count {
            ..OUTGROWS_TWO_WORDS => self.fill_beside::<2>(live_cells),
            OUTGROWS_TWO_WORDS..OUTGROWS_FOUR_WORDS => self.fill_beside::<4>(live_cells),
            _ => self.fill_beside::<8>(live_cells),
        }
    }

    #[inline(always)]
    fn fill_beside<const WORDS: usize>(&mut self, cells: Bitboard) {
        cells.into_iter().for_each(
            #[inline(always)]
            |cell| {
                let mut union = [0; WORDS];
                for &slot in Slot::around(cell) {
                    for (word, more) in
                        union.iter_mut().zip(self.numbering.covering.set::<WORDS>(slot))
                    {
                        *word |= more;
                    }
                }
                self.beside.set_mut::<WORDS>(Slot::of(cell)).copy_from_slice(&union);
            },
        );
    }
}
