//! Sorts each row and column into a class, by how it might come to be cleared.

use super::{Bitboard, Position, Reach};

const LINE: u64 = 0x7FF;

/// Only a line with this few gaps can be finished by one piece, so only then do their places count.
const CLOSE: u32 = 4;

/// A dead gap; or else whether the mover, and whether the opponent, can reach every gap.
const STATES: usize = 5;

/// For each pattern of gaps, the first of its classes; and how many classes there are. A pattern
/// has one for each state and each number of the mover's tokens.
const CLASSES: ([u16; 2048], usize) = {
    let (mut first, mut count) = ([0; 2048], 0);
    let mut pattern = 0;
    while pattern < 2048 {
        let like = representative(pattern as u16) as usize;
        if like == pattern {
            first[pattern] = count as u16;
            count += STATES * (12 - pattern.count_ones() as usize);
        } else {
            first[pattern] = first[like];
        }
        pattern += 1;
    }
    (first, count)
};

static FIRST_CLASS: [u16; 2048] = CLASSES.0;

pub(super) const LINE_CLASSES: usize = CLASSES.1;

/// The least pattern that is treated like this one: a rotation or reflection of it.
const fn representative(pattern: u16) -> u16 {
    if pattern.count_ones() > CLOSE {
        return (1 << pattern.count_ones()) - 1;
    }
    let (mut least, mut turned, mut turns) = (pattern, pattern, 0);
    while turns < 22 {
        turned = if turns == 10 { turned.reverse_bits() >> 5 } else { turned };
        turned = (turned >> 1 | turned << 10) & LINE as u16;
        least = if turned < least { turned } else { least };
        turns += 1;
    }
    least
}

/// A bitboard as rows 0 to 4, rows 5 to 9, and row 10.
#[derive(Clone, Copy)]
struct Bands([u64; 3]);

impl Bands {
    const COLUMN: u64 = 1 | 1 << 11 | 1 << 22 | 1 << 33 | 1 << 44;

    #[inline(always)]
    fn new(cells: Bitboard) -> Self {
        let (bits, band) = (cells.bits(), (1 << 55) - 1);
        Self([bits as u64 & band, (bits >> 55) as u64 & band, (bits >> 110) as u64])
    }

    #[inline(always)]
    fn row(self, row: usize) -> u64 {
        self.0[row / 5] >> (11 * (row % 5)) & LINE
    }

    #[inline(always)]
    fn column(self, column: usize) -> u64 {
        // Interleaving the bands puts rows k, 5 + k and 10 + k side by side, and the product
        // gathers those pairs without carries. Rows 0 to 4 land 5 bits below rows 5 to 9.
        const GATHER: u64 = 1 | 1 << 10 | 1 << 20 | 1 << 30 | 1 << 40;
        let [top, middle, last] = self.0;
        let spread = (top >> column & Self::COLUMN) | (middle >> column & Self::COLUMN) << 5;
        (spread.wrapping_mul(GATHER) >> 40 & 0x3FF) | (last >> column & 1) << 10
    }

    /// A bit for each row and then each column that has a cell of the set.
    #[inline(always)]
    fn lines_touched(self) -> u64 {
        let mut touched = 0;
        for row in 0..11 {
            touched |= u64::from(self.row(row) != 0) << row | self.row(row) << 11;
        }
        touched
    }
}

/// The class of each row, and then of each column.
#[inline(always)]
pub(super) fn classify(position: &Position, reach: &Reach) -> [u16; 22] {
    let empty = position.empty_cells();
    let (gaps, ours) = (Bands::new(empty), Bands::new(position.tokens(position.to_move())));
    let dead = Bands::new(empty & !reach.live).lines_touched();
    let beyond_us = Bands::new(empty & !reach.mover).lines_touched();
    let beyond_them = Bands::new(empty & !reach.opponent).lines_touched();

    let class = |line: usize, gaps: u64, ours: u64| {
        // A dead gap is beyond both sides, which makes its state 4.
        let state = (beyond_us >> line & 1) + 2 * (beyond_them >> line & 1) + (dead >> line & 1);
        FIRST_CLASS[gaps as usize % 2048] + STATES as u16 * ours.count_ones() as u16 + state as u16
    };
    let mut classes = [0; 22];
    for index in 0..11 {
        classes[index] = class(index, gaps.row(index), ours.row(index));
        classes[11 + index] = class(11 + index, gaps.column(index), ours.column(index));
    }
    classes
}
