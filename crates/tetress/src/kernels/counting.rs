//! How many moves one position has, and where, without finding them.
//!
//! Call a cell's neighbours in a set, less one, its *branches*. A tetromino in the set is a T or a
//! path of four cells. The paths whose middle is a given edge number the product of the branches at
//! its two ends, a T is a cell with three of its neighbours, and a square is four paths.

use fearless_simd::Simd;

use super::pair::{Packed, Pair, Words};
use crate::Bitboard;
use crate::board::Board;
use crate::tally::{Mobility, Reach};
use crate::torus::Boards;

/// The cells of a set, by how many neighbours they have in it.
struct Degrees<B> {
    cells: B,
    /// Those with two or more.
    two: B,
    /// Those with three or more, which is the high bit of the branches.
    three: B,
    /// Those with two or four, which is the low bit.
    even: B,
}

impl<B: Boards> Degrees<B> {
    #[inline(always)]
    fn new(cells: B) -> Self {
        let (n, s, w, e) = (cells.north(), cells.south(), cells.west(), cells.east());
        let two = cells & ((n & s) | (w & e) | ((n | s) & (w | e)));
        let three = cells & ((n & s & (w | e)) | (w & e & (n | s)));
        Self { cells, two, three, even: two & !(n ^ s ^ w ^ e) }
    }

    /// The cells that a tetromino could cover, which are those of the regions of four or more.
    #[inline(always)]
    fn live_cells(&self) -> B {
        // There, and only there, each cell is at or next to the middle of a T or of a path.
        let middles = self.three | (self.two & self.two.beside());
        self.cells & (middles | middles.beside())
    }
}

/// The sum of three bits, and its carry.
#[inline(always)]
fn full_adder<B: Boards>(a: B, b: B, c: B) -> (B, B) {
    (a ^ b ^ c, (a & b) | ((a ^ b) & c))
}

impl<S: Simd, V: Words<S>> Degrees<Packed<S, V>> {
    /// How many placements lie wholly in each set, in both of its words.
    #[inline(always)]
    fn fits(&self) -> V {
        let Self { cells, three: high, even: low, .. } = *self;
        let (low_s, high_s, low_e, high_e) = (low.south(), high.south(), low.east(), high.east());
        // An adder costs less than the popcount that it saves.
        let (ones, carry) = full_adder(low & low_s, low & low_e, high);
        let (twos, first_carry) = full_adder(low & high_s, high & low_s, carry);
        let (twos, second_carry) = full_adder(low & high_e, high & low_e, twos);
        let (fours, eights) = full_adder(high & high_s, high & high_e, first_carry);
        let dominoes = cells & cells.east();
        // A cell with four neighbours has three more Ts, and a square was counted thrice too often.
        let threes = (high & low).0.count_ones() - (dominoes & dominoes.south()).0.count_ones();
        let fours = fours.0.count_ones() + second_carry.0.count_ones() + threes;
        let words = ones.0.count_ones() - threes
            + (twos.0.count_ones() << 1)
            + (fours << 2)
            + (eights.0.count_ones() << 3);
        words + Packed::of(words).other_words()
    }
}

/// How many placements lie wholly in each set, in both of its words.
#[inline(always)]
pub(super) fn fits<S: Simd, V: Words<S>>(cells: Packed<S, V>) -> V {
    Degrees::new(cells).fits()
}

/// How many placements lie wholly in each of two sets.
#[inline(always)]
pub(super) fn count_fits<S: Simd>(cells: Pair<S>) -> [u16; 2] {
    let sums = fits(cells);
    [sums[0] as u16, sums[2] as u16]
}

/// The cells that a tetromino could cover.
#[inline(always)]
pub(super) fn live_cells<B: Boards>(empty: B) -> B {
    Degrees::new(empty).live_cells()
}

/// Whether the mover has a placement, at a third of the cost of finding them.
pub(crate) fn can_move(board: &Board) -> bool {
    live_cells((!board.occupied()).0) & board.footholds()[0].0.beside() != 0
}

#[inline(always)]
pub(super) fn count_moves<S: Simd>(simd: S, board: &Board) -> u16 {
    let touched = Pair::new(simd, [Bitboard::EMPTY, board.footholds()[0]]).beside();
    let [all, apart] = count_fits(touched.filled((!board.occupied()).0) & !touched);
    all - apart
}

/// A side's moves are the fits in the empty cells, less the fits in those that it does not touch.
#[inline(always)]
pub(super) fn mobility<S: Simd>(simd: S, board: &Board) -> Mobility {
    let (touched, empty) = (Pair::new(simd, board.footholds()).beside(), !board.occupied());
    let second = Pair::new(simd, [Bitboard::EMPTY, Bitboard::FULL]);
    let (by_either, empty) = ((touched | touched.swapped()) & second, touched.filled(empty.0));
    let [all, either] = count_fits(empty & !by_either);
    let [mover, opponent] = count_fits(empty & !touched);
    Mobility { mover: all - mover, opponent: all - opponent, either: all - either }
}

#[inline(always)]
pub(crate) fn reach_with<S: Simd>(simd: S, board: &Board, mobility: Mobility) -> Reach {
    let live = live_cells(Pair::new(simd, [!board.occupied(); 2]));
    // Any path of up to four live cells is part of a placement.
    let mut reached = Pair::new(simd, board.footholds()).beside() & live;
    for _ in 0..3 {
        reached = reached | (reached.beside() & live);
    }
    let [mover, opponent] = reached.boards();
    Reach { mobility, mover, opponent, live: live.boards()[0] }
}
