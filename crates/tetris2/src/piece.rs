//! The seven pieces, and sets of them.

use std::fmt;

/// A tetromino. `piece as u8` is the judge's number for it, which is also how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    /// Type 0.
    L,
    /// Type 1.
    J,
    /// Type 2.
    S,
    /// Type 3.
    Z,
    /// Type 4.
    T,
    /// Type 5.
    I,
    /// Type 6.
    O,
}

impl Piece {
    /// Every piece, in the judge's order.
    pub const ALL: [Self; 7] = [Self::L, Self::J, Self::S, Self::Z, Self::T, Self::I, Self::O];

    /// The piece that the judge gives this number.
    #[inline]
    pub fn new(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }

    /// The letter that it looks like.
    pub const fn letter(self) -> char {
        b"LJSZTIO"[self as usize] as char
    }
}

/// A set of pieces.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pieces(u8);

impl Pieces {
    /// The number of pieces.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no piece.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `piece` is in the set.
    #[inline]
    pub const fn contains(self, piece: Piece) -> bool {
        self.0 >> piece as u8 & 1 == 1
    }

    /// The pieces, in the judge's order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Piece> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let piece = Piece::new(rest.trailing_zeros() as u8)?;
            rest &= rest - 1;
            Some(piece)
        })
    }
}

impl FromIterator<Piece> for Pieces {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        Self(pieces.into_iter().fold(0, |set, piece| set | 1 << piece as u8))
    }
}

impl fmt::Debug for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
