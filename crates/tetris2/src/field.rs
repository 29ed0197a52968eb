//! One player's filled cells.

use crate::bitboard::{TOP_ROW, height_of};
use crate::fill::{self, Wanted};
use crate::shapes::Shape;
use crate::{Bitboard, BrokenRule, Cell, FullRow, HEIGHT, Piece, Placements, Pose, Rows, key};

/// One player's filled cells, in 32 bytes. No row is full.
///
/// ```
/// use tilewright_tetris2::{Field, Piece};
///
/// let field: Field = "######....".parse()?;
/// let pose = "8,1,3".parse()?;
/// assert!(field.placements(Piece::I).contains(pose));
///
/// let (cleared, sent) = field.place(Piece::I, pose);
/// assert_eq!(cleared, Field::EMPTY);
/// assert_eq!(Field::EMPTY.receive(sent), Some(field));
/// # Ok::<(), tilewright_tetris2::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Playfield", "Matrix"))]
pub struct Field(Bitboard);

impl Field {
    /// The field at the start.
    pub const EMPTY: Self = Self(Bitboard::EMPTY);

    /// The field with these cells filled.
    ///
    /// # Errors
    ///
    /// A row is full.
    pub fn new(cells: Bitboard) -> Result<Self, FullRow> {
        match cells.full_rows() {
            0 => Ok(Self(cells)),
            full => Err(FullRow(height_of(full))),
        }
    }

    /// The filled cells.
    #[inline]
    pub const fn cells(&self) -> Bitboard {
        self.0
    }

    /// The highest row with a filled cell, or 0.
    #[inline]
    pub fn height(&self) -> u8 {
        self.0.height()
    }

    /// Every legal pose of `piece`: those that it can reach, and rest in.
    #[inline]
    pub fn placements(&self, piece: Piece) -> Placements {
        fill::poses(&self.0, piece, Wanted::Grounded)
    }

    /// One pose for each set of cells that `piece` may cover: of the twins that are legal, the one
    /// with the lowest orientation.
    #[inline]
    pub fn distinct_placements(&self, piece: Piece) -> Placements {
        fill::poses(&self.0, piece, Wanted::Distinct)
    }

    /// Whether `piece` has no placement. It is quicker than finding them.
    #[inline]
    pub fn is_blocked(&self, piece: Piece) -> bool {
        // Every piece can lie in two rows.
        self.height() > HEIGHT - 2 && !fill::can_start(self.0, piece)
    }

    /// Checks a placement.
    ///
    /// # Errors
    ///
    /// Names the first rule, in the judge's order, that it breaks.
    pub fn check(&self, piece: Piece, pose: Pose) -> Result<(), BrokenRule> {
        let overlap = pose.mask(piece).ok_or(BrokenRule::Outside)? & self.0;
        if self.placements(piece).contains(pose) {
            Ok(())
        } else if let Some(cell) = Cell::all().find(|&cell| overlap.contains(cell)) {
            Err(BrokenRule::Occupied(cell))
        } else if fill::poses(&self.0, piece, Wanted::Reachable).contains(pose) {
            Err(BrokenRule::NotGrounded)
        } else {
            Err(BrokenRule::NoRoute)
        }
    }

    /// Places `piece` and clears the full rows. Returns the field, and the rows for the opponent
    /// without any combo row. An illegal pose gives a meaningless result.
    #[inline]
    #[must_use]
    pub fn place(&self, piece: Piece, pose: Pose) -> (Self, Rows) {
        let mut cells = self.0 | Shape::of(piece).stamp(pose.centre(), pose.orientation());
        let mut sent = Rows::EMPTY;
        let mut full = cells.full_rows();
        // From the top down, so that the rows still to go stay where they are.
        while full != 0 {
            sent.push_under(self.0, height_of(full));
            let row = TOP_ROW << full.trailing_zeros();
            let above = row - TOP_ROW;
            cells = cells.map(|word| (word & above) << 1 | word & !(above | row));
            full &= full - 1;
        }
        (Self(cells), sent)
    }

    /// The field with `rows` pushed in underneath, or `None` if it overflows.
    #[inline]
    #[must_use]
    pub fn receive(&self, rows: Rows) -> Option<Self> {
        let fits = usize::from(self.height()) + rows.len() <= HEIGHT.into();
        fits.then(|| Self(self.0.map(|word| word >> rows.len()) | rows.cells()))
    }

    /// A hash of the cells, the same on every machine.
    #[inline]
    pub fn key(&self) -> u64 {
        key::of(self.0.0)
    }

    /// The number of ways to place these pieces in turn, with full rows cleared. Twin poses count
    /// apart, and the last piece's are counted without being played.
    ///
    /// ```
    /// use tilewright_tetris2::{Field, Piece};
    ///
    /// assert_eq!(Field::EMPTY.perft(&[Piece::O]), 36);
    /// ```
    pub fn perft(&self, pieces: &[Piece]) -> u64 {
        match *pieces {
            [] => 1,
            [last] => self.placements(last).len() as u64,
            [piece, ref rest @ ..] => {
                let paths = |pose| self.place(piece, pose).0.perft(rest);
                self.placements(piece).into_iter().map(paths).sum()
            }
        }
    }
}

/// A field's rows up to its height, for a search that supposes what may arrive.
impl From<Field> for Rows {
    fn from(field: Field) -> Self {
        Self { cells: field.cells(), len: field.height() }
    }
}
