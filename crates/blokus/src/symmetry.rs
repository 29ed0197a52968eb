//! The rotations and reflections of the board.

use tilewright_core::Game;

use crate::{Bitboard, Cell, Colour, Move, Position, Variant};

/// A rotation or reflection of the board.
///
/// ```
/// use tilewright_blokus::{Duo, Move, Symmetry};
///
/// let mv: Move<Duo> = "e10,f10".parse()?;
/// assert_eq!(Symmetry::HALF_TURN.of_move(mv).to_string(), "i5,j5");
/// # Ok::<(), tilewright_blokus::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    const FLIP_COLUMNS: u8 = 1;
    const FLIP_ROWS: u8 = 2;
    const TRANSPOSE: u8 = 4;

    /// All eight, the identity first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The rotation by 180°, which swaps Duo's start squares.
    pub const HALF_TURN: Self = Self(Self::FLIP_COLUMNS | Self::FLIP_ROWS);

    /// The image of a cell.
    #[inline]
    pub fn of_cell<V: Variant>(self, cell: Cell<V>) -> Cell<V> {
        let (column, row) = self.map(cell.column(), cell.row(), V::SIZE);
        Cell::at(column, row)
    }

    /// The image of a set of cells.
    pub fn of_cells<V: Variant>(self, cells: Bitboard<V>) -> Bitboard<V> {
        cells.iter().map(|cell| self.of_cell(cell)).collect()
    }

    /// The image of a move. A pass is its own.
    pub fn of_move<V: Variant>(self, mv: Move<V>) -> Move<V> {
        Move::from_cells(self.of_cells(mv.mask())).unwrap_or(Move::PASS)
    }

    /// The image of a column and row, in a square of this size.
    #[inline]
    pub(crate) const fn map(self, column: u8, row: u8, size: u8) -> (u8, u8) {
        let column = if self.0 & Self::FLIP_COLUMNS == 0 { column } else { size - 1 - column };
        let row = if self.0 & Self::FLIP_ROWS == 0 { row } else { size - 1 - row };
        if self.0 & Self::TRANSPOSE == 0 { (column, row) } else { (row, column) }
    }

    fn keeps<V: Variant>(self, cells: Bitboard<V>) -> bool {
        cells.iter().all(|cell| cells.contains(self.of_cell(cell)))
    }
}

impl<V: Variant> Position<V> {
    pub(crate) fn transformed(&self, symmetry: Symmetry) -> Self {
        let mut image = *self;
        for colour in Colour::all() {
            for (mv, piece) in self.placed(colour).filter_map(|mv| Some((mv, mv.piece()?))) {
                image.toggle(colour, mv, piece);
                image.toggle(colour, symmetry.of_move(mv), piece);
            }
        }
        image
    }

    /// The legal moves that no symmetry of the position maps to an earlier one. It builds no image,
    /// since the first cell nearly always rules a symmetry out.
    pub(crate) fn moves_up_to_symmetry(&self) -> Vec<Move<V>> {
        let mut moves = self.move_list();
        for symmetry in Symmetry::ALL.into_iter().skip(1).filter(|&it| self.keeps_starts(it)) {
            if Colour::all().all(|colour| symmetry.keeps(self.cells(colour))) {
                moves.retain(|&mv| mv <= symmetry.of_move(mv));
            }
        }
        moves
    }

    /// Whether a symmetry keeps the start squares of every colour that has yet to start.
    pub(crate) fn keeps_starts(&self, symmetry: Symmetry) -> bool {
        Colour::all().filter_map(|colour| self.starts(colour)).all(|starts| symmetry.keeps(starts))
    }
}
