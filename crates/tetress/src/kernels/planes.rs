//! Mobility after every move of an open position, for all 121 anchors of a shape at once.
//!
//! A plane holds a count for each cell, in a byte, with the first rows and columns repeated so that
//! a shift round the torus is only another address. The [recipes](super::recipes) say which shifted
//! planes to add up. The cost is the same however many placements there are.

use fearless_simd::{Simd, SimdBase, u8x16, u8x32};

use super::fitting::{live_placements, placements_in};
use super::pair::Pair;
use super::recipes::{BESIDE, CONTAINING, MARGIN, OVERLAPPING, PATTERNS, PLANE, ROW, Recipe};
use crate::board::Board;
use crate::shapes::SHAPE_COUNT;
use crate::tally::{ChildTallies, Mobility, Tally};
use crate::torus::Boards;
use crate::{Bitboard, Cell, Move, MoveSet};

/// The eleven rows of a sum, and one to spare, fill this many vectors.
const VECTORS: usize = 6;

/// For each byte of a plane, the byte of a bitboard that has its cell, and the bit there.
static SOURCES: [[u8; PLANE]; 2] = {
    let (mut sources, mut index) = ([[0; PLANE]; 2], 0);
    while index < PLANE {
        let cell = (index / ROW + 11 - MARGIN) % 11 * 11 + (index % ROW + 11 - MARGIN) % 11;
        (sources[0][index], sources[1][index]) = ((cell / 8) as u8, 1 << (cell % 8));
        index += 1;
    }
    sources
};

/// For each pattern and each cell, how many placements of a set contain that pattern there.
#[repr(align(64))]
struct Planes([u8; 8192 + 32 * VECTORS]);

const _: () = assert!(PATTERNS * PLANE <= 8192);

/// A count for each move, which wraps at 256.
#[repr(align(64))]
struct Counts([[u8; 32 * VECTORS]; SHAPE_COUNT]);

impl Planes {
    const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, set: &MoveSet) {
        let [bytes, bits] = SOURCES.each_ref().map(|sources| sources.as_chunks::<32>().0);
        for (plane, anchors) in self.0.as_chunks_mut::<PLANE>().0.iter_mut().zip(&set.0) {
            let anchors = u8x32::block_splat(u8x16::from_slice(simd, &anchors.0.to_le_bytes()));
            for (index, out) in plane.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                let bytes =
                    anchors.swizzle_dyn_within_blocks(u8x32::from_slice(simd, &bytes[index]));
                (bytes & u8x32::from_slice(simd, &bits[index])).min(1).store_slice(out);
            }
        }
        let repeated = u8x32::from_fn(simd, |index| ((index % ROW + 11 - MARGIN) % 11) as u8);
        for (pattern, recipe) in (SHAPE_COUNT..).zip(&CONTAINING) {
            let sums = self.sum(simd, recipe);
            let plane = &mut self.0[pattern * PLANE..][..PLANE];
            for (sum, out) in sums.iter().zip(plane[MARGIN * ROW..].as_chunks_mut::<32>().0) {
                sum.swizzle_dyn_within_blocks(repeated).store_slice(out);
            }
            plane.copy_within(11 * ROW..(11 + MARGIN) * ROW, 0);
            plane.copy_within(3 * ROW..7 * ROW, 14 * ROW);
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S, recipe: &Recipe) -> [u8x32<S>; VECTORS] {
        let mut sums = [u8x32::splat(simd, 0); VECTORS];
        for (terms, is_added) in recipe.iter().zip([true, false]) {
            for &start in terms.starts() {
                let term = &self.0[usize::from(start) % 8192..][..32 * VECTORS];
                for (sum, bytes) in sums.iter_mut().zip(term.as_chunks::<32>().0) {
                    let counts = u8x32::from_slice(simd, bytes);
                    *sum = if is_added { *sum + counts } else { *sum - counts };
                }
            }
        }
        sums
    }

    /// Counts the placements of `set` that each move's recipe wants.
    #[inline(always)]
    fn count<S: Simd>(&mut self, simd: S, set: &MoveSet, recipes: &[Recipe], out: &mut Counts) {
        self.fill(simd, set);
        for (counts, recipe) in out.0.iter_mut().zip(recipes) {
            for (sum, out) in self.sum(simd, recipe).iter().zip(counts.as_chunks_mut::<32>().0) {
                sum.store_slice(out);
            }
        }
    }
}

impl Counts {
    const EMPTY: Self = Self([[0; _]; _]);

    #[inline(always)]
    fn at(&self, shape: usize, anchor: Cell) -> u16 {
        let cell = anchor.index() % 128;
        self.0[shape][cell + (ROW - 11) * (cell / 11)].into()
    }
}

/// The placements that the mover cannot make, and those that the opponent cannot.
#[inline(always)]
fn out_of_touch<S: Simd>(simd: S, board: &Board) -> [MoveSet; 2] {
    let (touched, mut apart) = (Pair::new(simd, board.footholds()).beside(), <[_; 2]>::default());
    placements_in(touched.filled((!board.occupied()).0) & !touched, apart.each_mut());
    apart
}

/// Calls `visit` with the shape and anchor of each move that clears nothing, and gives the others.
#[inline(always)]
fn for_each_quiet(board: &Board, moves: &MoveSet, mut visit: impl FnMut(usize, Cell)) -> MoveSet {
    let (empty, mut clearing) = (!board.occupied(), MoveSet::default());
    for line in Bitboard::LINES {
        let gaps = line & empty;
        if gaps.count() <= 4 {
            clearing.add_covering(moves, gaps);
        }
    }
    for (shape, anchors) in moves.without(&clearing).0.into_iter().enumerate() {
        anchors.into_iter().for_each(
            #[inline(always)]
            |anchor| visit(shape, anchor),
        );
    }
    clearing
}

/// The number of replies to the moves that clear nothing, and the other moves.
#[inline(always)]
pub(super) fn count_replies<S: Simd>(simd: S, board: &Board) -> (u64, MoveSet) {
    let live = live_placements(simd, !board.occupied());
    let [not_ours, not_theirs] = out_of_touch(simd, board);
    let (replies, mut planes, mut lost) = (live.without(&not_theirs), Planes::EMPTY, Counts::EMPTY);
    planes.count(simd, &replies, &OVERLAPPING, &mut lost);
    let (before, mut total) = (replies.len() as u64, 0);
    let clearing = for_each_quiet(
        board,
        &live.without(&not_ours),
        #[inline(always)]
        |shape, anchor| total += before - u64::from(lost.at(shape, anchor)),
    );
    (total, clearing)
}

/// Writes the moves that clear nothing and their tallies, and gives their number and the other moves.
///
/// The mover must be past its free action. Its move then touches one of its tokens, which keeps the
/// placements that it gains below 256.
#[inline(always)]
pub(super) fn tally_quiet<S: Simd>(
    simd: S,
    board: &Board,
    wants_either: bool,
    out: &mut ChildTallies,
) -> (usize, MoveSet) {
    let live = live_placements(simd, !board.occupied());
    let [not_ours, not_theirs] = out_of_touch(simd, board);
    let (ours, theirs) = (live.without(&not_ours), live.without(&not_theirs));
    let neither = not_ours.without(&theirs);
    let either = if wants_either { live.without(&neither) } else { MoveSet::default() };
    let jobs = [
        (&theirs, &OVERLAPPING),
        (&ours, &OVERLAPPING),
        (&not_ours, &BESIDE),
        (&either, &OVERLAPPING),
        (&neither, &BESIDE),
    ];
    #[expect(clippy::large_stack_arrays, reason = "the rules never allocate")]
    let (mut planes, mut counts) = (Planes::EMPTY, [Counts::EMPTY; 5]);
    for ((set, recipes), out) in jobs.iter().zip(&mut counts).take(if wants_either { 5 } else { 3 })
    {
        planes.count(simd, set, *recipes, out);
    }

    let [they_lose, we_lose, we_gain, either_loses, either_gains] = &counts;
    let before = [theirs.len() as u16, ours.len() as u16, either.len() as u16];
    let (lead, mut count) = (-(board.lead() + 4), 0);
    let clearing = for_each_quiet(
        board,
        &ours,
        #[inline(always)]
        |shape, anchor| {
            let mobility = Mobility {
                mover: before[0] - they_lose.at(shape, anchor),
                opponent: before[1] - we_lose.at(shape, anchor) + we_gain.at(shape, anchor),
                either: before[2] - either_loses.at(shape, anchor) + either_gains.at(shape, anchor),
            };
            (out.moves[count], out.tallies[count]) =
                (Move::new(shape, anchor), Tally { mobility, lead });
            count += 1;
        },
    );
    (count, clearing)
}
