//! Sorts each row and column into a class, by how it might come to be cleared.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16};

use crate::rows::{self, LINE, Rows};
use crate::{Bitboard, Position, Reach};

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

pub(crate) const LINE_CLASSES: usize = CLASSES.1;

/// The least pattern that is treated like this one: a rotation or reflection of it.
const fn representative(pattern: u16) -> u16 {
    if pattern.count_ones() > CLOSE {
        return (1 << pattern.count_ones()) - 1;
    }
    let (mut least, mut turned, mut turns) = (pattern, pattern, 0);
    while turns < 22 {
        turned = if turns == 10 { turned.reverse_bits() >> 5 } else { turned };
        turned = (turned >> 1 | turned << 10) & LINE;
        least = if turned < least { turned } else { least };
        turns += 1;
    }
    least
}

/// The eleven rows of a position, or its eleven columns, each in a lane.
#[derive(Clone, Copy)]
pub(crate) struct Parallel<S: Simd> {
    pub(crate) gaps: u16x16<S>,
    /// Those with no dead gap, which can still be filled.
    pub(crate) open: mask16x16<S>,
    /// Those among them that have at most four gaps.
    pub(crate) close: mask16x16<S>,
    /// How many gaps each open line has, and 11 for the others.
    open_gaps: u16x16<S>,
    /// What each line's class is past the first for its gaps.
    variants: u16x16<S>,
}

impl<S: Simd> Parallel<S> {
    /// `lines_with` are the lines with a gap beyond the mover, beyond the opponent, and dead.
    #[inline(always)]
    fn new(gaps: u16x16<S>, ours: u16x16<S>, lines_with: [mask16x16<S>; 3]) -> Self {
        let [beyond_us, beyond_them, dead] = lines_with;
        let number = |number| u16x16::splat(gaps.simd, number);
        // A dead gap is beyond both sides, which makes its state 4.
        let states = beyond_us.select(number(1), number(0))
            + beyond_them.select(number(2), number(0))
            + dead.select(number(1), number(0));
        let open = !dead & !gaps.simd_eq(0);
        let open_gaps = open.select(gaps.count_ones(), number(11));
        let close = open_gaps.simd_le(CLOSE as u16);
        Self { gaps, open, close, open_gaps, variants: ours.count_ones() * STATES as u16 + states }
    }

    /// Each line's class.
    #[inline(always)]
    pub(crate) fn classes(&self) -> [u16; 11] {
        // From memory each lane is a mere load.
        let lanes = [self.gaps.to_array(), self.variants.to_array()];
        let ([gaps, variants], mut classes) = (std::hint::black_box(&lanes), [0; 11]);
        for (line, class) in classes.iter_mut().enumerate() {
            *class = FIRST_CLASS[usize::from(gaps[line] & LINE)] + variants[line];
        }
        classes
    }
}

/// The rows and columns of a position.
pub(crate) struct Lines<S: Simd> {
    pub(crate) rows: Parallel<S>,
    pub(crate) columns: Parallel<S>,
    /// The cells of the [`Reach`]: the mover's, the opponent's and the live ones.
    pub(crate) reach: [Rows<S>; 3],
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, position: &Position, reach: &Reach) -> Self {
        let gaps = rows::of(simd, position.empty_cells());
        let ours = rows::of(simd, position.tokens(position.to_move()));
        let reach = [
            rows::of(simd, reach.mover),
            rows::of(simd, reach.opponent),
            rows::of(simd, reach.live),
        ];
        let [a, b, c] = [gaps & !reach[0], gaps & !reach[1], gaps & !reach[2]];
        let in_columns = [rows::columns_with(a), rows::columns_with(b), rows::columns_with(c)];
        Self {
            rows: Parallel::new(gaps, ours, [!a.simd_eq(0), !b.simd_eq(0), !c.simd_eq(0)]),
            columns: Parallel::new(rows::transposed(gaps), rows::transposed(ours), in_columns),
            reach,
        }
    }

    #[inline(always)]
    pub(crate) fn open_cells(&self) -> Bitboard {
        rows::cells_of_lines(self.rows.open.to_bitmask(), self.columns.open.to_bitmask())
    }

    #[inline(always)]
    pub(crate) fn close_cells(&self) -> Bitboard {
        rows::cells_of_lines(self.rows.close.to_bitmask(), self.columns.close.to_bitmask())
    }

    #[inline(always)]
    pub(crate) fn open_count(&self) -> usize {
        (self.rows.open.to_bitmask() << 16 | self.columns.open.to_bitmask()).count_ones() as usize
    }

    /// The fewest gaps of an open line; 11 if there is none.
    #[inline(always)]
    pub(crate) fn fewest_gaps(&self) -> usize {
        self.rows.open_gaps.min(self.columns.open_gaps).reduce_min().into()
    }
}
