//! The cells of a field.

use std::fmt;

use crate::{HEIGHT, WIDTH};

/// The distance between two columns in a word of a bitboard.
pub(crate) const STRIDE: u32 = HEIGHT as u32 + 1;

/// A cell, in the judge's coordinates: `x` from 1 at the left, and `y` from 1 at the bottom.
// It is held as its place among a bitboard's 256 bits, so that listing a set needs no arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell(pub(crate) u8);

impl Cell {
    /// The cell at these coordinates, if the field has one.
    #[inline]
    pub const fn new(x: u8, y: u8) -> Option<Self> {
        if matches!((x, y), (1..=WIDTH, 1..=HEIGHT)) { Some(Self::at(x, y)) } else { None }
    }

    /// Every cell, row by row from the bottom left.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=HEIGHT).flat_map(|y| (1..=WIDTH).map(move |x| Self::at(x, y)))
    }

    /// The column, from 1 to 10.
    #[inline]
    pub const fn x(self) -> u8 {
        (self.bit() / STRIDE * 4) as u8 + self.word() as u8 + 1
    }

    /// The row, from 1 to 20.
    #[inline]
    pub const fn y(self) -> u8 {
        HEIGHT - (self.bit() % STRIDE) as u8
    }

    /// The cell at coordinates that are known to be in the field.
    #[inline]
    pub(crate) const fn at(x: u8, y: u8) -> Self {
        Self((x - 1) % 4 * 64 + (x - 1) / 4 * STRIDE as u8 + (HEIGHT - y))
    }

    #[inline]
    pub(crate) const fn word(self) -> usize {
        self.0 as usize / 64
    }

    #[inline]
    pub(crate) const fn bit(self) -> u32 {
        self.0 as u32 % 64
    }

    pub(crate) const fn offset(self, (dx, dy): (i8, i8)) -> Option<Self> {
        Self::new(self.x().wrapping_add_signed(dx), self.y().wrapping_add_signed(dy))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x(), self.y())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Cell{self}")
    }
}
