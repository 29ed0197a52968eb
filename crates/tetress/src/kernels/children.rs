//! Mobility after every move of a position, without playing the moves.
//!
//! A move that clears nothing only takes away the placements that overlap it, and gives the mover
//! those that touch it. Those are counted in [sets](super::sets) where few placements fit, and in
//! [planes](super::planes) where many do. A move that clears a line is played and counted afresh.

use fearless_simd::{Simd, u64x4};

use super::fitting::{legal_moves, placements_in};
use super::numbering::ByCell;
use super::pair::Pair;
use super::sets::{CountReplies, TallyQuiet, apart};
use super::{counting, planes, sets};
use crate::board::Board;
use crate::tally::{ChildTallies, Detail, Tally};
use crate::{FREE_ACTIONS, MoveSet};

/// Room for [`tally`] to work in. Keeping it saves clearing it each time.
#[derive(Clone, Debug)]
pub(crate) struct Scratch(ByCell<4>, ByCell<8>);

impl Scratch {
    pub(crate) const EMPTY: Self = Self(ByCell::EMPTY, ByCell::EMPTY);
}

#[inline(always)]
fn live_placements<S: Simd>(simd: S, board: &Board, live: &mut MoveSet) -> usize {
    placements_in(Pair::new(simd, [!board.occupied(); 2]), [live, &mut MoveSet::default()]);
    live.len()
}

#[inline(always)]
pub(super) fn count_replies<S: Simd>(simd: S, board: &Board) -> u64 {
    let mut live = MoveSet::default();
    let count = live_placements(simd, board, &mut live);
    if count < 256 {
        return sets::run::<S, u64x4<S>, 4, _>(simd, board, &live, count, CountReplies);
    }
    apart(
        simd,
        #[inline(always)]
        || {
            let (mut total, clearing) = planes::count_replies(simd, board, &live);
            for mv in clearing {
                total += u64::from(counting::count_moves(simd, &board.after(mv)));
            }
            total
        },
    )
}

/// Fills the start of `out`, and returns the numbers of moves and of tallies.
#[inline(always)]
pub(super) fn tally<S: Simd>(
    simd: S,
    board: &Board,
    detail: Detail,
    scratch: &mut Scratch,
    out: &mut ChildTallies,
) -> [usize; 2] {
    let [quiet, count] = tally_quiet(simd, board, detail == Detail::Full, scratch, out);
    let end = if detail == Detail::QuietSides { quiet } else { count };
    let first_played = if board.actions < FREE_ACTIONS { 0 } else { quiet };
    let played = first_played..end;
    let (moves, tallies) = (&out.moves[played.clone()], &mut out.tallies[played]);
    if detail == Detail::Full {
        for (&mv, tally) in moves.iter().zip(tallies) {
            let child = board.after(mv);
            *tally = Tally { mobility: counting::mobility(simd, &child), lead: child.lead() };
        }
    } else {
        for (moves, tallies) in moves.chunks(2).zip(tallies.chunks_mut(2)) {
            let children = [board.after(moves[0]), board.after(moves[moves.len() - 1])];
            let both = counting::sides_mobility(simd, &children);
            for ((tally, mobility), child) in tallies.iter_mut().zip(both).zip(&children) {
                *tally = Tally { mobility, lead: child.lead() };
            }
        }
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
    Scratch(narrow, wide): &mut Scratch,
    out: &mut ChildTallies,
) -> [usize; 2] {
    if board.actions < FREE_ACTIONS {
        return list_moves(board, out);
    }
    let mut live = MoveSet::default();
    match live_placements(simd, board, &mut live) {
        count @ ..256 => {
            let job = TallyQuiet { wants_either, beside: narrow, out };
            sets::run::<S, u64x4<S>, 4, _>(simd, board, &live, count, job)
        }
        count @ ..512 => {
            let job = TallyQuiet { wants_either, beside: wide, out };
            sets::run::<S, S::u64s, 8, _>(simd, board, &live, count, job)
        }
        _ => apart(
            simd,
            #[inline(always)]
            || {
                let (quiet, clearing) = planes::tally_quiet(simd, board, &live, wants_either, out);
                [quiet, out.append(quiet, clearing.into_iter())]
            },
        ),
    }
}

#[cold]
fn list_moves(board: &Board, out: &mut ChildTallies) -> [usize; 2] {
    let moves = legal_moves(board).into_iter();
    let quiet = out.append(0, moves.clone().filter(|&mv| board.cleared_by(mv).is_empty()));
    [quiet, out.append(quiet, moves.filter(|&mv| !board.cleared_by(mv).is_empty()))]
}
