//! The cells of a field.

use std::fmt;

use crate::{HEIGHT, WIDTH};

/// A cell, in the judge's coordinates: `x` from 1 at the left, and `y` from 1 at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub(crate) x: u8,
    pub(crate) y: u8,
}

impl Cell {
    /// The cell at these coordinates, if the field has one.
    #[inline]
    pub const fn new(x: u8, y: u8) -> Option<Self> {
        if matches!((x, y), (1..=WIDTH, 1..=HEIGHT)) { Some(Self { x, y }) } else { None }
    }

    /// Every cell, row by row from the bottom left.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=HEIGHT).flat_map(|y| (1..=WIDTH).map(move |x| Self { x, y }))
    }

    /// The column, from 1 to 10.
    #[inline]
    pub const fn x(self) -> u8 {
        self.x
    }

    /// The row, from 1 to 20.
    #[inline]
    pub const fn y(self) -> u8 {
        self.y
    }

    #[inline]
    pub(crate) const fn offset(self, (dx, dy): (i8, i8)) -> Option<Self> {
        Self::new(self.x.wrapping_add_signed(dx), self.y.wrapping_add_signed(dy))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}
