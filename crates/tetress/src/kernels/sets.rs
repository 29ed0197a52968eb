//! A crowded position's moves, as sets of [numbered](super::numbering) placements.
//!
//! The placements that overlap a move are then the union of four small sets, and so are those that
//! touch it.

use std::marker::PhantomData;

use fearless_simd::{Simd, u64x2, u64x4};

use super::numbering::{ByCell, Numbering, OUTGROWS_FOUR_WORDS, OUTGROWS_TWO_WORDS, Set, Slot};
use super::pair::{Pair, Words};
use super::{counting, outlined};
use crate::board::Board;
use crate::torus::{Boards, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW};
use crate::{Bitboard, Cell, Move};

/// What to work out for a position's children.
pub(super) trait Job {
    type Output;

    fn run<S: Simd, V: Words<S>, const WORDS: usize>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> Self::Output;
}

/// Runs `job` on a board whose empty cells are among those of `numbering`.
#[inline(always)]
pub(super) fn run<S: Simd, J: Job>(
    simd: S,
    board: &Board,
    numbering: &Numbering,
    job: J,
) -> J::Output {
    outlined(
        simd,
        #[inline(always)]
        || match numbering.count {
            ..OUTGROWS_TWO_WORDS => job.run(&Node::<S, u64x2<S>, 2>::new(simd, board, numbering)),
            OUTGROWS_TWO_WORDS..OUTGROWS_FOUR_WORDS => {
                job.run(&Node::<S, u64x4<S>, 4>::new(simd, board, numbering))
            }
            _ => job.run(&Node::<S, S::u64s, 8>::new(simd, board, numbering)),
        },
    )
}

/// A position with its placements numbered, in sets that are read a `V` at a time.
pub(super) struct Node<'a, S, V, const WORDS: usize> {
    pub(super) simd: S,
    pub(super) board: &'a Board,
    pub(super) numbering: &'a Numbering,
    /// The numbered placements that no longer fit.
    pub(super) blocked: Set<WORDS>,
    pub(super) live_cells: Bitboard,
    /// The live cells beside the mover's foothold, and beside the opponent's.
    touched: [Bitboard; 2],
    lanes: PhantomData<V>,
}

impl<'a, S: Simd, V: Words<S>, const WORDS: usize> Node<'a, S, V, WORDS> {
    pub(super) const PARTS: usize = WORDS / V::LEN;

    #[inline(always)]
    fn new(simd: S, board: &'a Board, numbering: &'a Numbering) -> Self {
        let live_cells = counting::live_cells(Pair::new(simd, [!board.occupied(); 2]));
        let touched = (Pair::new(simd, board.footholds()).beside() & live_cells).boards();
        let (live_cells, blocked, lanes) = (live_cells.boards()[0], Set::EMPTY, PhantomData);
        let node = Self { simd, board, numbering, blocked, live_cells, touched, lanes };
        Self { blocked: node.covering_any(numbering.cells & board.occupied()), ..node }
    }

    #[inline(always)]
    pub(super) fn part(&self, set: &Set<WORDS>, part: usize) -> V {
        set.part(self.simd, part)
    }

    #[inline(always)]
    fn set(mut part: impl FnMut(usize) -> V) -> Set<WORDS> {
        let mut set = Set::EMPTY;
        for index in 0..Self::PARTS {
            set.set_part(index, part(index));
        }
        set
    }

    /// One part of a cell's set.
    #[inline(always)]
    fn at<U: Words<S>>(&self, sets: &ByCell, slot: Slot, part: usize) -> U {
        U::from_slice(self.simd, &sets.set::<WORDS>(slot)[part * U::LEN..][..U::LEN])
    }

    /// One part of the union of four cells' sets.
    #[inline(always)]
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "four loads beat one and its shifts")]
    pub(super) fn union<U: Words<S>>(&self, sets: &ByCell, slots: &[Slot; 4], part: usize) -> U {
        self.at::<U>(sets, slots[0], part)
            | self.at::<U>(sets, slots[1], part)
            | self.at::<U>(sets, slots[2], part)
            | self.at::<U>(sets, slots[3], part)
    }

    /// One part of the placements that cover a cell.
    #[inline(always)]
    fn covering(&self, cell: Cell, part: usize) -> V {
        self.at(&self.numbering.covering, Slot::of(cell), part)
    }

    #[inline(always)]
    fn covering_any(&self, cells: Bitboard) -> Set<WORDS> {
        cells.into_iter().fold(
            Set::EMPTY,
            #[inline(always)]
            |set, cell| {
                Self::set(
                    #[inline(always)]
                    |part| self.part(&set, part) | self.covering(cell, part),
                )
            },
        )
    }

    /// The placements of the mover, for 0, or of the opponent.
    #[inline(always)]
    pub(super) fn moves_of(&self, side: usize) -> Set<WORDS> {
        self.without(&self.covering_any(self.touched[side]), &self.blocked)
    }

    /// The legal moves that clear nothing, and those that clear a line.
    #[inline(always)]
    pub(super) fn quiet_and_clearing(&self, legal: &Set<WORDS>) -> [Set<WORDS>; 2] {
        let empty = !self.board.occupied();
        let dead = empty & !self.live_cells;
        let mut quiet = *legal;
        // A piece fills a line only if the gaps are in one run, and it covers both ends of that.
        let (rows, mut columns) = lines_with_one_run(empty, dead);
        let [starts, ends] = [empty.0 & !empty.0.west(), empty.0 & !empty.0.east()];
        let (mut starts, mut ends) = (starts & rows, ends & rows);
        while starts != 0 {
            quiet = self.without_filling(&quiet, [starts, ends]);
            (starts, ends) = (starts & (starts - 1), ends & ends.wrapping_sub(1));
        }
        let [starts, ends] = [empty.0 & !empty.0.north(), empty.0 & !empty.0.south()];
        while columns != 0 {
            let line = Bitboard::LINES[11 + columns.trailing_zeros() as usize].0;
            columns &= columns - 1;
            quiet = self.without_filling(&quiet, [starts & line, ends & line]);
        }
        [quiet, self.without(legal, &quiet)]
    }

    /// The placements of `set` but those that cover the first cell of both `ends`.
    #[inline(always)]
    fn without_filling(&self, set: &Set<WORDS>, ends: [u128; 2]) -> Set<WORDS> {
        let (a, b) = (Cell(ends[0].trailing_zeros() as u8), Cell(ends[1].trailing_zeros() as u8));
        Self::set(
            #[inline(always)]
            |part| self.part(set, part) & !(self.covering(a, part) & self.covering(b, part)),
        )
    }

    #[inline(always)]
    fn without(&self, set: &Set<WORDS>, others: &Set<WORDS>) -> Set<WORDS> {
        Self::set(
            #[inline(always)]
            |part| self.part(set, part) & !self.part(others, part),
        )
    }

    /// Writes the moves of `set` to the start of `out`, and returns their number.
    #[inline(always)]
    pub(super) fn list(&self, set: &Set<WORDS>, out: &mut [Move]) -> usize {
        let mut count = 0;
        self.for_each(
            set,
            #[inline(always)]
            |mv| (out[count], count) = (mv, count + 1),
        );
        count
    }

    #[inline(always)]
    pub(super) fn for_each(&self, set: &Set<WORDS>, mut visit: impl FnMut(Move)) {
        for (mut word, moves) in set.0.into_iter().zip(&self.numbering.moves) {
            while word != 0 {
                visit(moves[word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }
}

/// The lines whose gaps lie side by side, with none `dead`: the cells of such rows, and the
/// first cell of each such column.
#[inline(always)]
fn lines_with_one_run(Bitboard(empty): Bitboard, dead: Bitboard) -> (u128, u64) {
    let rows_with = |cells: u128| ((cells & !RIGHT_COLUMN) + (RIGHT_COLUMN - LEFT_COLUMN)) | cells;
    let starts = empty & !empty.west();
    // The extra cell keeps a row with no start from borrowing, and counts for nothing.
    let (any, guarded) = (rows_with(starts) & RIGHT_COLUMN, starts | RIGHT_COLUMN);
    let later_starts = starts & (guarded - LEFT_COLUMN);
    let rows = any & !rows_with(later_starts | dead.0);

    let starts = empty & !empty.north();
    // Fold the eleven rows onto five, two and one, noting the columns with a start and with more.
    let fold = |(once, more): (u64, u64), (other, others): (u64, u64)| {
        (once | other, more | others | (once & other))
    };
    let from_row = |row: u32| ((starts >> (11 * row)) as u64, (dead.0 >> (11 * row)) as u64);
    let down = |(once, more): (u64, u64), rows: u32| (once >> (11 * rows), more >> (11 * rows));
    let five = fold(from_row(0), from_row(5));
    let two = fold(five, down(five, 2));
    let (once, spoilt) = fold(fold(two, down(two, 1)), fold(down(five, 4), from_row(10)));
    ((rows << 1) - (rows >> 10), once & !spoilt & TOP_ROW as u64)
}
