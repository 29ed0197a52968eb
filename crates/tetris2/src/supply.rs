//! The piece-count rule.

use crate::{Piece, Pieces};

/// How far one count may lead another.
const SPREAD: u8 = 2;

/// The judge's search for the least count starts from this, so no count passes 101.
const HIGHEST_LEAST: u8 = 99;

/// How many of each piece a player has been given, the first piece included.
///
/// ```
/// use tilewright_tetris2::{Piece, Supply};
///
/// let supply = Supply::default().with(Piece::S).with(Piece::S);
/// assert!(!supply.allowed().contains(Piece::S));
/// assert_eq!(supply.allowed().len(), 6);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Bag", "PieceCounts"))]
pub struct Supply([u8; 7]);

impl Supply {
    /// The supply with these counts, if the rule allows them.
    pub fn new(counts: [u8; 7]) -> Option<Self> {
        let supply = Self(counts);
        counts.iter().all(|&count| count <= supply.ceiling()).then_some(supply)
    }

    /// The counts, in the order of [`Piece::ALL`].
    #[inline]
    pub const fn counts(self) -> [u8; 7] {
        self.0
    }

    /// The number of pieces given.
    #[inline]
    pub fn total(self) -> u32 {
        self.0.into_iter().map(u32::from).sum()
    }

    /// The pieces that may be given next: those that would lead no other by more than two.
    #[inline]
    pub fn allowed(self) -> Pieces {
        let ceiling = self.ceiling();
        Piece::ALL.into_iter().filter(|&piece| self.0[piece as usize] < ceiling).collect()
    }

    /// The supply with one more of `piece`, which should be [`allowed`](Self::allowed).
    #[inline]
    #[must_use]
    pub const fn with(mut self, piece: Piece) -> Self {
        self.0[piece as usize] = self.0[piece as usize].saturating_add(1);
        self
    }

    #[inline]
    fn ceiling(self) -> u8 {
        self.0.into_iter().fold(HIGHEST_LEAST, u8::min) + SPREAD
    }
}
