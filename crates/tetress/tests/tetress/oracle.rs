//! The rules again, cell by cell and as plainly as they can be put. It shares no code with the
//! library, and makes its tetrominoes by growing them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use tilewright_tetress::{Cell, Colour, Ending, Move, Position};

const SIZE: u8 = 11;

/// A row and a column.
pub type Square = (u8, u8);
/// Four squares in ascending order.
pub type Piece = Vec<Square>;

/// Every connected set of four squares.
pub static PIECES: LazyLock<BTreeSet<Piece>> = LazyLock::new(|| {
    let singles = squares().map(|square| vec![square]).collect();
    grown(&grown(&grown(&singles)))
});

fn grown(pieces: &BTreeSet<Piece>) -> BTreeSet<Piece> {
    let mut larger = BTreeSet::new();
    for piece in pieces {
        for square in
            piece.iter().copied().flat_map(neighbours).filter(|square| !piece.contains(square))
        {
            let mut next = [piece.as_slice(), &[square]].concat();
            next.sort_unstable();
            larger.insert(next);
        }
    }
    larger
}

fn squares() -> impl Iterator<Item = Square> {
    (0..SIZE).flat_map(|row| (0..SIZE).map(move |column| (row, column)))
}

fn neighbours((row, column): Square) -> [Square; 4] {
    let (next, previous) = (|n| (n + 1) % SIZE, |n| (n + SIZE - 1) % SIZE);
    [(next(row), column), (previous(row), column), (row, next(column)), (row, previous(column))]
}

pub fn piece_of(mv: Move) -> Piece {
    mv.cells().iter().map(|cell| (cell.row(), cell.column())).collect()
}

/// A board in reading order, and the number of actions played.
#[derive(Clone, Debug)]
pub struct Oracle {
    cells: Vec<Option<Colour>>,
    actions: u32,
}

impl Oracle {
    /// The board with these cells, less any full lines.
    pub fn new(cells: Vec<Option<Colour>>, actions: u32) -> Self {
        let mut oracle = Self { cells, actions };
        oracle.clear_full_lines();
        oracle
    }

    pub fn position(&self) -> Position {
        let tokens = |colour| {
            let own = squares().filter(|&square| self.at(square) == Some(colour));
            own.map(|(row, column)| Cell::new(row, column).unwrap()).collect()
        };
        Position::new(tokens(Colour::Red), tokens(Colour::Blue), self.actions).unwrap()
    }

    pub fn mover(&self) -> Colour {
        [Colour::Red, Colour::Blue][self.actions as usize % 2]
    }

    /// What `colour` could place on this board at its next turn.
    pub fn placements(&self, colour: Colour) -> BTreeSet<Piece> {
        let is_free = self.actions + u32::from(colour != self.mover()) < 2;
        let fits = |piece: &&Piece| piece.iter().all(|&square| self.at(square).is_none());
        let touches = |piece: &&Piece| {
            piece.iter().copied().flat_map(neighbours).any(|square| self.at(square) == Some(colour))
        };
        PIECES.iter().filter(fits).filter(|piece| is_free || touches(piece)).cloned().collect()
    }

    pub fn legal_pieces(&self) -> BTreeSet<Piece> {
        if self.actions == 150 { BTreeSet::new() } else { self.placements(self.mover()) }
    }

    pub fn after(&self, piece: &Piece) -> Self {
        let mut cells = self.cells.clone();
        for &(row, column) in piece {
            cells[usize::from(row * SIZE + column)] = Some(self.mover());
        }
        Self::new(cells, self.actions + 1)
    }

    pub fn ending(&self) -> Option<Ending> {
        let count = |colour| self.cells.iter().filter(|&&cell| cell == Some(colour)).count() as u32;
        if self.actions == 150 {
            return Some(Ending::ActionLimit {
                red: count(Colour::Red),
                blue: count(Colour::Blue),
            });
        }
        self.legal_pieces().is_empty().then_some(Ending::Blocked { loser: self.mover() })
    }

    fn at(&self, (row, column): Square) -> Option<Colour> {
        self.cells[usize::from(row * SIZE + column)]
    }

    fn clear_full_lines(&mut self) {
        let survivor = |(row, column)| {
            let row_is_full = (0..SIZE).all(|other| self.at((row, other)).is_some());
            let column_is_full = (0..SIZE).all(|other| self.at((other, column)).is_some());
            self.at((row, column)).filter(|_| !row_is_full && !column_is_full)
        };
        self.cells = squares().map(survivor).collect();
    }
}
