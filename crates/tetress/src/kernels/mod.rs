//! Move generation and counting, compiled for each vector path.

mod children;
mod counting;
mod fitting;
mod numbering;
mod pair;
mod planes;
mod recipes;
mod sets;

use tilewright_simd::{VectorPath, dispatch};

pub(crate) use children::Scratch;
pub(crate) use counting::{can_move, reach_with};
pub(crate) use fitting::legal_moves;
pub use pair::Pair;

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
    dispatch!(path, simd => children::count_replies(simd, board))
}

/// Fills the start of `out`, and returns the numbers of moves and of tallies.
pub(crate) fn tally_children(
    path: VectorPath,
    board: &Board,
    detail: Detail,
    scratch: &mut Scratch,
    out: &mut ChildTallies,
) -> [usize; 2] {
    dispatch!(path, simd => children::tally(simd, board, detail, scratch, out))
}
