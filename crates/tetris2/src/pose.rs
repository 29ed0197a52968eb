//! Where a piece is, and which way it faces.

use crate::shapes::Shape;
use crate::{Bitboard, Cell, HEIGHT, Piece, WIDTH};

/// A piece's centre of rotation and its orientation, written `x,y,o`.
///
/// Legality belongs to the pose, not to the cells that it covers: S, Z, I and O cover the same
/// cells in several *twin* poses, and one may be in reach while another is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pose {
    pub(crate) centre: Cell,
    pub(crate) orientation: u8,
}

impl Pose {
    /// The number of poses.
    pub const COUNT: usize = WIDTH as usize * HEIGHT as usize * 4;

    /// The pose, if its centre is in the field and its orientation is from 0 to 3.
    #[inline]
    pub fn new(x: u8, y: u8, orientation: u8) -> Option<Self> {
        Cell::new(x, y).filter(|_| orientation < 4).map(|centre| Self { centre, orientation })
    }

    /// The cell that the piece turns about, which is one of its own.
    #[inline]
    pub const fn centre(self) -> Cell {
        self.centre
    }

    /// The number of quarter turns anticlockwise, from 0 to 3.
    #[inline]
    pub const fn orientation(self) -> u8 {
        self.orientation
    }

    /// A number below [`COUNT`](Self::COUNT) that no other pose has.
    #[inline]
    pub const fn index(self) -> u16 {
        let cell = (self.centre.y - 1) * WIDTH + (self.centre.x - 1);
        cell as u16 * 4 + self.orientation as u16
    }

    /// The pose with this [`index`](Self::index), if there is one.
    #[inline]
    pub fn from_index(index: u16) -> Option<Self> {
        let cell = u8::try_from(index / 4).ok()?;
        Self::new(cell % WIDTH + 1, cell / WIDTH + 1, index as u8 % 4)
    }

    /// The four cells that `piece` covers in this pose, or `None` if it sticks out of the field.
    #[inline]
    pub fn cells(self, piece: Piece) -> Option<Bitboard> {
        let (shape, orientation) = (Shape::of(piece), usize::from(self.orientation));
        let inside = shape.inside[orientation].contains(self.centre);
        inside.then(|| shape.stamp(self.centre, orientation))
    }
}
