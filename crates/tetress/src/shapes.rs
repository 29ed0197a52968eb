//! The 19 fixed tetrominoes.

pub(crate) const SHAPE_COUNT: usize = 19;

/// A cell of a shape, seen from the shape's anchor.
///
/// Anchors are chosen so that all 19 shapes need only these ten other cells, and so that most
/// shapes begin with the same two, which lets them share their shifts and ANDs.
#[derive(Clone, Copy)]
pub(crate) enum Offset {
    North,
    South,
    West,
    East,
    NorthWest,
    NorthEast,
    SouthWest,
    SouthEast,
    FarSouth,
    FarEast,
}

impl Offset {
    pub(crate) const COUNT: usize = 10;

    /// Rows down and columns to the right.
    pub(crate) const fn steps(self) -> (i8, i8) {
        match self {
            Self::North => (-1, 0),
            Self::South => (1, 0),
            Self::West => (0, -1),
            Self::East => (0, 1),
            Self::NorthWest => (-1, -1),
            Self::NorthEast => (-1, 1),
            Self::SouthWest => (1, -1),
            Self::SouthEast => (1, 1),
            Self::FarSouth => (2, 0),
            Self::FarEast => (0, 2),
        }
    }
}

/// Each shape's three cells besides its anchor. The order fixes the move indices that files hold.
pub(crate) const SHAPES: [[Offset; 3]; SHAPE_COUNT] = {
    use Offset::{
        East, FarEast, FarSouth, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
    };
    [
        // Three in a row and one more: I, T, L and J.
        [West, East, FarEast],
        [West, East, North],
        [West, East, South],
        [West, East, NorthWest],
        [West, East, NorthEast],
        [West, East, SouthWest],
        [West, East, SouthEast],
        // Three in a column and one more.
        [North, South, FarSouth],
        [North, South, West],
        [North, South, East],
        [North, South, NorthWest],
        [North, South, NorthEast],
        [North, South, SouthWest],
        [North, South, SouthEast],
        // O, S and Z.
        [East, South, SouthEast],
        [East, South, SouthWest],
        [East, South, NorthEast],
        [West, South, SouthEast],
        [West, South, NorthWest],
    ]
};

/// Runs a block once for each shape, with `$shape` a constant, so that its offsets fold away.
macro_rules! for_each_shape {
    ($shape:ident => $body:block) => {
        for_each_shape!($shape => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18)
    };
    ($shape:ident => $body:block; $($index:literal)*) => {{
        $({
            let $shape: usize = $index;
            $body
        })*
    }};
}
pub(crate) use for_each_shape;
