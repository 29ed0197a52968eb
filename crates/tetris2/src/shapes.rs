//! The geometry of the pieces, worked out at compile time from orientation 0.

use crate::{Bitboard, Cell, HEIGHT, Piece, WIDTH};

/// Columns to the right of a piece's centre, and rows above it.
pub(crate) type Offset = (i8, i8);

impl Piece {
    /// The cells that must be empty for it to turn out of this orientation, besides those of the two
    /// poses. Each is so many columns to the right of the centre, and rows above it.
    pub fn swept_cells(self, orientation: u8) -> impl Iterator<Item = (i8, i8)> {
        Shape::of(self).swept.iter().map(move |turned| turned[usize::from(orientation % 4)])
    }
}

/// One piece in its four orientations.
pub(crate) struct Shape {
    /// The cells besides the centre, by orientation.
    pub(crate) arms: [[Offset; 3]; 4],
    /// The centres that keep the piece within the field, by orientation.
    pub(crate) inside: [Bitboard; 4],
    /// The cells that a rotation sweeps over, each as it lies in the orientation being left.
    pub(crate) swept: &'static [[Offset; 4]],
    /// Which orientations cover the same cells as others.
    pub(crate) twins: &'static [Twin],
    /// The piece with its centre in [`STAMP_BIT`], by orientation and by the centre's word.
    stamps: [[Bitboard; 4]; 4],
}

/// Orientation `later` covers the cells that `earlier` does when centred `offset` away.
pub(crate) struct Twin {
    pub(crate) later: usize,
    pub(crate) earlier: usize,
    pub(crate) offset: Offset,
}

/// In every word, this bit is a cell from which no piece reaches an edge.
const STAMP_BIT: u32 = Cell::at(WIDTH / 2, HEIGHT / 2).bit();

static SHAPES: [Shape; 7] = [
    Shape::new([(1, 0), (-1, 0), (-1, -1)], &[turns((1, 1))], &[]),
    Shape::new([(-1, 0), (1, 0), (1, -1)], &[turns((-1, -1))], &[]),
    Shape::new([(1, 0), (0, -1), (-1, -1)], &[turns((1, 1))], &half_turn((0, 1))),
    Shape::new([(-1, 0), (0, -1), (1, -1)], &[turns((-1, -1))], &half_turn((0, 1))),
    Shape::new([(-1, 0), (0, 1), (1, 0)], &[turns((-1, -1)), turns((-1, 1)), turns((1, 1))], &[]),
    Shape::new(
        [(0, -1), (0, 1), (0, 2)],
        &[turns((1, -1)), turns((-1, 1)), turns((-2, 1)), turns((-1, 2)), turns((-2, 2))],
        &half_turn((0, -1)),
    ),
    Shape::new(
        [(0, 1), (-1, 0), (-1, 1)],
        &[],
        &[
            Twin { later: 1, earlier: 0, offset: (0, -1) },
            Twin { later: 2, earlier: 0, offset: (1, -1) },
            Twin { later: 3, earlier: 0, offset: (1, 0) },
            Twin { later: 2, earlier: 1, offset: (1, 0) },
            Twin { later: 3, earlier: 1, offset: (1, 1) },
            Twin { later: 3, earlier: 2, offset: (0, 1) },
        ],
    ),
];

/// An offset after none, one, two and three quarter turns anticlockwise.
const fn turns((dx, dy): Offset) -> [Offset; 4] {
    [(dx, dy), (-dy, dx), (-dx, -dy), (dy, -dx)]
}

/// The twins of a piece that looks the same upside down.
const fn half_turn(offset: Offset) -> [Twin; 2] {
    [Twin { later: 2, earlier: 0, offset }, Twin { later: 3, earlier: 1, offset: turns(offset)[1] }]
}

impl Shape {
    #[inline(always)]
    pub(crate) fn of(piece: Piece) -> &'static Self {
        &SHAPES[piece as usize]
    }

    /// The cells that the piece covers, if it lies inside the field.
    #[inline(always)]
    pub(crate) fn stamp(&self, centre: Cell, orientation: u8) -> Bitboard {
        let stamp = self.stamps[usize::from(orientation)][centre.word()];
        let distance = centre.bit().wrapping_sub(STAMP_BIT);
        stamp.map(|word| word.rotate_left(distance)) & Bitboard::FULL
    }

    const fn new(arms: [Offset; 3], swept: &'static [[Offset; 4]], twins: &'static [Twin]) -> Self {
        let mut shape = Self {
            arms: [arms; 4],
            inside: [Bitboard::EMPTY; 4],
            swept,
            twins,
            stamps: [[Bitboard::EMPTY; 4]; 4],
        };
        let mut o = 0;
        while o < 4 {
            shape.arms[o] = [turns(arms[0])[o], turns(arms[1])[o], turns(arms[2])[o]];
            let mut index = 0;
            while let Some(centre) = Cell::new(index % WIDTH + 1, index / WIDTH + 1) {
                if let Some(cells) = cover(centre, shape.arms[o]) {
                    shape.inside[o] = shape.inside[o].with(centre);
                    if centre.bit() == STAMP_BIT {
                        shape.stamps[o][centre.word()] = cells;
                    }
                }
                index += 1;
            }
            o += 1;
        }
        shape
    }
}

/// The centre and its arms, unless one is outside the field.
const fn cover(centre: Cell, [a, b, c]: [Offset; 3]) -> Option<Bitboard> {
    match (centre.offset(a), centre.offset(b), centre.offset(c)) {
        (Some(a), Some(b), Some(c)) => Some(Bitboard::EMPTY.with(centre).with(a).with(b).with(c)),
        _ => None,
    }
}
