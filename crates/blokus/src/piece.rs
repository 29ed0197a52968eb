//! The 21 pieces, and sets of them.

use std::fmt;
use std::ops::Not;

use tilewright_simd::bit_operators;

use crate::grid::ones;

/// A free polyomino, named for the letter that it looks like and its number of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each name describes its piece")]
#[rustfmt::skip]
pub enum Piece {
    I1,
    I2,
    I3, V3,
    I4, L4, T4, O4, Z4,
    I5, L5, N5, P5, U5, Y5, T5, V5, W5, Z5, F5, X5,
}

impl Piece {
    /// Every piece, smallest first.
    #[rustfmt::skip]
    pub const ALL: [Self; 21] = [
        Self::I1, Self::I2, Self::I3, Self::V3, Self::I4, Self::L4, Self::T4,
        Self::O4, Self::Z4, Self::I5, Self::L5, Self::N5, Self::P5, Self::U5,
        Self::Y5, Self::T5, Self::V5, Self::W5, Self::Z5, Self::F5, Self::X5,
    ];

    /// Its place in [`ALL`](Self::ALL).
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// What a colour earns on top if it places all its pieces, and this one last.
    #[inline]
    pub const fn bonus_if_last(self) -> u32 {
        if matches!(self, Self::I1) { 20 } else { 15 }
    }

    /// Its number of squares.
    #[inline]
    pub const fn size(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I2 => 2,
            Self::I3 | Self::V3 => 3,
            Self::I4 | Self::L4 | Self::T4 | Self::O4 | Self::Z4 => 4,
            _ => 5,
        }
    }

    /// Its rows, joined by `/`.
    pub(crate) const fn drawing(self) -> &'static str {
        match self {
            Self::I1 => "#",
            Self::I2 => "##",
            Self::I3 => "###",
            Self::V3 => "##/#.",
            Self::I4 => "####",
            Self::L4 => "###/#..",
            Self::T4 => "###/.#.",
            Self::O4 => "##/##",
            Self::Z4 => "##./.##",
            Self::I5 => "#####",
            Self::L5 => "####/#...",
            Self::N5 => "###./..##",
            Self::P5 => "###/##.",
            Self::U5 => "###/#.#",
            Self::Y5 => "####/.#..",
            Self::T5 => "###/.#./.#.",
            Self::V5 => "###/#../#..",
            Self::W5 => "##./.##/..#",
            Self::Z5 => "##./.#./.##",
            Self::F5 => "##./.##/.#.",
            Self::X5 => ".#./###/.#.",
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A set of pieces.
///
/// ```
/// use tilewright_blokus::{Piece, Pieces};
///
/// assert_eq!(Pieces::ALL.squares(), 89);
/// assert_eq!((Pieces::of_size(5) & !Pieces::from(Piece::X5)).len(), 11);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pieces(pub(crate) u32);

impl Pieces {
    /// No piece.
    pub const EMPTY: Self = Self(0);

    /// All 21.
    pub const ALL: Self = Self((1 << Piece::ALL.len()) - 1);

    /// The pieces with this many squares.
    #[inline]
    pub fn of_size(size: u32) -> Self {
        Piece::ALL.into_iter().filter(|piece| piece.size() == size).collect()
    }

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
    #[inline(always)]
    pub const fn contains(self, piece: Piece) -> bool {
        self.0 >> piece.index() & 1 == 1
    }

    /// The pieces, smallest first.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Piece> + Clone {
        ones(self.0.into()).map(|index| Piece::ALL[index])
    }

    /// Their number of squares, all together.
    #[inline]
    pub fn squares(self) -> u32 {
        // Pieces come by size, so each shift leaves those with one square more.
        [0, 1, 2, 4, 9].iter().map(|smaller| (self.0 >> smaller).count_ones()).sum()
    }

    #[inline(always)]
    pub(crate) const fn toggled(self, piece: Piece) -> Self {
        Self(self.0 ^ 1 << piece.index())
    }
}

impl From<Piece> for Pieces {
    #[inline]
    fn from(piece: Piece) -> Self {
        Self(1 << piece.index())
    }
}

impl FromIterator<Piece> for Pieces {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        pieces.into_iter().fold(Self::EMPTY, |set, piece| set | piece.into())
    }
}

bit_operators!(Pieces, |a, b, op| Self(op(a.0, b.0)));

impl Not for Pieces {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

impl fmt::Debug for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
