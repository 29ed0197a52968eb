//! A move: one tetromino in one place.

use std::fmt;

use crate::shapes::{SHAPE_COUNT, SHAPES};
use crate::{Bitboard, Cell};

/// One of the 2,299 ways to lay a tetromino on the torus, written like `6-3,7-2,7-3,7-4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub(crate) u16);

static CELLS: [[Cell; 4]; Move::COUNT] = {
    let mut cells = [[Cell(0); 4]; Move::COUNT];
    let mut index = 0;
    while index < Move::COUNT {
        let (shape, anchor) = Move(index as u16).shape_and_anchor();
        cells[index][0] = anchor;
        let mut other = 0;
        while other < 3 {
            let (rows, columns) = SHAPES[shape][other].steps();
            cells[index][other + 1] = anchor.offset(rows, columns);
            other += 1;
        }
        index += 1;
    }
    cells
};

static MASKS: [Bitboard; Move::COUNT] = {
    let mut masks = [Bitboard::EMPTY; Move::COUNT];
    let mut index = 0;
    while index < Move::COUNT {
        let [a, b, c, d] = CELLS[index];
        masks[index] = Bitboard(1 << a.0 | 1 << b.0 | 1 << c.0 | 1 << d.0);
        index += 1;
    }
    masks
};

impl Move {
    /// The number of moves: 19 shapes in 121 places.
    pub const COUNT: usize = SHAPE_COUNT * Cell::COUNT;

    /// The move that covers these cells, given in any order, if they form a tetromino.
    pub fn from_cells(cells: [Cell; 4]) -> Option<Self> {
        let mask = Bitboard::from_iter(cells);
        let anchored_at = |anchor| (0..SHAPE_COUNT).map(move |shape| Self::new(shape, anchor));
        cells.into_iter().flat_map(anchored_at).find(|mv| mv.mask() == mask)
    }

    /// Every move.
    pub fn all() -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..Self::COUNT as u16).map(Self)
    }

    /// The four cells, in ascending order.
    pub fn cells(self) -> [Cell; 4] {
        let mut cells = self.unsorted_cells();
        cells.sort_unstable();
        cells
    }

    /// The four cells, as a set.
    #[inline]
    pub fn mask(self) -> Bitboard {
        MASKS[usize::from(self.0)]
    }

    #[inline]
    pub(crate) const fn new(shape: usize, anchor: Cell) -> Self {
        Self((shape * Cell::COUNT + anchor.index()) as u16)
    }

    #[inline]
    pub(crate) const fn shape_and_anchor(self) -> (usize, Cell) {
        (self.0 as usize / Cell::COUNT, Cell((self.0 as usize % Cell::COUNT) as u8))
    }

    /// The four cells in no particular order, which is faster.
    #[inline]
    pub const fn unsorted_cells(self) -> [Cell; 4] {
        CELLS[self.0 as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, rest @ ..] = self.cells();
        write!(f, "{first}")?;
        rest.iter().try_for_each(|cell| write!(f, ",{cell}"))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
