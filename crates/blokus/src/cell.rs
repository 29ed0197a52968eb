//! A square of the board.

use std::marker::PhantomData;

use crate::Variant;
use crate::grid::{self, Grid};
use crate::shapes::Offset;

/// A square of the board. Column 0 and row 0 meet at `a1`, the lower left.
///
/// Cells are ordered by row, then column.
///
/// ```
/// use tilewright_blokus::{Cell, Duo};
///
/// assert_eq!(Cell::<Duo>::new(4, 9), "e10".parse().ok());
/// assert_eq!(Cell::<Duo>::new(14, 0), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell<V: Variant>(u16, PhantomData<V>);

impl<V: Variant> Cell<V> {
    /// How many cells the board has.
    pub const COUNT: usize = V::SIZE as usize * V::SIZE as usize;

    /// The cell in this column and row, if the board has it.
    #[inline]
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < V::SIZE && row < V::SIZE).then(|| Self::at(column, row))
    }

    /// The column, from the left.
    #[inline]
    pub fn column(self) -> u8 {
        (self.bit() % 64 % V::Grid::STRIDE) as u8
    }

    /// The row, from the bottom.
    #[inline]
    pub fn row(self) -> u8 {
        (self.bit() / 64 * V::Grid::ROWS_PER_WORD + self.row_in_word()) as u8
    }

    /// A number below [`COUNT`](Self::COUNT), for tables: `row × SIZE + column`.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.row()) * usize::from(V::SIZE) + usize::from(self.column())
    }

    #[inline(always)]
    pub(crate) fn at(column: u8, row: u8) -> Self {
        Self::from_bit(grid::bit(column.into(), row.into(), V::Grid::ROWS_PER_WORD))
    }

    #[inline(always)]
    pub(crate) const fn from_bit(bit: usize) -> Self {
        Self(bit as u16, PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> usize {
        self.0 as usize
    }

    /// The cell a step away, which must be on the board.
    #[inline(always)]
    pub(crate) fn offset(self, offset: Offset) -> Self {
        let (rows, stride, up) = (V::Grid::ROWS_PER_WORD, V::Grid::STRIDE, usize::from(offset.up));
        let unused_bits = (self.row_in_word() + up) / rows * (64 - rows * stride);
        let above = self.bit() + up * stride + unused_bits;
        Self::from_bit(above.wrapping_add_signed(offset.right.into()))
    }

    #[inline(always)]
    fn row_in_word(self) -> usize {
        self.bit() % 64 / V::Grid::STRIDE
    }
}
