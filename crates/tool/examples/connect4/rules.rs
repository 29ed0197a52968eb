//! The rules of Connect Four, on seven columns of six cells.
//!
//! A set of cells is a `u64` with seven bits for each column. The top bit of each column is always
//! clear, so that a shift never carries a line from one column into the next:
//!
//! ```text
//! 5 12 19 26 33 40 47
//! 4 11 18 25 32 39 46
//! 3 10 17 24 31 38 45
//! 2  9 16 23 30 37 44
//! 1  8 15 22 29 36 43
//! 0  7 14 21 28 35 42
//! ```

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use tilewright::{Game, GameValue, Notation, Outcome, Side, SplitMix, TwoPlayer};

/// The number of columns.
pub const COLUMNS: usize = 7;

/// The number of rows.
pub const ROWS: usize = 6;

const BOTTOM_ROW: u64 = 0x0408_1020_4081;
const BOARD: u64 = BOTTOM_ROW * 0b11_1111;
const CELLS: u8 = (COLUMNS * ROWS) as u8;

/// The text of the board before the first move.
const EMPTY: &str = "empty";

/// A move: the column that a stone is dropped in. It is written 1 to 7, from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(u8);

impl Column {
    /// From 0 to 6.
    pub fn index(self) -> usize {
        self.0.into()
    }

    fn cells(self) -> u64 {
        0b11_1111 << (7 * self.0)
    }
}

/// A board, and the moves that led to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Position {
    /// The stones of the side to move.
    own: u64,
    occupied: u64,
    /// The cells, empty or not, that would complete a four: the mover's, then the other side's.
    threats: [u64; 2],
    /// Three bits for each move, with the last one lowest.
    history: u128,
    plies: u8,
    /// The last move made a four.
    is_won: bool,
}

impl Position {
    /// The cells that hold this side's stones. Bit `7 * column + row` is a cell.
    pub fn stones(&self, side: Side) -> u64 {
        if side == self.side_to_move() { self.own } else { self.own ^ self.occupied }
    }

    /// The empty cells in which a stone would give this side a four.
    pub fn threats(&self, side: Side) -> u64 {
        self.threats[usize::from(side != self.side_to_move())] & !self.occupied
    }

    /// Whose stone is in a cell, with both numbers counted from 0 at the bottom left.
    pub fn side_at(&self, column: usize, row: usize) -> Option<Side> {
        let cell = if column < COLUMNS && row < ROWS { 1 << (7 * column + row) } else { 0 };
        [Side::First, Side::Second].into_iter().find(|&side| self.stones(side) & cell != 0)
    }

    /// The lowest empty cell of each column, unless the game is won.
    fn playable(&self) -> u64 {
        if self.is_won { 0 } else { (self.occupied + BOTTOM_ROW) & BOARD }
    }

    /// The playable cells after which the other side cannot make a four at once.
    fn safe(&self) -> u64 {
        let (playable, threats) = (self.playable(), self.threats[1]);
        let blocks = playable & threats;
        let cells = if blocks == 0 { playable } else { blocks };
        // Two threats cannot both be blocked, and a stone below one makes it playable.
        if blocks & blocks.wrapping_sub(1) == 0 { cells & !(threats >> 1) } else { 0 }
    }
}

/// The numbers of a set's cells.
pub fn cells_of(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// The same columns, from right to left.
#[inline]
fn mirrored(cells: u64) -> u64 {
    let moved = |column: u32| (cells >> (7 * column) & 127) << (42 - 7 * column);
    (0..7).map(moved).fold(0, |all, column| all | column)
}

/// The cells that would make a four with three of these stones.
#[inline]
fn threats(stones: u64) -> u64 {
    let mut cells = stones << 1 & stones << 2 & stones << 3;
    for step in [6, 7, 8] {
        let two_before = stones << step & stones << (2 * step);
        let two_after = stones >> step & stones >> (2 * step);
        cells |= two_before & (stones << (3 * step) | stones >> step);
        cells |= two_after & (stones >> (3 * step) | stones << step);
    }
    cells & BOARD
}

impl Game for Position {
    type Move = Column;

    const MOVE_INDICES: usize = COLUMNS;
    const SYMMETRIES: usize = 2;

    fn move_index(column: Column) -> u16 {
        column.0.into()
    }

    fn move_at(index: u16) -> Option<Column> {
        (usize::from(index) < COLUMNS).then_some(Column(index as u8))
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Column)) {
        let mut cells = self.playable();
        while cells != 0 {
            visit(Column(cells.trailing_zeros() as u8 / 7));
            cells &= cells - 1;
        }
    }

    #[inline]
    fn after(&self, column: Column) -> Self {
        let cell = (self.occupied + BOTTOM_ROW) & column.cells();
        Self {
            own: self.own ^ self.occupied,
            occupied: self.occupied | cell,
            threats: [self.threats[1], threats(self.own | cell)],
            history: self.history << 3 | u128::from(column.0),
            plies: self.plies + 1,
            is_won: self.threats[0] & cell != 0,
        }
    }

    #[inline]
    fn key(&self) -> u64 {
        // The sum differs for any two boards, and mixing it keeps it so.
        SplitMix::new(self.own + self.occupied).next_u64()
    }

    #[inline]
    fn is_legal(&self, column: Column) -> bool {
        self.playable() & column.cells() != 0
    }

    fn image(&self, symmetry: usize) -> Self {
        if symmetry == 0 {
            return *self;
        }
        // Each move's column is taken from 6, all at once.
        let sixes = ((1 << (3 * self.plies)) - 1) / 7 * 6;
        Self {
            own: mirrored(self.own),
            occupied: mirrored(self.occupied),
            threats: self.threats.map(mirrored),
            history: sixes - self.history,
            ..*self
        }
    }

    fn move_image(column: Column, symmetry: usize) -> Column {
        if symmetry == 0 { column } else { Column(6 - column.0) }
    }
}

impl TwoPlayer for Position {
    // Stored matches and self-play have mirrored openings, and must go on with the same ones.
    const MERGES_SYMMETRIC_OPENINGS: bool = false;

    #[inline]
    fn side_to_move(&self) -> Side {
        if self.plies.is_multiple_of(2) { Side::First } else { Side::Second }
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.is_won {
            Some(Outcome::Win(!self.side_to_move()))
        } else {
            (self.occupied == BOARD).then_some(Outcome::Draw)
        }
    }

    #[inline]
    fn plies_left(&self) -> Option<u32> {
        Some(u32::from(CELLS - self.plies))
    }

    // The rest is optional, and only makes the search quicker.

    #[inline]
    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        use GameValue::{Draw, LossIn, WinIn};
        if self.playable() & self.threats[0] != 0 {
            return WinIn(1)..=WinIn(1);
        }
        if self.safe() == 0 {
            return LossIn(2)..=LossIn(2);
        }
        let empty = CELLS - self.plies;
        let least = if empty < 4 { Draw } else { LossIn(4) };
        let most = if empty < 3 { Draw } else { WinIn(3) };
        least..=most
    }

    #[inline]
    fn can_skip(&self, column: Column) -> bool {
        let wins = self.playable() & self.threats[0];
        let best = if wins == 0 { self.safe() } else { wins };
        best != 0 && best & column.cells() == 0
    }

    /// The more threats a move leaves, the sooner it is tried, and then the nearer the centre.
    #[inline]
    fn move_priority(&self, column: Column) -> Option<i16> {
        let cell = self.playable() & column.cells();
        let threats = threats(self.own | cell) & !self.occupied;
        Some(4 * threats.count_ones() as i16 - i16::from(column.0.abs_diff(3)))
    }

    #[inline]
    fn symmetric_key(&self) -> u64 {
        let board = self.own + self.occupied;
        board.min(mirrored(board))
    }
}

/// Why a move or a position cannot be read or played.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text names no column.
    #[error("{0:?} is not a column from 1 to 7")]
    NoColumn(String),
    /// The column has six stones.
    #[error("column {0} is full")]
    Full(Column),
    /// A side has four in a row.
    #[error("the game is over")]
    Over,
    /// What is wrong with a position's move of this number, from 1.
    #[error("move {0}: {1}")]
    AtMove(usize, Box<Self>),
}

impl Notation for Position {
    type IllegalMove = Error;

    const NAME: &'static str = "connect4";
    const SIDES: &'static [&'static str] = &["red", "yellow"];

    fn try_after(&self, column: Column) -> Result<Self, Error> {
        match self.outcome() {
            Some(_) => Err(Error::Over),
            None if self.is_legal(column) => Ok(self.after(column)),
            None => Err(Error::Full(column)),
        }
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| if self.is_won { "four in a row" } else { "full board" })
    }

    fn diagram(&self) -> String {
        let cell = |column, row| self.side_at(column, row).map_or(".", |s| ["R", "Y"][s.index()]);
        let line = |row| (0..COLUMNS).map(|column| cell(column, row)).collect::<Vec<_>>().join(" ");
        (0..ROWS).rev().map(|row| line(row) + "\n").collect::<String>() + "1 2 3 4 5 6 7"
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.index() + 1).fmt(f)
    }
}

impl FromStr for Column {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match *text.as_bytes() {
            [digit @ b'1'..=b'7'] => Ok(Self(digit - b'1')),
            _ => Err(Error::NoColumn(text.to_owned())),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.plies == 0 {
            return f.write_str(EMPTY);
        }
        let column = |ago: u8| Column((self.history >> (3 * ago)) as u8 & 7);
        (0..self.plies).rev().try_for_each(|ago| write!(f, "{}", column(ago)))
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let digits = if text.trim() == EMPTY { "" } else { text.trim() };
        (1..).zip(digits.chars()).try_fold(Self::default(), |position, (number, digit)| {
            let next = digit.to_string().parse().and_then(|column| position.try_after(column));
            next.map_err(|cause| Error::AtMove(number, Box::new(cause)))
        })
    }
}
