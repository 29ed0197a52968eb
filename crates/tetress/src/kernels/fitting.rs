//! Where each shape fits in a set of cells, and which cells those placements cover.

use crate::shapes::{Offset, SHAPES};
use crate::torus::Boards;

/// A set of cells, and a shifted copy of it for each [`Offset`].
pub(super) struct Room<B> {
    cells: B,
    shifted: [B; Offset::COUNT],
}

impl<B: Boards> Room<B> {
    #[inline(always)]
    pub(super) fn new(cells: B) -> Self {
        let (north, south, east) = (cells.north(), cells.south(), cells.east());
        let shifted = [
            north,
            south,
            cells.west(),
            east,
            north.west(),
            north.east(),
            south.west(),
            south.east(),
            south.south(),
            east.east(),
        ];
        Self { cells, shifted }
    }

    /// The anchors at which `shape` lies wholly in the set.
    #[inline(always)]
    pub(super) fn fits(&self, shape: usize) -> B {
        let [a, b, c] = SHAPES[shape];
        self.cells & self.shifted[a as usize] & self.shifted[b as usize] & self.shifted[c as usize]
    }
}

/// The cells that some placements cover: the inverse of [`Room`].
pub(super) struct Footprint<B> {
    anchors: B,
    by_offset: [B; Offset::COUNT],
}

impl<B: Boards> Footprint<B> {
    #[inline(always)]
    pub(super) fn new(nothing: B) -> Self {
        Self { anchors: nothing, by_offset: [nothing; Offset::COUNT] }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, shape: usize, anchors: B) {
        self.anchors = self.anchors | anchors;
        for offset in SHAPES[shape] {
            self.by_offset[offset as usize] = self.by_offset[offset as usize] | anchors;
        }
    }

    /// The cells, with noise in the spare bits.
    #[inline(always)]
    pub(super) fn cells(&self) -> B {
        let [n, s, w, e, nw, ne, sw, se, far_s, far_e] = self.by_offset;
        let above = n | nw.east() | ne.west();
        let below = s | sw.east() | se.west() | far_s.north();
        self.anchors | above.south() | below.north() | w.east() | (e | far_e.west()).west()
    }
}
