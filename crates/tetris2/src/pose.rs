//! Where a piece is, and which way it faces.

use std::fmt;

use crate::shapes::Shape;
use crate::{Bitboard, Cell, Piece};

/// A piece's centre of rotation and its orientation, written `x,y,o`. Poses are ordered by
/// [`index`](Self::index).
///
/// Legality belongs to the pose, not to the cells that it covers: S, Z, I and O cover the same
/// cells in several *twin* poses, and one may be in reach while another is not.
// It is held as its place among the 1,024 bits of a set of placements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "Placement")]
pub struct Pose(pub(crate) u16);

impl Pose {
    /// How many indices there are. The 800 poses leave some unused.
    pub const INDICES: usize = 1024;

    /// The pose, if its centre is in the field and its orientation is from 0 to 3.
    #[inline]
    pub fn new(x: u8, y: u8, orientation: u8) -> Option<Self> {
        Cell::new(x, y).filter(|_| orientation < 4).map(|centre| Self::at(centre, orientation))
    }

    #[inline]
    pub(crate) const fn at(centre: Cell, orientation: u8) -> Self {
        Self(u16::from_le_bytes([centre.0, orientation]))
    }

    /// The cell that the piece turns about, which is one of its own.
    #[inline]
    pub const fn centre(self) -> Cell {
        Cell(self.0 as u8)
    }

    /// The number of quarter turns anticlockwise, from 0 to 3.
    #[inline]
    pub const fn orientation(self) -> u8 {
        (self.0 >> 8) as u8 % 4
    }

    /// A number below [`INDICES`](Self::INDICES) that no other pose has.
    #[inline]
    pub const fn index(self) -> u16 {
        self.0
    }

    /// The pose with this [`index`](Self::index), if there is one.
    #[inline]
    pub fn from_index(index: u16) -> Option<Self> {
        let [place, orientation] = index.to_le_bytes();
        (orientation < 4 && Bitboard::FULL.contains(Cell(place))).then_some(Self(index))
    }

    /// The four cells that `piece` covers in this pose, or `None` if it sticks out of the field.
    #[inline]
    pub fn mask(self, piece: Piece) -> Option<Bitboard> {
        let shape = Shape::of(piece);
        let inside = shape.inside[usize::from(self.orientation())].contains(self.centre());
        inside.then(|| shape.stamp(self.centre(), self.orientation()))
    }
}

impl fmt::Debug for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pose({self})")
    }
}
