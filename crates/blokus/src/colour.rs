//! The owners of the pieces.

use std::marker::PhantomData;

use tilewright_core::Side;

use crate::{Cell, TwoSided, Variant};

/// One set of 21 pieces: `b` or `w` in Duo, and `1` to `4` on the large board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour<V: Variant>(u8, PhantomData<V>);

impl<V: Variant> Colour<V> {
    /// How many colours the game has.
    pub const COUNT: usize = V::COLOURS.len();

    /// The colour that opens the game.
    pub const FIRST: Self = Self(0, PhantomData);

    /// The colours, in the order of play.
    #[inline]
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::FIRST.round()
    }

    /// Its place in the order of play, from 0.
    #[inline(always)]
    pub fn index(self) -> usize {
        // The remainder changes nothing, but spares every table its bounds check.
        usize::from(self.0) % Self::COUNT
    }

    /// The colour that moves after it.
    #[inline(always)]
    #[must_use]
    pub fn next(self) -> Self {
        self.later(1)
    }

    /// The player who has it, counted from 0.
    #[inline(always)]
    pub fn seat(self) -> usize {
        self.index() % V::SIDES.len()
    }

    /// Its own start square.
    #[inline]
    pub fn start(self) -> Cell<V> {
        let (column, row) = V::STARTS[self.index()];
        Cell::at(column, row)
    }

    /// Every colour in the order of play, beginning with this one.
    #[inline]
    pub fn round(self) -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT).map(move |turns| self.later(turns))
    }

    pub(crate) fn symbol(self) -> char {
        V::COLOURS[self.index()]
    }

    pub(crate) fn from_symbol(symbol: char) -> Option<Self> {
        Self::all().find(|colour| colour.symbol().eq_ignore_ascii_case(&symbol))
    }

    #[inline(always)]
    fn later(self, turns: usize) -> Self {
        Self(((self.index() + turns) % Self::COUNT) as u8, PhantomData)
    }
}

impl<V: TwoSided> Colour<V> {
    /// The player who has this colour.
    #[inline]
    pub fn side(self) -> Side {
        if self.index().is_multiple_of(2) { Side::First } else { Side::Second }
    }
}
