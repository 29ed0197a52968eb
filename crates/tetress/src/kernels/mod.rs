//! Move generation and counting, compiled for each vector path.

mod children;
mod counting;
mod fitting;
mod numbering;
mod pair;
mod paths;
mod planes;
mod played;
mod quiet;
mod recent;
mod recipes;
mod sets;

use fearless_simd::Simd;
use tilewright_simd::{VectorPath, dispatch};

pub(crate) use counting::{can_move, reach_with};
pub(crate) use fitting::legal_moves;
pub use pair::{Packed, Pair, Words};
pub(crate) use recent::Recent;

use self::numbering::Numbering;
use crate::board::Board;
use crate::tally::{ChildTallies, Detail, Mobility, Reach};

pub(crate) fn count_moves(path: VectorPath, board: &Board) -> u16 {
    dispatch!(path, simd => counting::count_moves(simd, board))
}

pub(crate) fn mobility(path: VectorPath, board: &Board) -> Mobility {
    dispatch!(path, simd => counting::mobility(simd, board))
}

pub(crate) fn reach(path: VectorPath, board: &Board) -> Reach {
    dispatch!(path, simd => reach_with(simd, board, counting::mobility(simd, board)))
}

pub(crate) fn count_replies(path: VectorPath, board: &Board) -> u64 {
    dispatch!(path, simd => paths::count_replies(simd, board, &mut { Numbering::EMPTY }))
}

pub(crate) fn count_three_plies(path: VectorPath, board: &Board) -> u64 {
    dispatch!(path, simd => paths::count_three_plies(simd, board))
}

/// Fills the start of `out`, and returns the numbers of moves and of tallies.
pub(crate) fn tally_children(
    path: VectorPath,
    board: &Board,
    detail: Detail,
    recent: &mut Recent,
    out: &mut ChildTallies,
) -> [usize; 2] {
    dispatch!(path, simd => children::tally(simd, board, detail, recent, out))
}

/// Runs `kernel` in a function of its own, so that it is compiled once, and so that the others do
/// not pay for its large stack frame.
#[inline(never)]
fn outlined<S: Simd, T>(simd: S, kernel: impl FnOnce() -> T) -> T {
    simd.vectorize(kernel)
}
