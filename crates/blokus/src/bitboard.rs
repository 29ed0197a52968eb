//! Sets of cells.

use std::fmt;
use std::ops::Not;

use tilewright_simd::bit_operators;

use crate::grid::{Grid, ones};
use crate::{Cell, Variant};

/// A set of cells. Shifts drop whatever leaves the board.
///
/// Every operation is inlined, so inside [`tilewright_simd::vectorized`] it is compiled for the
/// active vector path.
///
/// ```
/// use tilewright_blokus::{Colour, Duo, Position};
///
/// // The cells within two steps of where the first colour can start.
/// let frontier = Position::<Duo>::default().frontier(Colour::FIRST);
/// let mut near = frontier.corners;
/// for _ in 0..2 {
///     near |= near.neighbours() & frontier.free;
/// }
/// assert_eq!(near.count(), 13);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard<V: Variant>(pub(crate) V::Grid);

impl<V: Variant> Bitboard<V> {
    /// No cell.
    pub const EMPTY: Self = Self(V::Grid::EMPTY);

    /// Every cell.
    pub const FULL: Self = Self(V::Grid::FULL);

    /// How many bits a row takes in [`words`](Self::words): at least one more than it has cells.
    pub const ROW_BITS: usize = V::Grid::STRIDE;

    /// The distance in bits between a word's lowest row and its highest.
    const TOP_ROW: usize = V::Grid::STRIDE * (V::Grid::ROWS_PER_WORD - 1);

    /// The set that has these [rows](Self::row), from the bottom, or `None` if a bit is off the
    /// board. Any further rows are empty.
    ///
    /// ```
    /// use tilewright_blokus::{Bitboard, Duo, Move};
    ///
    /// let cells = Bitboard::<Duo>::from_rows(&[0b11, 0b01]).unwrap();
    /// assert_eq!(Move::from_cells(cells), "a1,b1,a2".parse().ok());
    /// assert_eq!(Bitboard::<Duo>::from_rows(&[1 << 14]), None);
    /// ```
    #[doc(alias = "from_bits")]
    pub fn from_rows(rows: &[u32]) -> Option<Self> {
        let cells = rows.iter().enumerate().flat_map(|(row, &bits)| {
            ones(bits.into()).map(move |column| Cell::new(column as u8, row.try_into().ok()?))
        });
        cells.collect()
    }

    /// The number of cells.
    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.as_ref().iter().map(|word| word.count_ones()).sum()
    }

    /// Whether there is no cell.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.as_ref().iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether `cell` is in the set.
    #[inline(always)]
    pub fn contains(self, cell: Cell<V>) -> bool {
        self.0.word(cell.bit() / 64) >> (cell.bit() % 64) & 1 == 1
    }

    /// The cells, by row and then column.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Cell<V>> + Clone {
        (0..V::Grid::WORDS).flat_map(move |index| {
            ones(self.0.word(index)).map(move |bit| Cell::from_bit(64 * index + bit))
        })
    }

    /// Calls `visit` with each cell. It is faster than [`iter`](Self::iter).
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(Cell<V>)) {
        for index in 0..V::Grid::WORDS {
            for bit in ones(self.0.word(index)) {
                visit(Cell::from_bit(64 * index + bit));
            }
        }
    }

    /// One row, with column 0 in the lowest bit. A row off the board is empty.
    #[inline(always)]
    pub fn row(self, row: u8) -> u32 {
        let (row, rows) = (usize::from(row), V::Grid::ROWS_PER_WORD);
        (self.0.word(row / rows) >> (row % rows * V::Grid::STRIDE)) as u32 & ((1 << V::SIZE) - 1)
    }

    /// The bits themselves. Each word holds as many whole [rows](Self::ROW_BITS) as fit, the lowest
    /// first.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.0.as_ref()
    }

    /// The set that has these [words](Self::words). Bits that are no cell are dropped.
    ///
    /// ```
    /// use tilewright_blokus::{Bitboard, Duo};
    ///
    /// assert_eq!(Bitboard::<Duo>::from_words(&[u64::MAX]).count(), 4 * 14);
    /// ```
    #[inline(always)]
    pub fn from_words(words: &[u64]) -> Self {
        Self::clipped(|index| words.get(index).copied().unwrap_or_default())
    }

    /// Every cell moved up a row.
    #[inline(always)]
    #[must_use]
    pub fn north(self) -> Self {
        Self(self.0.raised()) & Self::FULL
    }

    /// Every cell moved down a row.
    #[inline(always)]
    #[must_use]
    pub fn south(self) -> Self {
        Self::clipped(|index| {
            self.0.word(index) >> V::Grid::STRIDE | self.0.word(index + 1) << Self::TOP_ROW
        })
    }

    /// Every cell moved a column to the right.
    #[inline(always)]
    #[must_use]
    pub fn east(self) -> Self {
        Self::clipped(|index| self.0.word(index) << 1)
    }

    /// Every cell moved a column to the left.
    #[inline(always)]
    #[must_use]
    pub fn west(self) -> Self {
        Self::clipped(|index| self.0.word(index) >> 1)
    }

    /// The cells that share an edge with one of these.
    #[inline(always)]
    #[must_use]
    pub fn neighbours(self) -> Self {
        self.north() | self.south() | self.east() | self.west()
    }

    /// The cells that are a diagonal step from one of these.
    #[inline(always)]
    #[must_use]
    pub fn diagonals(self) -> Self {
        let upright = self.north() | self.south();
        upright.east() | upright.west()
    }

    /// These cells, and all that they reach by crossing edges into cells of `within`.
    #[inline(always)]
    #[must_use]
    pub fn flood(mut self, within: Self) -> Self {
        loop {
            let gained = self.neighbours() & within & !self;
            if gained.is_empty() {
                return self;
            }
            self |= gained;
        }
    }

    /// The groups of cells that edges join.
    pub fn regions(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let region = Self::from(self.iter().next()?).flood(self);
            self ^= region;
            Some(region)
        })
    }

    #[inline(always)]
    fn clipped(word: impl Fn(usize) -> u64) -> Self {
        Self(V::Grid::from_fn(word)) & Self::FULL
    }
}

bit_operators!(Bitboard<V> where V: Variant, |a, b, op| {
    Self(V::Grid::from_fn(|index| op(a.0.word(index), b.0.word(index))))
});

impl<V: Variant> Not for Bitboard<V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::FULL
    }
}

impl<V: Variant> From<Cell<V>> for Bitboard<V> {
    #[inline(always)]
    fn from(cell: Cell<V>) -> Self {
        Self(V::Grid::from_fn(|index| u64::from(index == cell.bit() / 64) << (cell.bit() % 64)))
    }
}

impl<V: Variant> FromIterator<Cell<V>> for Bitboard<V> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell<V>>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | cell.into())
    }
}

impl<V: Variant> fmt::Debug for Bitboard<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
