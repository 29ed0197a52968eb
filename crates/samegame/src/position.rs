//! A board of any size, and the rules of play.

use std::fmt;

use tilewright_core::SplitMix;

#[cfg(target_arch = "x86_64")]
use crate::cells::Avx2;
use crate::cells::{Large, Small};
use crate::{Board, Cells, Move};

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 32;

/// The most colours. They are numbered from 0.
pub const MAX_COLOURS: usize = 8;

/// The tiles that are left, on a board of some size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    tiles: Tiles,
    columns: u8,
    rows: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "a position is a plain value, never allocated")]
enum Tiles {
    Small(Board<Small, 3>),
    Large(Board<Large, 4>),
}

/// Code that is written once for all kinds of [`Board`].
#[doc(alias = "Visitor")]
pub trait Job {
    /// What it gives.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`, or call [`Cells::vectorized`] in it.
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Self::Output;
}

/// Why some cells make no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InvalidPosition {
    /// A side is 0, or above [`MAX_SIDE`].
    Size,
    /// This cell's colour is not below [`MAX_COLOURS`].
    Colour(Move),
    /// This tile has an empty cell under it.
    Floating(Move),
    /// This tile has an empty column to its left.
    Gap(Move),
}

/// Why a move may not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// There is no tile at this cell.
    NoTile(Move),
    /// This tile has no neighbour of its colour.
    Alone(Move),
    /// The first cell is in the region that the second names. Only code for any game minds that.
    Alias(Move, Move),
}

impl Position {
    /// The board whose cells `colour_at` gives.
    ///
    /// # Errors
    ///
    /// It is too large, has too many colours, or has not settled.
    pub fn new(
        columns: usize,
        rows: usize,
        colour_at: impl Fn(Move) -> Option<u8>,
    ) -> Result<Self, InvalidPosition> {
        if columns.min(rows) == 0 || columns.max(rows) > MAX_SIDE {
            return Err(InvalidPosition::Size);
        }
        let mut planes = [[0_u32; MAX_SIDE]; 4];
        for cell in cells(columns, rows) {
            let Some(colour) = colour_at(cell) else { continue };
            let Move { column, row } = cell;
            if usize::from(colour) >= MAX_COLOURS {
                return Err(InvalidPosition::Colour(cell));
            } else if row > 0 && colour_at(Move { column, row: row - 1 }).is_none() {
                return Err(InvalidPosition::Floating(cell));
            } else if column > 0 && colour_at(Move { column: column - 1, row: 0 }).is_none() {
                return Err(InvalidPosition::Gap(cell));
            }
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane[usize::from(column)] |= u32::from((colour + 1) >> bit & 1) << row;
            }
        }
        let board = Board(planes.map(|plane| Large::from_columns(|column| plane[column])));
        Ok(Self::holding(&board, columns as u8, rows as u8))
    }

    /// A full board on which each tile has any of `colours` colours. Each number is brought into
    /// its range.
    #[expect(clippy::missing_panics_doc, reason = "a full board in range is valid")]
    pub fn random(columns: usize, rows: usize, colours: usize, random: &mut SplitMix) -> Self {
        let (columns, rows) = (columns.clamp(1, MAX_SIDE), rows.clamp(1, MAX_SIDE));
        let mut grid = [[0; MAX_SIDE]; MAX_SIDE];
        for Move { column, row } in cells(columns, rows) {
            grid[usize::from(column)][usize::from(row)] =
                random.below(colours.min(MAX_COLOURS)) as u8;
        }
        let colour_at = |cell: Move| Some(grid[usize::from(cell.column)][usize::from(cell.row)]);
        Self::new(columns, rows, colour_at).expect("the board is full")
    }

    /// Equal positions are stored alike, so that they have equal keys.
    #[inline(always)]
    fn holding<C: Cells, const PLANES: usize>(
        board: &Board<C, PLANES>,
        columns: u8,
        rows: u8,
    ) -> Self {
        let plane = |bit: usize, column: usize| match board.0.get(bit) {
            Some(plane) if column < C::SIDE => plane.column(column),
            _ => 0,
        };
        let is_small = usize::from(columns.max(rows)) <= Small::SIDE
            && board.0.get(3).is_none_or(|plane| plane.is_empty());
        let tiles = if is_small {
            Tiles::Small(Board([0, 1, 2].map(|bit| Small::from_columns(|c| plane(bit, c)))))
        } else {
            Tiles::Large(Board([0, 1, 2, 3].map(|bit| Large::from_columns(|c| plane(bit, c)))))
        };
        Self { tiles, columns, rows }
    }

    /// A position of this size with the tiles of `board`, which a [`Job`] on this one has led to.
    #[inline(always)]
    #[must_use]
    pub fn with_tiles<C: Cells, const PLANES: usize>(&self, board: &Board<C, PLANES>) -> Self {
        Self::holding(board, self.columns, self.rows)
    }

    /// The board's width, empty columns included.
    pub fn columns(&self) -> usize {
        self.columns.into()
    }

    /// The board's height, empty rows included.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The colour of the tile at `cell`, if there is one.
    pub fn colour_at(&self, Move { column, row }: Move) -> Option<u8> {
        fn code<C: Cells>(planes: &[C], column: u8, row: u8) -> u32 {
            let bit = |plane: &C| plane.column(column.into()) >> row & 1;
            planes.iter().rev().fold(0, |code, plane| code << 1 | bit(plane))
        }
        if column >= self.columns || row >= self.rows {
            return None;
        }
        let code = match &self.tiles {
            Tiles::Small(board) => code(&board.0, column, row),
            Tiles::Large(board) => code(&board.0, column, row),
        };
        (code as u8).checked_sub(1)
    }

    /// The number of tiles.
    pub fn tiles_left(&self) -> u32 {
        match &self.tiles {
            Tiles::Small(board) => board.tiles().count(),
            Tiles::Large(board) => board.tiles().count(),
        }
    }

    /// Runs `job` on the fastest kind of board that holds this position.
    #[inline]
    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.tiles {
            #[cfg(target_arch = "x86_64")]
            Tiles::Small(board) if Avx2::is_active() => Avx2::vectorized(
                #[inline(always)]
                || job.run(Board(board.0.map(Avx2::new))),
            ),
            Tiles::Small(board) => job.run(*board),
            Tiles::Large(board) => job.run(*board),
        }
    }

    /// Removes the region that `mv` is in, and returns the points for it, with any bonus.
    ///
    /// # Errors
    ///
    /// Names the rule that the move breaks, and leaves the position as it was.
    pub fn try_play(&mut self, mv: Move) -> Result<u32, IllegalMove> {
        let removal = self.removal(mv)?;
        *self = removal.after;
        Ok(removal.points)
    }

    /// The cells of the region that `cell` is in, column by column; none if it is empty.
    pub fn region(&self, cell: Move) -> Vec<Move> {
        self.colour_at(cell).map(|_| self.run(ListRegion(cell))).unwrap_or_default()
    }

    pub(crate) fn removal(&self, mv: Move) -> Result<Removal, IllegalMove> {
        self.colour_at(mv).ok_or(IllegalMove::NoTile(mv))?;
        self.run(Remove { mv, columns: self.columns, rows: self.rows })
    }
}

/// What a move does.
pub(crate) struct Removal {
    /// The move as the generator names it.
    pub(crate) name: Move,
    pub(crate) after: Position,
    points: u32,
}

struct Remove {
    mv: Move,
    columns: u8,
    rows: u8,
}

impl Job for Remove {
    type Output = Result<Removal, IllegalMove>;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Self::Output {
        let Self { mv, columns, rows } = self;
        let region = board.region_at(mv);
        if region.count() < 2 {
            return Err(IllegalMove::Alone(mv));
        }
        let (name, (board, points)) = (Move::naming(region), board.remove(region));
        Ok(Removal { name, after: Position::holding(&board, columns, rows), points })
    }
}

struct ListRegion(Move);

impl Job for ListRegion {
    type Output = Vec<Move>;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Vec<Move> {
        let region = board.region_at(self.0);
        let is_inside = |cell: &Move| region.column(cell.column.into()) >> cell.row & 1 == 1;
        cells(C::SIDE, C::SIDE).filter(is_inside).collect()
    }
}

fn cells(columns: usize, rows: usize) -> impl Iterator<Item = Move> {
    (0..columns as u8).flat_map(move |column| (0..rows as u8).map(move |row| Move { column, row }))
}

impl Default for Position {
    /// A fixed random board of the usual kind: 15×15, in five colours.
    fn default() -> Self {
        Self::random(15, 15, 5, &mut SplitMix::new(0))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.column, self.row)
    }
}

impl fmt::Display for InvalidPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size => write!(f, "a board has 1 to {MAX_SIDE} rows and columns"),
            Self::Colour(cell) => write!(f, "the colour at {cell} is not below {MAX_COLOURS}"),
            Self::Floating(cell) => write!(f, "the tile at {cell} floats above an empty cell"),
            Self::Gap(cell) => write!(f, "the tile at {cell} has an empty column to its left"),
        }
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoTile(mv) => write!(f, "{mv} is illegal: there is no tile"),
            Self::Alone(mv) => write!(f, "{mv} is illegal: it has no neighbour of its colour"),
            Self::Alias(mv, name) => write!(f, "{mv} is in the region that is named {name}"),
        }
    }
}

impl std::error::Error for InvalidPosition {}

impl std::error::Error for IllegalMove {}
