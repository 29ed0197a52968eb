//! The 91 orientations of the pieces, worked out at compile time.
//!
//! A shape's anchor is the leftmost square of its lowest row. Every shape but the monomino is an
//! earlier one, its stem, with the same anchor and one more square.

use crate::{Piece, Symmetry};

pub(crate) const SHAPE_COUNT: usize = 91;

/// The shapes of up to four squares. They come first, and only they are stems.
pub(crate) const STEM_COUNT: usize = 28;

/// The order fixes the move indices that files hold.
pub(crate) static SHAPES: [Shape; SHAPE_COUNT] = shapes();

/// A square of a shape, seen from the anchor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Offset {
    pub(crate) up: u8,
    pub(crate) right: i8,
}

/// A piece in one orientation.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) piece: Piece,
    /// Its squares by row and then column, padded with repeats of the anchor.
    pub(crate) offsets: [Offset; 5],
    /// How far it reaches from the anchor.
    pub(crate) left: u8,
    pub(crate) right: u8,
    pub(crate) above: u8,
    /// The index of its stem, and the square that the stem lacks.
    pub(crate) stem: u8,
    pub(crate) tip: Offset,
}

/// Squares in rows of eight bits, shifted down until the anchor is bit 0.
type Pattern = u64;

impl Offset {
    const ANCHOR: Self = Self { up: 0, right: 0 };

    /// The lowest square of a pattern.
    const fn lowest(pattern: Pattern) -> Self {
        // No square is more than three columns left of the anchor, or four right.
        let shifted = pattern.trailing_zeros() + 3;
        Self { up: (shifted / 8) as u8, right: (shifted % 8) as i8 - 3 }
    }
}

impl Shape {
    /// A monomino in all but name.
    const fn seed(piece: Piece) -> Self {
        let anchor = Offset::ANCHOR;
        Self { piece, offsets: [anchor; 5], left: 0, right: 0, above: 0, stem: 0, tip: anchor }
    }

    const fn new(piece: Piece, pattern: Pattern, earlier: &[Pattern]) -> Self {
        let mut shape = Self::seed(piece);
        let (mut squares, mut count) = (pattern, 0);
        while squares != 0 {
            let offset = Offset::lowest(squares);
            let reach = if offset.right < 0 { &mut shape.left } else { &mut shape.right };
            if *reach < offset.right.unsigned_abs() {
                *reach = offset.right.unsigned_abs();
            }
            shape.above = offset.up;
            shape.offsets[count] = offset;
            squares &= squares - 1;
            count += 1;
        }
        if count > 1 {
            let mut stem = 0;
            while (pattern ^ earlier[stem]).count_ones() != 1 {
                stem += 1;
            }
            shape.stem = stem as u8;
            shape.tip = Offset::lowest(pattern ^ earlier[stem]);
        }
        shape
    }

    /// Its squares, without the padding.
    #[inline(always)]
    pub(crate) fn squares(&self) -> &[Offset] {
        &self.offsets[..self.piece.size() as usize]
    }
}

const fn pattern(piece: Piece, symmetry: Symmetry) -> Pattern {
    let drawing = piece.drawing().as_bytes();
    let (mut squares, mut column, mut row, mut index) = (0_u64, 0, 0, 0);
    while index < drawing.len() {
        if drawing[index] == b'#' {
            let (column, row) = symmetry.map(column, row, 5);
            squares |= 1 << (8 * row + column);
        }
        (column, row) = if drawing[index] == b'/' { (0, row + 1) } else { (column + 1, row) };
        index += 1;
    }
    squares >> squares.trailing_zeros()
}

const fn shapes() -> [Shape; SHAPE_COUNT] {
    let mut shapes = [Shape::seed(Piece::I1); SHAPE_COUNT];
    let mut patterns = [0; SHAPE_COUNT];
    let (mut count, mut image) = (0, 0);
    while image < 8 * Piece::ALL.len() {
        let piece = Piece::ALL[image / 8];
        let pattern = pattern(piece, Symmetry::ALL[image % 8]);
        let mut twin = 0;
        while twin < count && patterns[twin] != pattern {
            twin += 1;
        }
        if twin == count {
            shapes[count] = Shape::new(piece, pattern, &patterns);
            patterns[count] = pattern;
            count += 1;
        }
        image += 1;
    }
    assert!(count == SHAPE_COUNT);
    shapes
}

/// Runs a block once for each shape, with `$index` a constant, so that its steps fold away.
macro_rules! for_each_shape {
    ($index:ident => $body:block) => {
        for_each_shape!($index => $body;
             0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22
            23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45
            46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68
            69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90)
    };
    ($index:ident => $body:block; $($value:literal)*) => {{
        $({
            const $index: usize = $value;
            $body
        })*
    }};
}
pub(crate) use for_each_shape;
