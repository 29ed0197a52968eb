//! Sorts each row and column into a class, by how it might come to be cleared.

use super::{Bitboard, Position, Reach};

const LINE: u64 = 0x7FF;

/// Only a line with this few gaps can be finished by one piece, so only then do their places count.
const CLOSE: u32 = 4;

/// A dead gap; or else whether the mover, and whether the opponent, can reach every gap.
const STATES: usize = 5;
const DEAD: u16 = 4;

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

/// Runs a block for each number from 0 to 10, as a constant, so that the shifts by it fold away.
macro_rules! for_each_index {
    ($index:ident => $body:block) => { for_each_index!($index => $body; 0 1 2 3 4 5 6 7 8 9 10) };
    ($index:ident => $body:block; $($value:literal)*) => { $({ let $index: usize = $value; $body })* };
}

const LEFT: u128 = Bitboard::LINES[11].bits();
const RIGHT: u128 = Bitboard::LINES[21].bits();

#[inline(always)]
fn row(cells: u128, row: usize) -> u64 {
    (cells >> (11 * row)) as u64 & LINE
}

/// A column's cells in one word: rows 0 to 4 are 11 bits apart, each with the row five below it 5
/// bits higher, and row 10 is at bit 50.
#[inline(always)]
fn spread_column(cells: u128, column: usize) -> u64 {
    const FIVE_ROWS: u64 = 1 | 1 << 11 | 1 << 22 | 1 << 33 | 1 << 44;
    let (top, bottom) = ((cells >> column) as u64, (cells >> (55 + column)) as u64);
    (top & FIVE_ROWS) | (bottom & FIVE_ROWS) << 5 | (bottom >> 5 & 1 << 50)
}

#[inline(always)]
fn column(cells: u128, column: usize) -> u64 {
    // The product gathers the bits side by side, and no two of its parts meet.
    const GATHER: u64 = 1 | 1 << 10 | 1 << 20 | 1 << 30 | 1 << 40;
    let spread = spread_column(cells, column);
    ((spread & !(1 << 50)).wrapping_mul(GATHER) >> 40 & 0x3FF) | (spread >> 40 & 1 << 10)
}

/// The left cell of each row that has a cell of the set.
#[inline(always)]
fn rows_touched(cells: Bitboard) -> u128 {
    const FIRST_TEN: u128 = Bitboard::FULL.bits() & !RIGHT;
    (((cells.bits() & FIRST_TEN) + FIRST_TEN) | cells.bits()) >> 10 & LEFT
}

/// A 1 in the `n`th group of four bits if column `n` has a cell of the set.
#[inline(always)]
fn columns_touched(cells: Bitboard) -> u64 {
    let six = cells.bits() | cells.bits() >> 55;
    let three = six as u64 | (six >> 33) as u64;
    let mut bits = (three | three >> 11 | three >> 22) & LINE;
    bits = (bits | bits << 24) & 0x00FF_0000_00FF;
    bits = (bits | bits << 12) & 0x000F_000F_000F;
    bits = (bits | bits << 6) & 0x0303_0303_0303;
    (bits | bits << 3) & 0x1111_1111_1111
}

/// The rows and columns of a position.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    /// The class of each row, and then of each column.
    pub(super) classes: [u16; 22],
    /// The cells of the lines with no dead gap, which can still be filled.
    pub(super) open: Bitboard,
    /// The cells of those among them that have at most four gaps.
    pub(super) close: Bitboard,
    pub(super) open_count: usize,
    /// The fewest gaps of an open line; 11 if there is none.
    pub(super) fewest_gaps: usize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn new(position: &Position, reach: &Reach) -> Self {
        let empty = position.empty_cells();
        let dead = empty & !reach.live;
        let mut lines = Self {
            classes: classify(position, reach),
            open: (!dead).full_lines(),
            close: Bitboard::EMPTY,
            open_count: 0,
            fewest_gaps: 11,
        };
        let mut open = 0_u32;
        for (line, &class) in lines.classes.iter().enumerate() {
            open |= u32::from(class % STATES as u16 != DEAD) << line;
        }
        lines.open_count = open.count_ones() as usize;
        while open != 0 {
            let line = Bitboard::LINES[open.trailing_zeros() as usize];
            open &= open - 1;
            let gaps = (line & empty).count();
            lines.fewest_gaps = lines.fewest_gaps.min(gaps as usize);
            lines.close |= if gaps <= CLOSE { line } else { Bitboard::EMPTY };
        }
        lines
    }
}

#[inline(always)]
fn classify(position: &Position, reach: &Reach) -> [u16; 22] {
    let empty = position.empty_cells();
    let (gaps, ours) = (empty.bits(), position.tokens(position.to_move()).bits());
    let (beyond_us, beyond_them) = (empty & !reach.mover, empty & !reach.opponent);
    // A dead gap is beyond both sides, which makes its state 4.
    let dead = empty & !reach.live;
    let row_states = rows_touched(beyond_us) + 2 * rows_touched(beyond_them) + rows_touched(dead);
    let column_states =
        columns_touched(beyond_us) + 2 * columns_touched(beyond_them) + columns_touched(dead);

    let mut classes = [0; 22];
    for_each_index!(index => {
        classes[index] = class(row(gaps, index), row(ours, index), row(row_states, index));
        let state = column_states >> (4 * index) & 15;
        classes[11 + index] = class(column(gaps, index), spread_column(ours, index), state);
    });
    classes
}

#[inline(always)]
fn class(gaps: u64, ours: u64, state: u64) -> u16 {
    FIRST_CLASS[gaps as usize % 2048] + STATES as u16 * ours.count_ones() as u16 + state as u16
}
