//! The rows that pass from one player to the other.

use crate::bitboard::TOP_ROW;
use crate::{Bitboard, HEIGHT};

/// Rows on their way to the opponent: those that a piece filled, without the piece's own cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "Garbage")]
pub struct Rows {
    pub(crate) cells: Bitboard,
    pub(crate) len: u8,
}

impl Rows {
    /// No row.
    pub const EMPTY: Self = Self { cells: Bitboard::EMPTY, len: 0 };

    /// The number of rows.
    #[inline]
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there is no row.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cells, where they will lie on arrival.
    #[inline]
    pub const fn cells(&self) -> Bitboard {
        self.cells
    }

    /// Puts row `y` of `source` underneath.
    #[inline]
    pub(crate) fn push_under(&mut self, source: Bitboard, y: u8) {
        let floor = source.map(|word| word << (y - 1) & TOP_ROW << (HEIGHT - 1));
        *self = Self { cells: self.cells.up() | floor, len: self.len + 1 };
    }
}
