//! How the cells of each board are packed into words.
//!
//! A word holds whole rows, from the bottom up, and each row ends in at least one spare bit that
//! is always clear. So a sideways shift never crosses words, and no piece can wrap round an edge.

use std::fmt::Debug;
use std::hash::Hash;
use std::iter;

use crate::Pieces;
use crate::kernels::{self, Anchors, PieceCounts};
use crate::shapes::{SHAPE_COUNT, SHAPES};

/// 14 rows, four to a word: one AVX2 register.
pub type Small = [u64; 4];

/// 20 rows, three to a word: two AVX2 registers, or one of AVX-512.
pub type Large = [u64; 8];

/// The words of one set of cells.
pub trait Grid:
    Copy + Debug + Default + Eq + Hash + Send + Sync + AsRef<[u64]> + AsMut<[u64]> + 'static
{
    /// The number of rows, and of columns.
    const SIZE: u8;
    /// How many rows share a word.
    const ROWS_PER_WORD: usize;
    /// The distance in bits between two rows of a word.
    const STRIDE: usize = 64 / Self::ROWS_PER_WORD;
    /// The number of words.
    const WORDS: usize = size_of::<Self>() / 8;
    /// No cell.
    const EMPTY: Self;
    /// Every cell.
    const FULL: Self;

    /// A shape against the left edge, with its lowest cells in this row.
    fn stencil(shape: usize, row: u8) -> Self;

    /// [`kernels::count`]. Not being generic, it is compiled once and not in every caller's crate.
    fn count(free: &Self, corners: &Self, pieces: Pieces) -> usize;

    /// [`kernels::count_by_piece`], likewise.
    fn count_by_piece(free: &Self, corners: &Self, pieces: Pieces) -> PieceCounts;

    /// [`kernels::placeable`], likewise.
    fn placeable(free: &Self, corners: &Self, pieces: Pieces) -> Pieces;

    /// [`kernels::cover`], likewise.
    fn cover(free: &Self, corners: &Self, pieces: Pieces) -> (Pieces, [Self; 3]);

    /// [`kernels::find`], likewise.
    fn find(free: &Self, corners: &Self, pieces: Pieces, anchors: &mut Anchors<Self>);

    /// The grid that has `word(index)` at each index.
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        // In test builds each step of a range is a call, which would take most of the time.
        let (mut grid, mut index) = (Self::EMPTY, 0);
        while index < Self::WORDS {
            grid.as_mut()[index] = word(index);
            index += 1;
        }
        grid
    }

    /// Every cell moved up a row. What leaves the board may stay in spare bits.
    #[inline(always)]
    fn raised(&self) -> Self {
        let top_row = Self::STRIDE * (Self::ROWS_PER_WORD - 1);
        Self::from_fn(|index| {
            self.word(index) << Self::STRIDE | self.word(index.wrapping_sub(1)) >> top_row
        })
    }

    /// A word, or nothing if it is off the board.
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        if index < Self::WORDS { self.as_ref()[index] } else { 0 }
    }
}

macro_rules! impl_grid {
    ($grid:ty, size: $size:literal, rows_per_word: $rows:literal) => {
        impl Grid for $grid {
            const SIZE: u8 = $size;
            const ROWS_PER_WORD: usize = $rows;
            const EMPTY: Self = [0; _];
            const FULL: Self = full($size, $rows);

            #[inline(always)]
            fn stencil(shape: usize, row: u8) -> Self {
                static STENCILS: [[$grid; $size]; SHAPE_COUNT] = stencils($rows);
                STENCILS[shape][usize::from(row)]
            }

            fn count(free: &Self, corners: &Self, pieces: Pieces) -> usize {
                kernels::count(free, corners, pieces)
            }

            fn count_by_piece(free: &Self, corners: &Self, pieces: Pieces) -> PieceCounts {
                kernels::count_by_piece(free, corners, pieces)
            }

            fn placeable(free: &Self, corners: &Self, pieces: Pieces) -> Pieces {
                kernels::placeable(free, corners, pieces)
            }

            fn cover(free: &Self, corners: &Self, pieces: Pieces) -> (Pieces, [Self; 3]) {
                kernels::cover(free, corners, pieces)
            }

            fn find(free: &Self, corners: &Self, pieces: Pieces, anchors: &mut Anchors<Self>) {
                kernels::find(free, corners, pieces, anchors);
            }
        }
    };
}

impl_grid!(Small, size: 14, rows_per_word: 4);
impl_grid!(Large, size: 20, rows_per_word: 3);

/// The bit that holds a cell.
#[inline(always)]
pub(crate) const fn bit(column: usize, row: usize, rows_per_word: usize) -> usize {
    row / rows_per_word * 64 + row % rows_per_word * (64 / rows_per_word) + column
}

/// The places of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

const fn full<const WORDS: usize>(size: usize, rows_per_word: usize) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    let mut row = 0;
    while row < size {
        let first = bit(0, row, rows_per_word);
        words[first / 64] |= ((1 << size) - 1) << (first % 64);
        row += 1;
    }
    words
}

const fn stencils<const WORDS: usize, const SIZE: usize>(
    rows_per_word: usize,
) -> [[[u64; WORDS]; SIZE]; SHAPE_COUNT] {
    let mut stencils = [[[0; WORDS]; SIZE]; SHAPE_COUNT];
    let mut index = 0;
    while index < SHAPE_COUNT * SIZE {
        let (shape, row) = (&SHAPES[index / SIZE], index % SIZE);
        let mut square = 0;
        while square < shape.offsets.len() && row + (shape.above as usize) < SIZE {
            let offset = shape.offsets[square];
            let column = shape.left.wrapping_add_signed(offset.right) as usize;
            let place = bit(column, row + offset.up as usize, rows_per_word);
            stencils[index / SIZE][row][place / 64] |= 1 << (place % 64);
            square += 1;
        }
        index += 1;
    }
    stencils
}
