//! Sets of cells in four words.
//!
//! Columns are dealt round the words like cards, three to a word:
//!
//! ```text
//!            bits 0-19   21-40   42-61
//! word 0     x = 1       5       9
//! word 1         2       6       10
//! word 2         3       7
//! word 3         4       8
//! ```
//!
//! So a step sideways turns the words round by one, and shifts only the word that wraps. A column
//! has its top row in its lowest bit, so the carry of an addition runs down it like a falling
//! piece, until the spare bit under the floor stops it.

use std::ops::Not;
use std::{array, fmt};

use tilewright_simd::bit_operators;

use crate::cell::STRIDE;
use crate::{Cell, HEIGHT, WIDTH};

/// Row 20 of a word's columns. Multiplying a column by it makes a copy in each.
pub(crate) const TOP_ROW: u64 = 1 | 1 << STRIDE | 1 << (2 * STRIDE);

/// All of a word's first column.
pub(crate) const COLUMN: u64 = (1 << HEIGHT) - 1;

/// A set of cells. Its operators and one-step shifts give evaluation terms in a few instructions.
///
/// ```
/// let field: tilewright_tetris2::Field = "###......./#.#....##.".parse()?;
/// let filled = field.cells();
///
/// let holes = filled.shadow() & !filled;
/// let wells = filled.left() & filled.right() & !filled;
/// assert_eq!((holes.count(), wells.count()), (1, 1));
/// assert_eq!(filled.heights(), [2, 2, 2, 0, 0, 0, 0, 1, 1, 0]);
/// # Ok::<(), tilewright_tetris2::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub(crate) [u64; 4]);

impl Bitboard {
    /// No cell.
    pub const EMPTY: Self = Self([0; 4]);

    /// All 200 cells.
    pub const FULL: Self = {
        let three = COLUMN * TOP_ROW;
        Self([three, three, three >> STRIDE, three >> STRIDE])
    };

    /// The set that has these [rows](Self::row), from the floor up, or `None` if a bit is outside
    /// the field. Any further rows are empty.
    ///
    /// ```
    /// use tilewright_tetris2::Bitboard;
    ///
    /// let cells = Bitboard::from_rows(&[0b101, 0b001]).unwrap();
    /// assert_eq!((cells.row(1), &cells.heights()[..3]), (0b101, &[2, 0, 1][..]));
    /// assert_eq!(Bitboard::from_rows(&[1 << 10]), None);
    /// ```
    #[doc(alias = "from_bits")]
    pub fn from_rows(rows: &[u16]) -> Option<Self> {
        let cells = rows.iter().zip(1_usize..).flat_map(|(&bits, y)| {
            let columns = (0..16).filter(move |bit| bits >> bit & 1 == 1);
            columns.map(move |bit| Cell::new(bit + 1, y.try_into().ok()?))
        });
        cells.collect()
    }

    /// The set with `cell` added.
    #[inline]
    #[must_use]
    pub const fn with(mut self, cell: Cell) -> Self {
        self.0[cell.word()] |= 1 << cell.bit();
        self
    }

    /// Whether `cell` is in the set.
    #[inline]
    pub const fn contains(self, cell: Cell) -> bool {
        self.0[cell.word()] >> cell.bit() & 1 == 1
    }

    /// Whether the set has no cell.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The number of cells.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        let [a, b, c, d] = self.0;
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    /// Every cell moved a column to the left. In all four shifts, what leaves the field is lost.
    #[inline(always)]
    #[must_use]
    pub fn left(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([b, c, d, a >> STRIDE])
    }

    /// Every cell moved a column to the right.
    #[inline(always)]
    #[must_use]
    pub fn right(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d << STRIDE, a, b, c]) & Self::FULL
    }

    /// Every cell moved up a row.
    #[inline(always)]
    #[must_use]
    pub fn up(self) -> Self {
        self.map(|word| word >> 1) & Self::FULL
    }

    /// Every cell moved down a row.
    #[inline(always)]
    #[must_use]
    pub fn down(self) -> Self {
        self.map(|word| word << 1) & Self::FULL
    }

    /// The cells of the set, and all below them.
    #[inline(always)]
    #[must_use]
    pub fn shadow(self) -> Self {
        ((!self).map(|gaps| gaps & (gaps + TOP_ROW)) | self) & Self::FULL
    }

    /// The highest row with a cell in it, or 0.
    #[inline(always)]
    pub fn height(self) -> u8 {
        let [a, b, c, d] = self.0;
        let any = a | b | c | d;
        height_of(any | any >> STRIDE | any >> (2 * STRIDE))
    }

    /// The height of each column, from the left.
    #[inline(always)]
    pub fn heights(self) -> [u8; WIDTH as usize] {
        array::from_fn(|index| height_of(self.column(index)))
    }

    /// Each column, from the left, with row `y` in bit `y - 1`.
    #[inline(always)]
    pub fn columns(self) -> [u32; WIDTH as usize] {
        array::from_fn(|index| (self.column(index) as u32).reverse_bits() >> (32 - HEIGHT))
    }

    /// Row `y`, with column `x` in bit `x - 1`. A row outside the field is empty.
    #[inline]
    pub fn row(self, y: u8) -> u16 {
        if !matches!(y, 1..=HEIGHT) {
            return 0;
        }
        let bits = self.map(|word| word >> (HEIGHT - y) & TOP_ROW).0;
        let fours = bits[0] | bits[1] << 1 | bits[2] << 2 | bits[3] << 3;
        (fours | fours >> (STRIDE - 4) | fours >> (2 * STRIDE - 8)) as u16
    }

    /// The rows with at least one, two and three cells of the set, each with row `y` in bit
    /// `20 - y`.
    #[inline(always)]
    pub fn rows_by_count(self) -> [u32; 3] {
        let join = |[a1, a2, a3]: [u64; 3], [b1, b2, b3]: [u64; 3]| {
            [a1 | b1, a2 | b2 | a1 & b1, a3 | b3 | a2 & b1 | a1 & b2]
        };
        let [a, b, c, d] = self.0;
        let words = join([a | b, a & b, 0], [c | d, c & d, 0]);
        let lane = |shift: u32| [words[0] >> shift, words[1] >> shift, words[2] >> shift];
        let [one, two, three] = join(join(lane(0), lane(STRIDE)), lane(2 * STRIDE));
        [(one & COLUMN) as u32, (two & COLUMN) as u32, (three & COLUMN) as u32]
    }

    /// The rows that have every cell, in the form of a column.
    #[inline(always)]
    pub(crate) fn full_rows(self) -> u64 {
        let [a, b, c, d] = self.0;
        let (long, short) = (a & b, a & b & c & d);
        short & short >> STRIDE & long >> (2 * STRIDE)
    }

    #[inline(always)]
    fn column(self, index: usize) -> u64 {
        self.0[index % 4] >> (index as u32 / 4 * STRIDE) & COLUMN
    }

    #[inline(always)]
    pub(crate) fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| change(word))
    }

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b) = (self.0, other.0);
        Self([join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2]), join(a[3], b[3])])
    }
}

/// The highest row of a word's first column, or 0.
#[inline(always)]
pub(crate) const fn height_of(column: u64) -> u8 {
    HEIGHT - (column | 1 << HEIGHT).trailing_zeros() as u8
}

bit_operators!(Bitboard, |a, b, op| a.zip(b, op));

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::FULL
    }
}

impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bitboard({self})")
    }
}
