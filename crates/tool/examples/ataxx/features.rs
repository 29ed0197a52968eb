//! What the network sees of an Ataxx board.

use tilewright::learning::Features;
use tilewright::{TwoPlayer, input_blocks};

use crate::rules::{BOARD, FILE_A, FILE_G, Position, SIZE, grown};

/// A window is two cells by two, and each cell is empty, the mover's or the other side's.
const WINDOWS_ACROSS: usize = SIZE - 1;
const PATTERNS: usize = 81;

/// A move takes 0 to 8 stones, or there is no such move.
const GAINS: usize = 10;

const MOST_LEAD: i32 = 20;

input_blocks! {
    INPUTS;
    WINDOWS: WINDOWS_ACROSS * WINDOWS_ACROSS * PATTERNS,
    OWN_GAINS: GAINS * GAINS,
    OTHER_GAINS: GAINS * GAINS,
    LEADS: 2 * MOST_LEAD as usize + 1,
    EMPTY_CELLS: SIZE * SIZE + 1,
}

/// The pattern in each window of the board, the most stones that each side can take, and the score.
#[derive(Clone)]
pub struct Windows;

impl Features<Position> for Windows {
    const LAYOUT: &'static str = "ataxx-1";
    const POSITION_INPUTS: usize = INPUTS;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        let mut one = |index| add(0, index, 1.0);
        let mover = position.side_to_move();
        let (own, other, empty) =
            (position.stones(mover), position.stones(!mover), position.empty());

        for (window, pattern) in window_patterns(own, other).into_iter().enumerate() {
            one(WINDOWS + PATTERNS * window + usize::from(pattern));
        }
        one(OWN_GAINS + best_gains(own, other, empty));
        one(OTHER_GAINS + best_gains(other, own, empty));
        one(LEADS + (position.lead().clamp(-MOST_LEAD, MOST_LEAD) + MOST_LEAD) as usize);
        one(EMPTY_CELLS + empty.count_ones() as usize);
    }
}

/// Each window's cells, as the digits of a number in base 3.
#[inline]
fn window_patterns(own: u64, other: u64) -> [u8; WINDOWS_ACROSS * WINDOWS_ACROSS] {
    // A byte for each file holds first a cell's digit, then a pair's digits, and then a window's.
    let pairs: [u64; SIZE] = std::array::from_fn(|rank| {
        let cells = bytes_of_rank(own, rank) + 2 * bytes_of_rank(other, rank);
        cells + 3 * (cells >> 8)
    });
    let mut patterns = [0; _];
    for (rank, row) in patterns.chunks_mut(WINDOWS_ACROSS).enumerate() {
        row.copy_from_slice(&(pairs[rank] + 9 * pairs[rank + 1]).to_le_bytes()[..WINDOWS_ACROSS]);
    }
    patterns
}

/// Each cell of a rank in a byte of its own.
#[inline]
fn bytes_of_rank(set: u64, rank: usize) -> u64 {
    ((set >> (SIZE * rank) & 0x7F) * 0x0408_1020_4081) & 0x0001_0101_0101_0101
}

/// These cells, moved one step in each of the eight directions.
#[inline]
fn neighbour_sets(cells: u64) -> [u64; 8] {
    let (east, west) = ((cells & !FILE_G) << 1, (cells & !FILE_A) >> 1);
    let (north, south) = (|set: u64| set << SIZE & BOARD, |set: u64| set >> SIZE);
    [east, west, north(cells), north(east), north(west), south(cells), south(east), south(west)]
}

/// The most of `prey` that `stones` can take with a new stone, and with a jump, as one number.
#[inline]
pub fn best_gains(stones: u64, prey: u64, empty: u64) -> usize {
    // Each cell's number of neighbours among the prey, in a set for each binary digit.
    let mut digits = [0; 4];
    for mut carry in neighbour_sets(prey) {
        for digit in &mut digits {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }
    let most_among = |mut cells: u64| {
        let mut most = 0;
        for digit in digits.into_iter().rev() {
            let has_digit = cells & digit != 0;
            cells &= if has_digit { digit } else { u64::MAX };
            most = 2 * most + usize::from(has_digit);
        }
        if cells == 0 { GAINS - 1 } else { most }
    };
    let near = grown(stones);
    GAINS * most_among(near & empty) + most_among(grown(near) & !near & empty)
}
