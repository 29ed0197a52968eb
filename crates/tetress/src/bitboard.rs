//! Sets of cells.

use std::fmt;
use std::ops::Not;

use tilewright_simd::bit_operators;

use crate::Cell;
use crate::torus::{ALL, Boards, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW};

/// A set of cells, one bit each, with the operators `&`, `|`, `^` and `!`.
///
/// ```
/// use tilewright_tetress::{Bitboard, Cell};
///
/// let corner = Bitboard::from(Cell::new(0, 0).unwrap());
/// assert!(corner.neighbours().contains(Cell::new(10, 0).unwrap()));
/// assert_eq!((!corner).count(), 120);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub(crate) u128);

impl Bitboard {
    /// No cell.
    pub const EMPTY: Self = Self(0);

    /// Every cell.
    pub const FULL: Self = Self(ALL);

    /// The eleven rows from the top, then the eleven columns from the left.
    pub const LINES: [Self; 22] = {
        let mut lines = [Self::EMPTY; 22];
        let mut index = 0;
        while index < 11 {
            lines[index] = Self(TOP_ROW << (11 * index));
            lines[11 + index] = Self(LEFT_COLUMN << index);
            index += 1;
        }
        lines
    };

    /// The set that has these [`bits`](Self::bits), or `None` if one of them is no cell's.
    ///
    /// ```
    /// use tilewright_tetress::Bitboard;
    ///
    /// assert_eq!(Bitboard::from_bits(0x7FF), Some(Bitboard::LINES[0]));
    /// assert_eq!(Bitboard::from_bits(1 << 121), None);
    /// ```
    #[inline]
    pub const fn from_bits(bits: u128) -> Option<Self> {
        if bits & !ALL == 0 { Some(Self(bits)) } else { None }
    }

    /// The set as a number, with each cell at the bit of its [index](Cell::index).
    #[inline]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    /// The number of cells.
    #[inline]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether there is no cell.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The cells that share an edge with a cell of the set.
    #[must_use]
    #[inline(always)]
    pub fn neighbours(self) -> Self {
        Self(self.0.beside() & ALL)
    }

    /// The connected region that holds the set's first cell.
    #[must_use]
    #[inline(always)]
    pub fn first_region(self) -> Self {
        let mut region = self.0 & self.0.wrapping_neg();
        loop {
            let grown = region | (region.beside() & self.0);
            if grown == region {
                return Self(region);
            }
            region = grown;
        }
    }

    /// The number of connected regions less the number of loops in them, found without a fill.
    #[inline(always)]
    pub fn euler_number(self) -> i32 {
        let (across, down) = (self.0 & self.0.east(), self.0 & self.0.south());
        let squares = across & across.south();
        (self.count() + squares.count_ones()) as i32
            - (across.count_ones() + down.count_ones()) as i32
    }

    /// The cells of every row and column that lies wholly in the set.
    #[must_use]
    #[inline(always)]
    pub const fn full_lines(self) -> Self {
        // Adding one to a row's first ten cells carries into the last only if all ten are set.
        let row_ends = ((self.0 & !RIGHT_COLUMN) + LEFT_COLUMN) & self.0 & RIGHT_COLUMN;
        let rows = (row_ends << 1) - (row_ends >> 10);

        // Fold the eleven rows onto six, three and one.
        let six = self.0 & self.0 >> 55;
        let three = six as u64 & (six >> 33) as u64;
        let one = three & three >> 11 & three >> 22 & TOP_ROW as u64;
        Self(rows | (one as u128 * LEFT_COLUMN))
    }
}

bit_operators!(Bitboard, |a, b, op| Self(op(a.0, b.0)));

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ ALL)
    }
}

impl From<Cell> for Bitboard {
    #[inline]
    fn from(cell: Cell) -> Self {
        Self(1 << cell.0)
    }
}

impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | cell.into())
    }
}

impl IntoIterator for Bitboard {
    type Item = Cell;
    type IntoIter = Cells;

    #[inline]
    fn into_iter(self) -> Cells {
        Cells(self.0)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

/// The cells of a [`Bitboard`], in ascending order.
#[derive(Clone, Debug)]
pub struct Cells(u128);

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        let rest = self.0 & self.0.checked_sub(1)?;
        let cell = Cell(self.0.trailing_zeros() as u8);
        self.0 = rest;
        Some(cell)
    }

    // The provided method would not be inlined into a kernel, and so lose its vector path.
    #[inline(always)]
    fn for_each<F: FnMut(Cell)>(self, mut visit: F) {
        self.fold(
            (),
            #[inline(always)]
            |(), cell| visit(cell),
        );
    }

    #[inline(always)]
    fn fold<T, F: FnMut(T, Cell) -> T>(self, mut folded: T, mut step: F) -> T {
        // Two loops over machine words cost half as much as one over `u128`.
        for (first, mut word) in [(0, self.0 as u64), (64, (self.0 >> 64) as u64)] {
            while word != 0 {
                folded = step(folded, Cell(first + word.trailing_zeros() as u8));
                word &= word - 1;
            }
        }
        folded
    }
}
