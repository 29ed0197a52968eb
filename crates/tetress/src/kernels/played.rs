//! Mobility after moves that must be played to be counted, as those that clear a line must.
//!
//! One count is a long chain of steps that wait for each other. So the sets of cells of several
//! children are made first, and then [counted](super::counting) a vector at a time.

use fearless_simd::{Simd, SimdBase};

use super::pair::{Packed, Pair};
use super::{counting, outlined};
use crate::Move;
use crate::board::Board;
use crate::tally::{Mobility, Tally};
use crate::torus::Boards;

/// How many children's sets are made at a time.
const BATCH: usize = 12;

/// Tallies the children after `moves`. It fills in two or three `FIELDS` of each [`Mobility`].
#[inline(always)]
pub(super) fn tally<S: Simd, const FIELDS: usize>(
    simd: S,
    board: &Board,
    moves: &[Move],
    tallies: &mut [Tally],
) {
    outlined(
        simd,
        #[inline(always)]
        || {
            let mut sets = [[0; 2]; 4 * BATCH];
            for (moves, tallies) in moves.chunks(BATCH).zip(tallies.chunks_mut(BATCH)) {
                let each = sets.chunks_exact_mut(FIELDS + 1);
                for ((&mv, tally), sets) in moves.iter().zip(&mut *tallies).zip(each) {
                    let child = board.after(mv);
                    tally.lead = child.lead();
                    sets.copy_from_slice(&sets_to_count(simd, &child)[..=FIELDS]);
                }
                let vectors = sets.as_flattened_mut().chunks_exact_mut(S::u64s::LEN);
                for words in vectors.take((2 * moves.len() * (FIELDS + 1)).div_ceil(S::u64s::LEN)) {
                    counting::fits(Packed::of(S::u64s::from_slice(simd, words))).store_slice(words);
                }
                for (tally, fits) in tallies.iter_mut().zip(sets.chunks_exact(FIELDS + 1)) {
                    let count = |set: usize| {
                        fits.get(set).map_or(0, |apart| (fits[0][0] - apart[0]) as u16)
                    };
                    tally.mobility =
                        Mobility { mover: count(1), opponent: count(2), either: count(3) };
                }
            }
        },
    );
}

/// The empty cells; and those that the mover does not touch, the opponent, and neither.
#[inline(always)]
fn sets_to_count<S: Simd>(simd: S, board: &Board) -> [[u64; 2]; 4] {
    let (touched, empty) = (Pair::new(simd, board.footholds()).beside(), !board.occupied());
    let apart = touched.filled(empty.0) & !touched;
    let (neither, apart) = ((apart & apart.swapped()).0, apart.0);
    [
        [empty.0 as u64, (empty.0 >> 64) as u64],
        [apart[0], apart[1]],
        [apart[2], apart[3]],
        [neither[0], neither[1]],
    ]
}
