//! The tiles as bit planes: regions, gravity and points.

use crate::Cells;

/// A cell, counted from the bottom left. As a move, it removes the region that it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// From 0 at the left.
    pub column: u8,
    /// From 0 at the bottom.
    pub row: u8,
}

impl Move {
    /// The move that names a region with at least one cell: the lowest of its left column.
    #[inline(always)]
    pub fn naming<C: Cells>(region: C) -> Self {
        let column = region.columns().trailing_zeros() as u8;
        Self { column, row: region.column(column.into()).trailing_zeros() as u8 }
    }
}

/// What removing the last tile adds to the score.
pub const CLEAR_BONUS: u32 = 1000;

/// The tiles. A cell holds its colour plus one, or 0 if it is empty, with one bit in each plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board<C, const PLANES: usize>(pub(crate) [C; PLANES]);

/// How large a removable region is, and where it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// The lowest cell of its left column.
    pub name: Move,
    /// How many tiles it has.
    pub tiles: u32,
    /// Its right column.
    pub last_column: u8,
}

/// Which tiles have a neighbour of their own colour.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Links<C> {
    /// Those with one above them.
    pub above: C,
    /// Those with one to their right.
    pub beside: C,
}

impl<C: Cells> Links<C> {
    /// The tiles that belong to a removable region.
    #[inline(always)]
    pub fn linked(self) -> C {
        self.above | self.above.up() | self.beside | self.beside.right()
    }

    /// The regions that `seeds` are in.
    #[inline(always)]
    pub fn flood(self, seeds: C) -> C {
        let mut region = self.grown(seeds);
        loop {
            // Two steps for each test, since a mispredicted exit costs more than a step.
            let larger = self.grown(region);
            region = self.grown(larger);
            if region.without(larger).is_empty() {
                return region;
            }
        }
    }

    /// Calls `visit` with each region among `tiles`, and the lowest cell of its left column.
    #[inline(always)]
    fn for_each_region(self, mut tiles: C, mut visit: impl FnMut(Move, C)) {
        while !tiles.is_empty() {
            let column = tiles.columns().trailing_zeros() as usize;
            let region = self.flood(tiles.lowest().in_column(column));
            let row = tiles.column(column).trailing_zeros();
            tiles = tiles ^ region;
            visit(Move { column: column as u8, row: row as u8 }, region);
        }
    }

    /// For each region whose other tiles are all joined to one tile and to no other, that tile.
    #[inline(always)]
    fn hubs(self) -> C {
        let Self { above, beside } = self;
        let (below, behind) = (above.up(), beside.right());
        let inner = (above & below) | (beside & behind) | ((above | below) & (beside | behind));
        let next_to_inner = (above & inner.down())
            | (below & inner.up())
            | (beside & inner.left())
            | (behind & inner.right());
        // Of a pair, the lower or the left.
        (inner | above | beside).without(next_to_inner)
    }

    #[inline(always)]
    fn grown(self, cells: C) -> C {
        let Self { above, beside } = self;
        let tall = cells | (cells & above).up() | (cells.down() & above);
        tall | (tall & beside).right() | (tall.left() & beside)
    }
}

impl<C: Cells, const PLANES: usize> Board<C, PLANES> {
    /// The cells that hold a tile.
    #[inline(always)]
    pub fn tiles(&self) -> C {
        let mut tiles = self.0[0];
        for plane in self.0 {
            tiles = tiles | plane;
        }
        tiles
    }

    /// The tiles of a colour, counted from 0.
    #[inline(always)]
    pub fn colour(&self, colour: usize) -> C {
        let mut tiles = self.tiles();
        for (bit, &plane) in self.0.iter().enumerate() {
            tiles = if (colour + 1) >> bit & 1 == 1 { tiles & plane } else { tiles.without(plane) };
        }
        tiles
    }

    /// The tiles on which `shift` would put a tile of the same colour.
    #[inline(always)]
    pub fn matching(&self, shift: impl Fn(C) -> C) -> C {
        let mut tiles = self.tiles();
        for plane in self.0 {
            tiles = tiles.without(plane ^ shift(plane));
        }
        tiles
    }

    /// Which tiles are joined.
    #[inline(always)]
    pub fn links(&self) -> Links<C> {
        Links { above: self.matching(C::down), beside: self.matching(C::left) }
    }

    /// Calls `visit` with each removable region, named by the lowest cell of its left column.
    #[inline(always)]
    pub fn for_each_region(&self, visit: impl FnMut(Move, C)) {
        let links = self.links();
        links.for_each_region(links.linked(), visit);
    }

    /// Calls `visit` with the extent of each removable region, in no set order. That is faster than
    /// finding their cells, since most regions are so small that they need no flood fill.
    #[inline(always)]
    pub fn for_each_extent(&self, mut visit: impl FnMut(Extent)) {
        let links @ Links { above, beside } = self.links();
        let hubs = links.hubs();
        let arms = [above, above.up(), beside, beside.right()];
        for word in 0..C::SIDE * C::SIDE / 64 {
            let mut rest = hubs.word(word);
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                let arm = |index: usize| (arms[index].word(word) >> bit & 1) as u8;
                let (up, down, right, left) = (arm(0), arm(1), arm(2), arm(3));
                let (column, row) = (((word * 64 + bit) / C::SIDE) as u8, (bit % C::SIDE) as u8);
                let name = Move { column: column - left, row: row - (down & !left) };
                let tiles = (1 + up + down + right + left).into();
                visit(Extent { name, tiles, last_column: column + right });
            }
        }
        links.for_each_region(
            links.linked().without(links.grown(hubs)),
            #[inline(always)]
            |name, region| {
                let last_column = region.columns().ilog2() as u8;
                visit(Extent { name, tiles: region.count(), last_column });
            },
        );
    }

    /// The region that the tile at `cell` is in.
    #[inline(always)]
    pub fn region_at(&self, cell: Move) -> C {
        self.links().flood(C::from_columns(|_| 1 << cell.row).in_column(cell.column.into()))
    }

    /// The board once `region` is gone and the rest has settled, and the points for that.
    #[inline(always)]
    pub fn remove(&self, region: C) -> (Self, u32) {
        let (mut board, mut holes) = (*self, region);
        // Each round closes the lowest hole of every column at once. Most regions take one or two.
        while !holes.is_empty() {
            let resting = holes.underneath();
            for plane in &mut board.0 {
                *plane = (*plane & resting) | plane.down().without(resting);
            }
            holes = (holes ^ holes.lowest()).down();
        }
        let filled = board.tiles().columns();
        if filled & filled.wrapping_add(1) != 0 {
            board.close_columns();
        }
        let bonus = if filled == 0 { CLEAR_BONUS } else { 0 };
        (board, region.count().saturating_sub(2).pow(2) + bonus)
    }

    /// Where the `marked` tiles lie once those in `gone` have been removed.
    #[inline(always)]
    pub fn follow(&self, marked: C, gone: C) -> C {
        Board([self.tiles(), marked]).remove(gone).0.0[1]
    }

    #[inline(always)]
    fn close_columns(&mut self) {
        loop {
            let filled = self.tiles().columns();
            if filled & filled.wrapping_add(1) == 0 {
                return;
            }
            let gap = filled.trailing_ones() as usize;
            let staying = C::from_columns(|column| if column < gap { u32::MAX } else { 0 });
            for plane in &mut self.0 {
                *plane = (*plane & staying) | plane.left().without(staying);
            }
        }
    }

    /// The board seen from behind, which holds the same points.
    #[inline(always)]
    #[must_use]
    pub fn mirrored(&self) -> Self {
        let (mut mirror, width) = (*self, self.tiles().columns().count_ones() as usize);
        for plane in &mut mirror.0 {
            *plane = C::from_columns(|column| {
                width.checked_sub(column + 1).map_or(0, |other| plane.column(other))
            });
        }
        mirror
    }

    /// A number for one column's tiles, wherever it stands. Up to 16 rows, no others have it.
    #[inline(always)]
    pub fn column_tiles(&self, index: usize) -> u64 {
        self.0.iter().fold(0, |tiles, plane| tiles.rotate_left(16) ^ u64::from(plane.column(index)))
    }

    /// A hash of one column's place and tiles.
    #[inline(always)]
    pub fn column_key(&self, index: usize) -> u64 {
        let salt = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        folded_product(self.column_tiles(index) ^ salt, 0xBF58_476D_1CE4_E5B9)
    }

    /// A hash of the tiles.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let (mut sum, mut salt) = (0_u64, 0x9E37_79B9_7F4A_7C15_u64);
        for plane in self.0 {
            for pair in 0..C::SIDE * C::SIDE / 128 {
                let other_salt = salt.rotate_left(29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
                let words = (plane.word(2 * pair) ^ salt, plane.word(2 * pair + 1) ^ other_salt);
                sum = sum.wrapping_add(folded_product(words.0, words.1));
                salt = other_salt.rotate_left(31).wrapping_mul(0x94D0_49BB_1331_11EB);
            }
        }
        folded_product(sum, salt)
    }
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
