//! Mobility after every move of a position, without playing the moves.
//!
//! A move that clears nothing only takes away the placements that overlap it, and gives the mover
//! those that touch it. Those are counted in [sets](super::quiet) where few placements fit, and in
//! [planes](super::planes) where many do. A move that clears a line is [played](super::played).

use fearless_simd::Simd;

use super::fitting::legal_moves;
use super::quiet::TallyQuiet;
use super::recent::Recent;
use super::{outlined, planes, played, sets};
use crate::FREE_ACTIONS;
use crate::board::Board;
use crate::tally::{ChildTallies, Detail};

/// Fills the start of `out`, and returns the numbers of moves and of tallies.
#[inline(always)]
pub(super) fn tally<S: Simd>(
    simd: S,
    board: &Board,
    detail: Detail,
    recent: &mut Recent,
    out: &mut ChildTallies,
) -> [usize; 2] {
    let [quiet, count] = tally_quiet(simd, board, detail == Detail::Full, recent, out);
    let end = if detail == Detail::QuietSides { quiet } else { count };
    let first_played = if board.actions < FREE_ACTIONS { 0 } else { quiet };
    let (moves, tallies) = (&out.moves[first_played..end], &mut out.tallies[first_played..end]);
    match detail {
        _ if moves.is_empty() => {}
        Detail::Full => played::tally::<S, 3>(simd, board, moves, tallies),
        _ => played::tally::<S, 2>(simd, board, moves, tallies),
    }
    [count, end]
}

/// Lists the moves, with those that clear a line last, and returns the numbers of the others and of
/// all. It tallies the others, unless the action is a free one.
#[inline(always)]
fn tally_quiet<S: Simd>(
    simd: S,
    board: &Board,
    wants_either: bool,
    recent: &mut Recent,
    out: &mut ChildTallies,
) -> [usize; 2] {
    if board.actions < FREE_ACTIONS {
        return list_moves(board, out);
    }
    if let Some(entry) = recent.entry(simd, !board.occupied()) {
        let job = TallyQuiet { wants_either, beside: &entry.beside, out };
        return sets::run(simd, board, &entry.numbering, job);
    }
    outlined(
        simd,
        #[inline(always)]
        || {
            let (quiet, clearing) = planes::tally_quiet(simd, board, wants_either, out);
            [quiet, out.append(quiet, clearing.into_iter())]
        },
    )
}

#[cold]
fn list_moves(board: &Board, out: &mut ChildTallies) -> [usize; 2] {
    let moves = legal_moves(board).into_iter();
    let quiet = out.append(0, moves.clone().filter(|&mv| board.cleared_by(mv).is_empty()));
    [quiet, out.append(quiet, moves.filter(|&mv| !board.cleared_by(mv).is_empty()))]
}
