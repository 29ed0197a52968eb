//! What a colour's placements depend on.

use crate::grid::Grid;
use crate::{Bitboard, Move, MoveSet, Piece, Pieces, Variant};

/// A colour's room to grow. Its placements are those of `pieces` that lie in `free` and cover one
/// of `corners`.
///
/// Narrow a field to generate or count only some of them:
///
/// ```
/// use tilewright_blokus::{Colour, Duo, Frontier, Pieces, Position};
///
/// let frontier = Position::<Duo>::default().frontier(Colour::FIRST);
/// let large = Frontier { pieces: frontier.pieces & Pieces::of_size(5), ..frontier };
/// assert_eq!((frontier.count(), large.count()), (414, 315));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias("Attachments", "MoveGenerator"))]
pub struct Frontier<V: Variant> {
    /// The empty cells that share no edge with the colour. The rest are forbidden to it.
    pub free: Bitboard<V>,
    /// The free cells that meet the colour at a corner or, before its first piece, that it may
    /// start on.
    pub corners: Bitboard<V>,
    /// The pieces that it has left.
    pub pieces: Pieces,
}

/// The cells that some placements cover, from [`Frontier::cover`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cover<V: Variant> {
    /// The pieces that have a placement.
    pub pieces: Pieces,
    /// The cells that any covers.
    pub any: Bitboard<V>,
    /// Those that a piece of at least four squares covers.
    pub by_four: Bitboard<V>,
    /// Those that a piece of five does.
    pub by_five: Bitboard<V>,
}

impl<V: Variant> Frontier<V> {
    /// The placements.
    #[inline]
    pub fn placements(&self) -> MoveSet<V> {
        let mut placements = MoveSet::<V>::EMPTY;
        V::Grid::find(&self.free.0, &self.corners.0, self.pieces, &mut placements.0);
        placements
    }

    /// The number of placements, counted without listing them.
    #[inline]
    pub fn count(&self) -> usize {
        V::Grid::count(&self.free.0, &self.corners.0, self.pieces)
    }

    /// The same for each piece, by its [index](Piece::index).
    #[inline]
    pub fn count_by_piece(&self) -> [u16; Piece::ALL.len()] {
        V::Grid::count_by_piece(&self.free.0, &self.corners.0, self.pieces)
    }

    /// The pieces that have a placement. It is quicker than counting them.
    #[inline]
    pub fn placeable(&self) -> Pieces {
        V::Grid::placeable(&self.free.0, &self.corners.0, self.pieces)
    }

    /// The cells that the placements cover, found without listing them.
    #[inline]
    pub fn cover(&self) -> Cover<V> {
        let (pieces, cells) = V::Grid::cover(&self.free.0, &self.corners.0, self.pieces);
        let [any, by_four, by_five] = cells.map(Bitboard);
        Cover { pieces, any, by_four, by_five }
    }

    /// Whether there is a placement.
    #[inline]
    pub fn is_open(&self) -> bool {
        !(self.corners & self.free).is_empty()
            && (self.pieces.contains(Piece::I1) || !self.placeable().is_empty())
    }

    /// Whether `mv` is one of the placements.
    #[inline]
    pub fn allows(&self, mv: Move<V>) -> bool {
        let cells = mv.mask();
        mv.piece().is_some_and(|piece| self.pieces.contains(piece))
            && (cells & !self.free).is_empty()
            && !(cells & self.corners).is_empty()
    }
}
