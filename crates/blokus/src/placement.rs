//! A move: a piece on some cells, or a pass.

use std::marker::PhantomData;

use crate::grid::Grid;
use crate::shapes::{Offset, SHAPE_COUNT, SHAPES, Shape};
use crate::{Bitboard, Cell, Piece, Variant};

/// A piece somewhere on the board, or a pass. It does not say whose.
///
/// ```
/// use tilewright_blokus::{Duo, Move, Piece};
///
/// let mv: Move<Duo> = "F11,e10,f10".parse()?;
/// assert_eq!(mv.piece(), Some(Piece::V3));
/// assert_eq!(mv.to_string(), "e10,f10,f11");
/// assert_eq!(Move::from_cells(mv.mask()), Some(mv));
/// # Ok::<(), tilewright_blokus::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move<V: Variant>(u16, PhantomData<V>);

impl<V: Variant> Move<V> {
    /// The move of a colour that can place nothing, while another still can.
    pub const PASS: Self = Self::new(SHAPE_COUNT, Cell::from_bit(0));

    /// How many orientations the 21 pieces have in all.
    pub const ORIENTATIONS: usize = SHAPE_COUNT;

    /// An index is a shape's number times this, plus the bit of its anchor.
    const SPAN: usize = 64 * V::Grid::WORDS;

    pub(crate) const INDICES: usize = Self::PASS.0 as usize + 1;

    /// The placement on exactly these cells, if they form a piece.
    pub fn from_cells(cells: Bitboard<V>) -> Option<Self> {
        let anchor = cells.iter().next()?;
        let offsets = cells.iter().map(|cell| Offset {
            up: cell.row() - anchor.row(),
            right: cell.column() as i8 - anchor.column() as i8,
        });
        let size = cells.count() as usize;
        let shape = SHAPES.iter().map(Shape::squares).position(|squares| {
            squares.len() == size && offsets.clone().eq(squares.iter().copied())
        })?;
        Some(Self::new(shape, anchor))
    }

    /// The piece, or `None` for a pass.
    #[inline(always)]
    pub fn piece(self) -> Option<Piece> {
        self.shape().map(|shape| shape.piece)
    }

    /// A number below [`ORIENTATIONS`](Self::ORIENTATIONS) for the piece and the way it is
    /// turned, or `None` for a pass.
    #[inline]
    pub fn orientation(self) -> Option<usize> {
        (self != Self::PASS).then_some(self.shape_index())
    }

    /// The first of its cells. That of a pass is `a1`.
    #[inline(always)]
    pub fn anchor(self) -> Cell<V> {
        Cell::from_bit(usize::from(self.0) % Self::SPAN)
    }

    /// The cells that it covers, by row and then column.
    #[inline(always)]
    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell<V>> + Clone {
        let offsets = self.shape().map_or(&[][..], Shape::squares);
        offsets.iter().map(move |&offset| self.anchor().offset(offset))
    }

    /// The same cells, as a set.
    #[inline(always)]
    pub fn mask(self) -> Bitboard<V> {
        let Some(shape) = self.shape() else { return Bitboard::EMPTY };
        let stencil = V::Grid::stencil(self.shape_index(), self.anchor().row());
        let margin = self.anchor().column() - shape.left;
        Bitboard(V::Grid::from_fn(|index| stencil.word(index) << margin))
    }

    #[inline(always)]
    pub(crate) const fn new(shape: usize, anchor: Cell<V>) -> Self {
        Self((shape * Self::SPAN + anchor.bit()) as u16, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> u16 {
        self.0
    }

    pub(crate) fn from_index(index: u16) -> Option<Self> {
        let mv = Self(index, PhantomData);
        let Some(shape) = mv.shape() else { return (mv == Self::PASS).then_some(mv) };
        let anchor = mv.anchor();
        let on_board = Bitboard::FULL.contains(anchor)
            && (shape.left..V::SIZE - shape.right).contains(&anchor.column())
            && anchor.row() + shape.above < V::SIZE;
        on_board.then_some(mv)
    }

    /// A placement's cells, some repeated if there are fewer than five, so that loops need no
    /// branch.
    #[inline(always)]
    pub(crate) fn five_cells(self) -> [Cell<V>; 5] {
        // Spelled out, since a loop is unrolled only under link-time optimisation.
        let (anchor, [_, b, c, d, e]) = (self.anchor(), SHAPES[self.shape_index()].offsets);
        [anchor, anchor.offset(b), anchor.offset(c), anchor.offset(d), anchor.offset(e)]
    }

    #[inline(always)]
    fn shape_index(self) -> usize {
        usize::from(self.0) / Self::SPAN
    }

    #[inline(always)]
    fn shape(self) -> Option<&'static Shape> {
        SHAPES.get(self.shape_index())
    }
}
