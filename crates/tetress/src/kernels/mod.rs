//! Move generation and counting, on each vector path.
//!
//! The scalar path plays and counts one position at a time, and is what the others are tested
//! against.

mod children;
mod counting;
mod fitting;
mod lanes;
mod numbering;
#[cfg(test)]
mod tests;

use tilewright_simd::{VectorPath, vector_or_scalar};

pub(crate) use counting::{can_move, legal_moves};

use crate::board::Board;
use crate::tally::{ChildTallies, Detail, Mobility, Reach, Tally};

pub(crate) fn mobility(path: VectorPath, board: &Board) -> Mobility {
    vector_or_scalar!(path, simd => counting::mobility(simd, board), counting::scalar_mobility(board))
}

pub(crate) fn reach(path: VectorPath, board: &Board) -> Reach {
    vector_or_scalar!(path, simd => counting::reach(simd, board), counting::scalar_reach(board))
}

pub(crate) fn count_replies(path: VectorPath, board: &Board) -> u64 {
    vector_or_scalar!(
        path,
        simd => children::run(simd, board, children::CountReplies),
        scalar_count_replies(board),
    )
}

fn scalar_count_replies(board: &Board) -> u64 {
    let replies = |mv| legal_moves(&board.after(mv)).len() as u64;
    legal_moves(board).into_iter().map(replies).sum()
}

/// Fills the start of `out`, and returns the numbers of moves and of tallies.
pub(crate) fn tally_children(
    path: VectorPath,
    board: &Board,
    detail: Detail,
    out: &mut ChildTallies,
) -> [usize; 2] {
    vector_or_scalar!(
        path,
        simd => children::run(simd, board, children::TallyEach { detail, out }),
        scalar_tally_children(board, detail, out),
    )
}

fn scalar_tally_children(board: &Board, detail: Detail, out: &mut ChildTallies) -> [usize; 2] {
    // The same order as on the vector paths, so that a search is the same on all of them.
    let moves = legal_moves(board).into_iter();
    let quiet = moves.clone().filter(|&mv| board.cleared_by(mv).is_empty());
    let clearing = moves.filter(|&mv| !board.cleared_by(mv).is_empty());
    let count = quiet.clone().chain(clearing).fold(0, |count, mv| {
        let child = board.after(mv);
        let mut mobility = counting::scalar_mobility(&child);
        if detail != Detail::Full {
            mobility.either = 0;
        }
        out.moves[count] = mv;
        out.tallies[count] = Tally { mobility, lead: child.lead() };
        count + 1
    });
    [count, if detail == Detail::QuietSides { quiet.count() } else { count }]
}
