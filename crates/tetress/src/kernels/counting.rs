//! The moves of one position.
//!
//! A side's moves are the fits in the empty cells, less the fits in the empty cells that do not
//! touch its tokens. On a vector path those sets sit side by side in one register.

use fearless_simd::{Simd, SimdBase, SimdInt, u64x2, u64x4};

use super::fitting::{Footprint, Room};
use super::lanes::Lanes;
use crate::board::Board;
use crate::shapes::for_each_shape;
use crate::tally::{Mobility, Reach};
use crate::torus::{ALL, Boards};
use crate::{Bitboard, MoveSet};

/// Nothing, and the footholds of the mover, of the opponent and of either.
#[inline(always)]
fn footholds(board: &Board) -> [u128; 4] {
    let [mover, opponent] = board.footholds();
    [0, mover.0, opponent.0, (mover | opponent).0]
}

/// The empty cells that are next to none of `foothold`.
#[inline(always)]
fn out_of_touch<B: Boards>(board: &Board, foothold: B) -> Room<B> {
    Room::new(foothold.filled((!board.occupied()).0) & !foothold.beside())
}

/// Mobility from the number of fits that are out of touch with each of [`footholds`].
#[inline(always)]
fn from_fits([all, mover, opponent, either]: [u16; 4]) -> Mobility {
    Mobility { mover: all - mover, opponent: all - opponent, either: all - either }
}

/// The placements that touch `foothold`.
#[inline(always)]
fn touching(board: &Board, foothold: Bitboard) -> MoveSet {
    let (empty, apart) = (Room::new((!board.occupied()).0), out_of_touch(board, foothold.0));
    let mut moves = MoveSet::default();
    for_each_shape!(shape => {
        moves.0[shape] = Bitboard(empty.fits(shape) & !apart.fits(shape));
    });
    moves
}

pub(crate) fn legal_moves(board: &Board) -> MoveSet {
    touching(board, board.footholds()[0])
}

/// Whether the mover has a placement, at a third of the cost of finding them.
pub(crate) fn can_move(board: &Board) -> bool {
    !(live_cells(board) & board.footholds()[0].neighbours()).is_empty()
}

/// The cells that a tetromino could cover.
#[inline(always)]
pub(super) fn live_cells(board: &Board) -> Bitboard {
    // A cell belongs to a tetromino exactly if it is in a connected region of four or more cells.
    // There, and only there, each cell is at or next to a core: a cell with three empty
    // neighbours, or one of two adjacent cells with two each.
    let empty = (!board.occupied()).0;
    let (n, s, w, e) = (empty.north(), empty.south(), empty.west(), empty.east());
    let two = empty & ((n & s) | (w & e) | ((n | s) & (w | e)));
    let three = empty & ((n & s & (w | e)) | (w & e & (n | s)));
    let cores = three | (two & two.beside());
    Bitboard(empty & (cores | cores.beside()))
}

pub(super) fn scalar_mobility(board: &Board) -> Mobility {
    from_fits(footholds(board).map(|foothold| {
        let room = out_of_touch(board, foothold);
        let mut fits = 0;
        for_each_shape!(shape => { fits += room.fits(shape).count_ones() });
        fits as u16
    }))
}

pub(super) fn scalar_reach(board: &Board) -> Reach {
    let covered = |foothold| {
        let mut footprint = Footprint::new(0);
        for (shape, anchors) in touching(board, foothold).0.into_iter().enumerate() {
            footprint.add(shape, anchors.0);
        }
        Bitboard(footprint.cells() & ALL)
    };
    let [mover, opponent] = board.footholds().map(covered);
    Reach { mobility: scalar_mobility(board), mover, opponent, live: covered(Bitboard::FULL) }
}

/// The placements that fit in the empty cells.
#[inline(always)]
pub(super) fn live_placements<S: Simd>(simd: S, board: &Board) -> MoveSet {
    let room = Room::new(Lanes::<S, u64x2<S>>::load(simd, &[(!board.occupied()).0]));
    let mut live = MoveSet::default();
    for_each_shape!(shape => {
        room.fits(shape).store(std::slice::from_mut(&mut live.0[shape].0));
    });
    live
}

/// For each of the first `N` footholds, the fits that are out of touch with it.
#[inline(always)]
fn count_fits<S: Simd, V: SimdInt<S, Element = u64>, const N: usize>(
    simd: S,
    board: &Board,
) -> [u16; N] {
    let footholds = footholds(board);
    let mut counts = [0; N];
    for first in (0..N).step_by(Lanes::<S, V>::BOARDS) {
        let room = out_of_touch(board, Lanes::<S, V>::load(simd, &footholds[first..]));
        let mut fits = V::splat(simd, 0);
        for_each_shape!(shape => { fits += room.fits(shape).0.count_ones() });
        store_counts(fits, &mut counts[first..]);
    }
    counts
}

/// Adds up each board's two words.
#[inline(always)]
fn store_counts<S: Simd, V: SimdInt<S, Element = u64>>(words: V, counts: &mut [u16]) {
    let sums = words + words.slide_within_blocks::<1>(words);
    for (index, count) in counts[..V::LEN / 2].iter_mut().enumerate() {
        *count = sums[2 * index] as u16;
    }
}

#[inline(always)]
pub(super) fn mobility<S: Simd>(simd: S, board: &Board) -> Mobility {
    from_fits(count_fits::<S, S::u64s, 4>(simd, board))
}

/// [`mobility`] without `either`, which halves the counting where a register holds two boards.
#[inline(always)]
pub(super) fn sides_mobility<S: Simd>(simd: S, board: &Board) -> Mobility {
    let empty = Room::new(Lanes::<S, u64x4<S>>::load(simd, &[(!board.occupied()).0; 2]));
    let apart = out_of_touch(board, Lanes::<S, u64x4<S>>::load(simd, &footholds(board)[1..]));
    let (mut fits, mut counts) = (u64x4::splat(simd, 0), [0; 2]);
    for_each_shape!(shape => { fits += (empty.fits(shape) & !apart.fits(shape)).0.count_ones() });
    store_counts(fits, &mut counts);
    Mobility { mover: counts[0], opponent: counts[1], either: 0 }
}

#[inline(always)]
pub(super) fn count_moves<S: Simd>(simd: S, board: &Board) -> u16 {
    let [all, out_of_touch] = count_fits::<S, u64x4<S>, 2>(simd, board);
    all - out_of_touch
}

#[inline(always)]
pub(super) fn reach<S: Simd>(simd: S, board: &Board) -> Reach {
    let [_, mover, opponent, either] = footholds(board);
    let footholds = [mover, opponent, either, ALL];
    let (mut counts, mut covered) = ([0; 4], [0; 4]);
    let empty = Room::new(Lanes::<S, S::u64s>::load(simd, &[(!board.occupied()).0; 4]));
    for first in (0..4).step_by(Lanes::<S, S::u64s>::BOARDS) {
        let foothold = Lanes::<S, S::u64s>::load(simd, &footholds[first..]);
        let apart = out_of_touch(board, foothold);
        let mut footprint = Footprint::new(foothold.filled(0));
        let mut fits = S::u64s::splat(simd, 0);
        for_each_shape!(shape => {
            let anchors = empty.fits(shape) & !apart.fits(shape);
            fits += anchors.0.count_ones();
            footprint.add(shape, anchors);
        });
        store_counts(fits, &mut counts[first..]);
        footprint.cells().store(&mut covered[first..]);
    }
    let [mover, opponent, _, live] = covered.map(|cells| Bitboard(cells & ALL));
    let mobility = Mobility { mover: counts[0], opponent: counts[1], either: counts[2] };
    Reach { mobility, mover, opponent, live }
}
