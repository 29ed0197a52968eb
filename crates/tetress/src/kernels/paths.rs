//! The last two and three plies of perft.

use fearless_simd::Simd;

use super::fitting::legal_moves;
use super::numbering::{LIMIT, Numbering, Slot};
use super::pair::{Pair, Words};
use super::sets::{self, Job, Node};
use super::{counting, outlined, planes};
use crate::board::Board;

/// The number of replies, summed over all moves. `numbering` is room to work in.
#[inline(always)]
pub(super) fn count_replies<S: Simd>(simd: S, board: &Board, numbering: &mut Numbering) -> u64 {
    outlined(
        simd,
        #[inline(always)]
        || {
            // For one board, planes are quicker than the widest sets.
            if number(simd, board, numbering, LIMIT / 2) {
                return sets::run(simd, board, numbering, CountReplies);
            }
            let (mut total, clearing) = planes::count_replies(simd, board);
            for mv in clearing {
                total += u64::from(counting::count_moves(simd, &board.after(mv)));
            }
            total
        },
    )
}

/// The sum of that over all moves. Those that clear nothing share the numbering of this board.
#[inline(always)]
pub(super) fn count_three_plies<S: Simd>(simd: S, board: &Board) -> u64 {
    let (mut shared, mut own, mut total) = (Numbering::EMPTY, Numbering::EMPTY, 0);
    let is_numbered = number(simd, board, &mut shared, LIMIT);
    for mv in legal_moves(board) {
        let child = board.after(mv);
        total += if is_numbered && board.cleared_by(mv).is_empty() {
            sets::run(simd, &child, &shared, CountReplies)
        } else {
            count_replies(simd, &child, &mut own)
        };
    }
    total
}

/// Numbers the placements that fit, and says whether they were below `limit`.
#[inline(always)]
fn number<S: Simd>(simd: S, board: &Board, numbering: &mut Numbering, limit: u16) -> bool {
    outlined(
        simd,
        #[inline(always)]
        || {
            let empty = !board.occupied();
            let [count, _] = counting::count_fits(Pair::new(simd, [empty; 2]));
            if count < limit {
                numbering.fill(simd, empty, count);
            }
            count < limit
        },
    )
}

struct CountReplies;

impl Job for CountReplies {
    type Output = u64;

    #[inline(always)]
    fn run<S: Simd, V: Words<S>, const WORDS: usize>(self, node: &Node<'_, S, V, WORDS>) -> u64 {
        let [quiet, clearing] = node.quiet_and_clearing(&node.moves_of(0));
        let replies = node.moves_of(1);

        let mut after_quiet = V::splat(node.simd, 0);
        node.for_each(
            &quiet,
            #[inline(always)]
            |mv| {
                for part in 0..WORDS / V::LEN {
                    let overlapped: V = node.union(&node.numbering.covering, Slot::under(mv), part);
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
