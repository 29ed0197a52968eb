//! A cell of the torus.

use std::fmt;

use crate::SIZE;

/// One of the 121 cells. Cells are ordered by row, then column, and written like `6-3`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// The number of cells.
    pub const COUNT: usize = (SIZE * SIZE) as usize;

    /// The cell at `row` and `column`, counted from 0 at the top left, if both are below 11.
    pub const fn new(row: u8, column: u8) -> Option<Self> {
        if row < SIZE && column < SIZE { Some(Self(row * SIZE + column)) } else { None }
    }

    /// Every cell, in order.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..SIZE * SIZE).map(Self)
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn row(self) -> u8 {
        self.0 / SIZE
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> u8 {
        self.0 % SIZE
    }

    /// `11 × row + column`, which is also the cell's bit in a [`Bitboard`](crate::Bitboard).
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The cell this many rows down and columns to the right, round the torus.
    #[must_use]
    #[inline]
    pub const fn offset(self, rows: i8, columns: i8) -> Self {
        let row = (self.row() as i32 + rows as i32).rem_euclid(SIZE as i32);
        let column = (self.column() as i32 + columns as i32).rem_euclid(SIZE as i32);
        Self(row as u8 * SIZE + column as u8)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.row(), self.column())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
