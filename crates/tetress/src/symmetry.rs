//! The symmetries of the torus.

use crate::{Bitboard, Cell, Colour, Move, Position, SIZE};

/// The rotations and reflections of a square.
const ORIENTATIONS: u8 = 8;

/// One of the torus's 968 symmetries: a rotation or reflection, then a translation.
///
/// ```
/// use tilewright_tetress::{Position, Symmetry};
///
/// assert_eq!(Symmetry::all().count(), 968);
/// assert_eq!(Position::default().symmetries().count(), 968);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Bit 0 swaps rows with columns; then bit 1 mirrors the rows and bit 2 the columns.
    orientation: u8,
    /// Where the top left cell goes.
    origin: Cell,
}

impl Symmetry {
    pub(crate) const COUNT: usize = ORIENTATIONS as usize * Cell::COUNT;

    /// Every symmetry, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self::at)
    }

    pub(crate) fn at(index: usize) -> Self {
        Self { orientation: (index / Cell::COUNT) as u8, origin: Cell((index % Cell::COUNT) as u8) }
    }

    /// The image of a cell.
    pub fn of_cell(self, cell: Cell) -> Cell {
        let (row, column) = (cell.row() as i8, cell.column() as i8);
        let (row, column) = if self.orientation & 1 == 0 { (row, column) } else { (column, row) };
        let sign = |bit| if self.orientation & bit == 0 { 1 } else { -1 };
        self.origin.offset(row * sign(2), column * sign(4))
    }

    /// The image of a set of cells.
    pub fn of_cells(self, cells: Bitboard) -> Bitboard {
        cells.into_iter().map(|cell| self.of_cell(cell)).collect()
    }

    /// The image of a move.
    #[expect(clippy::missing_panics_doc, reason = "a symmetry keeps neighbours together")]
    pub fn of_move(self, mv: Move) -> Move {
        Move::from_cells(mv.unsorted_cells().map(|cell| self.of_cell(cell)))
            .expect("the image of a tetromino is a tetromino")
    }

    /// The eight symmetries that take `from` to `to`.
    fn between(from: Cell, to: Cell) -> impl Iterator<Item = Self> {
        (0..ORIENTATIONS).map(move |orientation| {
            let turned = Self { orientation, origin: Cell(0) }.of_cell(from);
            let origin = to.offset((SIZE - turned.row()) as i8, (SIZE - turned.column()) as i8);
            Self { orientation, origin }
        })
    }
}

impl Position {
    /// The image of this position.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let image = |colour| symmetry.of_cells(self.tokens(colour));
        Self::from_valid(image(Colour::Red), image(Colour::Blue), self.actions())
    }

    /// The symmetries that leave this position as it is, the identity among them.
    pub fn symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let landmarks = self.landmarks();
        let first = landmarks.into_iter().next().unwrap_or(Cell(0));
        let keeps = |symmetry: Symmetry, tokens: Bitboard| {
            tokens.into_iter().all(|cell| tokens.contains(symmetry.of_cell(cell)))
        };
        landmarks.into_iter().flat_map(move |to| Symmetry::between(first, to)).filter(
            move |&symmetry| {
                keeps(symmetry, self.board.mover) && keeps(symmetry, self.board.opponent)
            },
        )
    }

    /// The least key among the images of this position that have a landmark at the top left.
    pub(crate) fn least_key(&self) -> u64 {
        let images = self.landmarks().into_iter().flat_map(|from| Symmetry::between(from, Cell(0)));
        images.map(|symmetry| self.transformed(symmetry).key).min().unwrap_or(self.key)
    }

    /// The first legal move of each set that the position's symmetries make alike.
    pub(crate) fn moves_up_to_symmetry(&self) -> Vec<Move> {
        let symmetries: Vec<_> = self.symmetries().collect();
        let mut moves: Vec<_> = self.legal_moves().into_iter().collect();
        if symmetries.len() > 1 {
            // Sets of cells are cheaper to find than the moves that they belong to.
            let mut seen = std::collections::BTreeSet::new();
            moves.retain(|mv| {
                let new = !seen.contains(&mv.mask().0);
                if new {
                    seen.extend(symmetries.iter().map(|symmetry| symmetry.of_cells(mv.mask()).0));
                }
                new
            });
        }
        moves
    }

    /// The smallest class of like cells. A symmetry is fixed, up to its orientation, by where it
    /// takes one of them, which leaves far fewer than 968 to try.
    fn landmarks(&self) -> Bitboard {
        let classes = [self.board.mover, self.board.opponent, self.empty_cells()];
        let present = classes.into_iter().filter(|cells| !cells.is_empty());
        present.min_by_key(|cells| cells.count()).unwrap_or(Bitboard::FULL)
    }
}
