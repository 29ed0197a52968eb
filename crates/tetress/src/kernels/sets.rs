//! Mobility after every move of a crowded position.
//!
//! With the placements that fit [numbered](super::numbering), those that overlap a move are the
//! union of four small sets, and so are those that touch it.

use std::marker::PhantomData;

use fearless_simd::{Simd, SimdBase, SimdInt, u64x4};

use super::counting;
use super::numbering::{ByCell, Numbering, Set};
use super::pair::{Pair, fields};
use crate::board::Board;
use crate::tally::{ChildTallies, Mobility, Tally};
use crate::torus::{Boards, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW};
use crate::{Bitboard, Cell, Move, MoveSet};

/// Each cell's four neighbours.
static NEIGHBOURS: [[Cell; 4]; 128] = {
    let mut neighbours = [[Cell(0); 4]; 128];
    let mut index = 0;
    while index < Cell::COUNT {
        let cell = Cell(index as u8);
        neighbours[index] =
            [cell.offset(-1, 0), cell.offset(1, 0), cell.offset(0, -1), cell.offset(0, 1)];
        index += 1;
    }
    neighbours
};

/// What to work out for a position's children.
pub(super) trait Job<const WORDS: usize> {
    type Output;

    fn run<S: Simd, V: SimdInt<S, Element = u64>>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> Self::Output;
}

/// Runs `job` on the `count` placements that fit, which must be fewer than `64 × WORDS`.
#[inline(always)]
pub(super) fn run<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize, J: Job<WORDS>>(
    simd: S,
    board: &Board,
    live: &MoveSet,
    count: usize,
    job: J,
) -> J::Output {
    apart(
        simd,
        #[inline(always)]
        || {
            let live_cells = counting::live_cells(Pair::new(simd, [!board.occupied(); 2]));
            let touched = Pair::new(simd, board.footholds()).beside() & live_cells;
            let mut numbering = Numbering::EMPTY;
            numbering.fill(live, count);
            job.run(&Node::<S, V, WORDS> {
                simd,
                board,
                numbering: &numbering,
                live_cells: live_cells.boards()[0],
                touched: touched.boards(),
                lanes: PhantomData,
            })
        },
    )
}

/// A position with its placements numbered, in sets that are read a `V` at a time.
pub(super) struct Node<'a, S, V, const WORDS: usize> {
    simd: S,
    board: &'a Board,
    numbering: &'a Numbering<WORDS>,
    live_cells: Bitboard,
    /// The live cells beside the mover's foothold, and beside the opponent's.
    touched: [Bitboard; 2],
    lanes: PhantomData<V>,
}

impl<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize> Node<'_, S, V, WORDS> {
    const PARTS: usize = WORDS / V::LEN;

    #[inline(always)]
    fn part(&self, set: &Set<WORDS>, part: usize) -> V {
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

    /// One part of the union of four cells' sets.
    #[inline(always)]
    fn union(&self, sets: &ByCell<WORDS>, [a, b, c, d]: [Cell; 4], part: usize) -> V {
        self.part(&sets.0[a.index() % 128], part)
            | self.part(&sets.0[b.index() % 128], part)
            | self.part(&sets.0[c.index() % 128], part)
            | self.part(&sets.0[d.index() % 128], part)
    }

    /// The placements of the mover, for 0, or of the opponent.
    #[inline(always)]
    fn moves_of(&self, side: usize) -> Set<WORDS> {
        self.touched[side].into_iter().fold(
            Set::EMPTY,
            #[inline(always)]
            |set, cell| {
                let covering = &self.numbering.covering.0[cell.index() % 128];
                Self::set(
                    #[inline(always)]
                    |part| self.part(&set, part) | self.part(covering, part),
                )
            },
        )
    }

    /// The legal moves that clear nothing, and those that clear a line.
    #[inline(always)]
    fn quiet_and_clearing(&self, legal: &Set<WORDS>) -> [Set<WORDS>; 2] {
        let empty = !self.board.occupied();
        let dead = empty & !self.live_cells;
        let mut quiet = *legal;
        // A piece fills a line only if the gaps are in one run, and it covers both ends of that.
        let (mut rows, mut columns) = lines_with_one_run(empty, dead);
        let [starts, ends] = [empty.0 & !empty.0.west(), empty.0 & !empty.0.east()];
        while rows != 0 {
            let line = Bitboard::LINES[rows.trailing_zeros() as usize / 11].0;
            rows &= rows - 1;
            quiet = self.without_filling(&quiet, [starts & line, ends & line]);
        }
        let [starts, ends] = [empty.0 & !empty.0.north(), empty.0 & !empty.0.south()];
        while columns != 0 {
            let line = Bitboard::LINES[11 + columns.trailing_zeros() as usize].0;
            columns &= columns - 1;
            quiet = self.without_filling(&quiet, [starts & line, ends & line]);
        }
        [quiet, self.without(legal, &quiet)]
    }

    /// The placements of `set` but those that cover both of two single cells.
    #[inline(always)]
    fn without_filling(&self, set: &Set<WORDS>, ends: [u128; 2]) -> Set<WORDS> {
        let covering =
            |end: usize| &self.numbering.covering.0[ends[end].trailing_zeros() as usize % 128];
        let (a, b) = (covering(0), covering(1));
        Self::set(
            #[inline(always)]
            |part| self.part(set, part) & !(self.part(a, part) & self.part(b, part)),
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
    fn list(&self, set: &Set<WORDS>, out: &mut [Move]) -> usize {
        let mut count = 0;
        self.for_each(
            set,
            #[inline(always)]
            |mv| (out[count], count) = (mv, count + 1),
        );
        count
    }

    #[inline(always)]
    fn for_each(&self, set: &Set<WORDS>, mut visit: impl FnMut(Move)) {
        for (mut word, moves) in set.0.into_iter().zip(&self.numbering.moves) {
            while word != 0 {
                visit(moves[word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }
}

/// The lines whose gaps lie side by side, with none `dead`: the last cell of each such row, and
/// the first of each such column.
#[inline(always)]
fn lines_with_one_run(Bitboard(empty): Bitboard, dead: Bitboard) -> (u128, u64) {
    let rows_with = |cells: u128| ((cells & !RIGHT_COLUMN) + (RIGHT_COLUMN - LEFT_COLUMN)) | cells;
    let starts = empty & !empty.west();
    // The extra cell keeps a row with no start from borrowing, and counts for nothing.
    let (any, guarded) = (rows_with(starts) & RIGHT_COLUMN, starts | RIGHT_COLUMN);
    let later_starts = starts & (guarded - LEFT_COLUMN);
    let rows = any & !rows_with(later_starts | dead.0);

    let starts = empty & !empty.north();
    let (mut once, mut spoilt) = (0, 0);
    for row in 0..11 {
        let (starts, dead) = ((starts >> (11 * row)) as u64, (dead.0 >> (11 * row)) as u64);
        (once, spoilt) = (once | starts, spoilt | (once & starts) | dead);
    }
    (rows, once & !spoilt & TOP_ROW as u64)
}

/// Sums the number of replies.
pub(super) struct CountReplies;

impl<const WORDS: usize> Job<WORDS> for CountReplies {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element = u64>>(self, node: &Node<'_, S, V, WORDS>) -> u64 {
        let [quiet, clearing] = node.quiet_and_clearing(&node.moves_of(0));
        let replies = node.moves_of(1);

        let mut after_quiet = V::splat(node.simd, 0);
        node.for_each(
            &quiet,
            #[inline(always)]
            |mv| {
                for part in 0..WORDS / V::LEN {
                    let overlapped =
                        node.union(&node.numbering.covering, mv.unsorted_cells(), part);
                    after_quiet += (node.part(&replies, part) & !overlapped).count_ones();
                }
            },
        );
        let mut total = after_quiet.reduce_sum();
        node.for_each(
            &clearing,
            #[inline(always)]
            |mv| total += u64::from(counting::count_moves(node.simd, &node.board.after(mv))),
        );
        total
    }
}

/// Lists the moves, with those that clear a line last, and tallies the others. It gives their number,
/// and that of all. The mover must be past its free action.
pub(super) struct TallyQuiet<'a, const WORDS: usize> {
    pub(super) wants_either: bool,
    /// Room to work in, which need not be cleared.
    pub(super) beside: &'a mut ByCell<WORDS>,
    pub(super) out: &'a mut ChildTallies,
}

impl<const WORDS: usize> Job<WORDS> for TallyQuiet<'_, WORDS> {
    type Output = [usize; 2];

    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element = u64>>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> [usize; 2] {
        let (legal, replies) = (node.moves_of(0), node.moves_of(1));
        let [quiet, clearing] = node.quiet_and_clearing(&legal);
        let quiet = node.list(&quiet, &mut self.out.moves);
        let clearing = node.list(&clearing, &mut self.out.moves[quiet..]);

        let beside = self.beside;
        node.live_cells.into_iter().for_each(
            #[inline(always)]
            |cell| {
                let neighbours = NEIGHBOURS[cell.index() % 128];
                beside.0[cell.index() % 128] = Node::<S, V, WORDS>::set(
                    #[inline(always)]
                    |part| {
                        node.union(&node.numbering.covering, neighbours, part)
                            | node.part(&legal, part)
                    },
                );
            },
        );
        if self.wants_either {
            node.tally_quiet::<true>(quiet, &replies, beside, self.out);
        } else {
            node.tally_quiet::<false>(quiet, &replies, beside, self.out);
        }
        [quiet, quiet + clearing]
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize> Node<'_, S, V, WORDS> {
    /// Tallies the first `count` moves of `out`. `beside` holds, for each cell, the
    /// placements next to it or to the mover's tokens.
    #[inline(always)]
    fn tally_quiet<const EITHER: bool>(
        &self,
        count: usize,
        replies: &Set<WORDS>,
        beside: &ByCell<WORDS>,
        out: &mut ChildTallies,
    ) {
        let lead = u64::from(-(self.board.lead() + 4) as u16) << 48;
        let batches = out.moves.as_chunks::<4>().0.iter().zip(out.tallies.as_chunks_mut::<4>().0);
        // Four moves share the work of adding up the lanes.
        for (moves, tallies) in batches.take(count.div_ceil(4)) {
            let mut counts = [u64x4::splat(self.simd, 0); 4];
            for (counts, mv) in counts.iter_mut().zip(moves) {
                *counts = self.counts_after::<EITHER>(mv.unsorted_cells(), replies, beside);
            }
            let [a, b, c, d] = counts;
            let ((a, b), (c, d)) = (a.deinterleave(b), c.deinterleave(d));
            let (even, odd) = (a + b).deinterleave(c + d);
            for (tally, word) in tallies.iter_mut().zip((even + odd + lead).to_array()) {
                let [mover, opponent, either, lead] = fields(word);
                *tally =
                    Tally { mobility: Mobility { mover, opponent, either }, lead: lead as i16 };
            }
        }
    }

    /// The fields of the [`Mobility`] after a move, 16 bits each, as four words that add up to them.
    #[inline(always)]
    fn counts_after<const EITHER: bool>(
        &self,
        cells: [Cell; 4],
        replies: &Set<WORDS>,
        beside: &ByCell<WORDS>,
    ) -> u64x4<S> {
        let mut counts = [V::splat(self.simd, 0); 3];
        for part in 0..WORDS / V::LEN {
            let open = !self.union(&self.numbering.covering, cells, part);
            let (ours, theirs) =
                (self.union(beside, cells, part) & open, self.part(replies, part) & open);
            counts[0] += theirs.count_ones();
            counts[1] += ours.count_ones();
            if EITHER {
                counts[2] += (ours | theirs).count_ones();
            }
        }
        let (words, mut sums) = (counts[0] | counts[1] << 16 | counts[2] << 32, [0; 4]);
        for lane in 0..V::LEN {
            sums[lane % 4] += words[lane];
        }
        u64x4::from_slice(self.simd, &sums)
    }
}

/// Runs `kernel` in a function of its own, so that the others do not pay for its large stack frame.
#[inline(never)]
pub(super) fn apart<S: Simd, T>(simd: S, kernel: impl FnOnce() -> T) -> T {
    simd.vectorize(kernel)
}
