//! Sets of cells. Each column is one lane of a vector, with the bottom row in its lowest bit.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::{BitAnd, BitOr, BitXor};

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::{Large, Small};

mod private {
    pub trait Sealed {}
}

/// A set of cells on a square board. Whatever is shifted off the board is lost.
#[doc(alias = "Bitboard")]
pub trait Cells:
    private::Sealed
    + Copy
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// The number of rows, and of columns.
    const SIDE: usize;

    /// The set whose columns `column` gives.
    fn from_columns(column: impl Fn(usize) -> u32) -> Self;

    /// One column's cells.
    fn column(self, index: usize) -> u32;

    /// A bit for each column that has a cell.
    fn columns(self) -> u32;

    /// The cells that are not in `other`.
    #[must_use]
    fn without(self, other: Self) -> Self;

    /// Each cell moved up by one row.
    #[must_use]
    fn up(self) -> Self;

    /// Each cell moved down by one row.
    #[must_use]
    fn down(self) -> Self;

    /// Each cell moved left by one column.
    #[must_use]
    fn left(self) -> Self;

    /// Each cell moved right by one column.
    #[must_use]
    fn right(self) -> Self;

    /// In each column, the cells under its lowest one; all of a column that has none.
    #[must_use]
    fn underneath(self) -> Self;

    /// In each column, the highest cell and all under it.
    #[must_use]
    fn shadow(self) -> Self;

    /// The lowest cell of each column.
    #[must_use]
    fn lowest(self) -> Self;

    /// All of each column that has no cell.
    #[must_use]
    fn vacant_columns(self) -> Self;

    /// The cells in one column.
    #[must_use]
    fn in_column(self, index: usize) -> Self;

    /// Whether there is no cell.
    fn is_empty(self) -> bool;

    /// The number of cells.
    fn count(self) -> u32;

    /// The sizes of four sets, which is faster than one at a time.
    #[inline(always)]
    fn count_four(sets: [Self; 4]) -> [u16; 4] {
        sets.map(|set| set.count() as u16)
    }

    /// The set in 64-bit words; the word `index`, below `SIDE² / 64`.
    fn word(self, index: usize) -> u64;

    /// Runs `code` compiled for these sets. Mark the closure `#[inline(always)]`, and whatever it
    /// calls too.
    // Inlined, a search's whole loop would be compiled for each place that can start it.
    #[inline(never)]
    fn vectorized<T>(code: impl FnOnce() -> T) -> T {
        code()
    }
}
