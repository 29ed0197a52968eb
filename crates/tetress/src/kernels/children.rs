//! Mobility after every move of a position, without playing the moves.
//!
//! A move that clears nothing only takes away the placements that overlap it, and gives the mover
//! those that touch it. With the live placements [numbered](super::numbering), each is the union
//! of four small sets. Only a move that clears a line is played and counted afresh.

use std::marker::PhantomData;

use fearless_simd::{Simd, SimdBase, SimdInt, u64x4};

use super::counting;
use super::numbering::{ByCell, Numbering, Set};
use crate::board::Board;
use crate::tally::{ChildTallies, Detail, Mobility, Tally};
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
pub(super) trait Job {
    type Output;

    fn run<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> Self::Output;
}

/// Runs `job` with the narrowest sets that hold the board's live placements.
#[inline(always)]
pub(super) fn run<S: Simd, J: Job>(simd: S, board: &Board, job: J) -> J::Output {
    let live = counting::live_placements(simd, board);
    match live.len().div_ceil(64) {
        ..=4 => run_sized::<S, u64x4<S>, 4, J>(simd, board, &live, job),
        5..=8 => run_sized::<S, S::u64s, 8, J>(simd, board, &live, job),
        9..=12 if S::u64s::LEN <= 4 => run_sized::<S, u64x4<S>, 12, J>(simd, board, &live, job),
        9..=16 => run_sized::<S, S::u64s, 16, J>(simd, board, &live, job),
        17..=24 => run_sized::<S, S::u64s, 24, J>(simd, board, &live, job),
        _ => run_sized::<S, S::u64s, 40, J>(simd, board, &live, job),
    }
}

// Not inlined, or every call would pay for probing the widest size's stack frame.
#[inline(never)]
fn run_sized<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize, J: Job>(
    simd: S,
    board: &Board,
    live: &MoveSet,
    job: J,
) -> J::Output {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut numbering = Numbering::empty();
            numbering.fill::<S, V>(simd, live);
            job.run(&Node::<S, V, WORDS> {
                simd,
                board,
                numbering: &numbering,
                live_cells: counting::live_cells(board),
                lanes: PhantomData,
            })
        },
    )
}

/// A position with its live placements numbered, in sets that are read a `V` at a time.
pub(super) struct Node<'a, S, V, const WORDS: usize> {
    simd: S,
    board: &'a Board,
    numbering: &'a Numbering<WORDS>,
    live_cells: Bitboard,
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

    /// `start` combined with the placements that cover each of `cells`.
    #[inline(always)]
    fn combine(&self, start: Set<WORDS>, cells: Bitboard, with: impl Fn(V, V) -> V) -> Set<WORDS> {
        cells.into_iter().fold(
            start,
            #[inline(always)]
            |set, cell| {
                let covering = &self.numbering.covering.0[cell.index() % 128];
                Self::set(
                    #[inline(always)]
                    |part| with(self.part(&set, part), self.part(covering, part)),
                )
            },
        )
    }

    /// The live placements that lie next to `foothold`.
    #[inline(always)]
    fn touching(&self, foothold: Bitboard) -> Set<WORDS> {
        self.combine(
            Set::EMPTY,
            foothold.neighbours() & self.live_cells,
            #[inline(always)]
            |a, b| a | b,
        )
    }

    /// The legal moves that clear nothing, and those that clear a line.
    #[inline(always)]
    fn quiet_and_clearing(&self, legal: &Set<WORDS>) -> [Set<WORDS>; 2] {
        let empty = !self.board.occupied();
        let mut close_lines = 0_u32;
        let dead = empty & !self.live_cells;
        for (index, &line) in Bitboard::LINES.iter().enumerate() {
            close_lines |=
                u32::from(((line & empty).count() <= 4) & (line & dead).is_empty()) << index;
        }
        let mut quiet = *legal;
        while close_lines != 0 {
            let gaps = Bitboard::LINES[close_lines.trailing_zeros() as usize] & empty;
            close_lines &= close_lines - 1;
            let filling = self.combine(
                quiet,
                gaps,
                #[inline(always)]
                |a, b| a & b,
            );
            quiet = self.without(&quiet, &filling);
        }
        [quiet, self.without(legal, &quiet)]
    }

    #[inline(always)]
    fn without(&self, set: &Set<WORDS>, others: &Set<WORDS>) -> Set<WORDS> {
        Self::set(
            #[inline(always)]
            |part| self.part(set, part) & !self.part(others, part),
        )
    }

    #[inline(always)]
    fn for_each(&self, set: &Set<WORDS>, mut visit: impl FnMut(Move)) {
        for (mut word, moves) in set.0.into_iter().zip(self.numbering.moves()) {
            while word != 0 {
                visit(moves[word.trailing_zeros() as usize]);
                word &= word - 1;
            }
        }
    }
}

/// Sums the number of replies.
pub(super) struct CountReplies;

impl Job for CountReplies {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> u64 {
        let [mover, opponent] = node.board.footholds();
        let [quiet, clearing] = node.quiet_and_clearing(&node.touching(mover));
        let replies = node.touching(opponent);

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

/// Writes each child's move and tally, and counts both.
pub(super) struct TallyEach<'a> {
    pub(super) detail: Detail,
    pub(super) out: &'a mut ChildTallies,
}

impl Job for TallyEach<'_> {
    type Output = [usize; 2];

    #[inline(always)]
    fn run<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> [usize; 2] {
        let Self { detail, out } = self;
        let Node { simd, board, .. } = *node;
        let [mover, opponent] = board.footholds();
        let legal = node.touching(mover);
        let [quiet, clearing] = node.quiet_and_clearing(&legal);
        let replies = node.touching(opponent);
        let follow_ups = if mover == board.mover { legal } else { node.touching(board.mover) };

        let mut beside = ByCell([Set::EMPTY; 128]);
        node.live_cells.into_iter().for_each(
            #[inline(always)]
            |cell| {
                let neighbours = NEIGHBOURS[cell.index() % 128];
                beside.0[cell.index() % 128] = Node::<S, V, WORDS>::set(
                    #[inline(always)]
                    |part| node.union(&node.numbering.covering, neighbours, part),
                );
            },
        );

        let quiet_count = if detail == Detail::Full {
            node.tally_quiet::<true>(&quiet, [&replies, &follow_ups], &beside, out)
        } else {
            node.tally_quiet::<false>(&quiet, [&replies, &follow_ups], &beside, out)
        };
        let mut count = quiet_count;
        node.for_each(
            &clearing,
            #[inline(always)]
            |mv| {
                out.moves[count] = mv;
                if detail != Detail::QuietSides {
                    let child = board.after(mv);
                    let mobility = if detail == Detail::Full {
                        counting::mobility(simd, &child)
                    } else {
                        counting::sides_mobility(simd, &child)
                    };
                    out.tallies[count] = Tally { mobility, lead: child.lead() };
                }
                count += 1;
            },
        );
        [count, if detail == Detail::QuietSides { quiet_count } else { count }]
    }
}

impl<S: Simd, V: SimdInt<S, Element = u64>, const WORDS: usize> Node<'_, S, V, WORDS> {
    /// Writes and counts the children that clear nothing. `beside` holds, for each cell, the
    /// placements next to it.
    #[inline(always)]
    fn tally_quiet<const EITHER: bool>(
        &self,
        quiet: &Set<WORDS>,
        [replies, follow_ups]: [&Set<WORDS>; 2],
        beside: &ByCell<WORDS>,
        out: &mut ChildTallies,
    ) -> usize {
        let mut count = 0;
        let lead = -(self.board.lead() + 4);
        self.for_each(
            quiet,
            #[inline(always)]
            |mv| {
                let cells = mv.unsorted_cells();
                let mut counts = [V::splat(self.simd, 0); 3];
                for part in 0..WORDS / V::LEN {
                    let open = !self.union(&self.numbering.covering, cells, part);
                    let theirs = self.part(replies, part) & open;
                    let ours =
                        (self.part(follow_ups, part) | self.union(beside, cells, part)) & open;
                    counts[0] += theirs.count_ones();
                    counts[1] += ours.count_ones();
                    if EITHER {
                        counts[2] += (ours | theirs).count_ones();
                    }
                }
                // The counts share each word, so that one sum across the lanes serves them all.
                let sums = (counts[0] | counts[1] << 16 | counts[2] << 32).reduce_sum();
                let mobility = Mobility {
                    mover: sums as u16,
                    opponent: (sums >> 16) as u16,
                    either: (sums >> 32) as u16,
                };
                out.moves[count] = mv;
                out.tallies[count] = Tally { mobility, lead };
                count += 1;
            },
        );
        count
    }
}
