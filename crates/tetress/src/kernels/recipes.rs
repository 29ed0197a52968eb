//! How to count the placements that meet a region, by adding up counts of small patterns.
//!
//! A placement that meets a region should count once. Its cells there, less its dominoes there,
//! come to one for each connected piece that it has there. It has two pieces only if it leaves the
//! region round a corner, and comes back:
//!
//! ```text
//! o x     o x x     o x .      o  in the placement and in the region
//! . o     . . o     . x o      x  in the placement alone
//! ```
//!
//! So take off each bend or path that has just its two ends there. A square is a loop, so with three
//! or four cells there it comes to nothing, and is added back.

use crate::shapes::{SHAPE_COUNT, SHAPES};

/// The patterns are the shapes, and then a cell, two dominoes and four bends.
pub(super) const PATTERNS: usize = SHAPE_COUNT + 7;

/// A recipe looks this far up and to the left of an anchor, and one cell further the other way.
pub(super) const MARGIN: usize = 2;

/// The bytes of one row of a plane, and of a whole plane.
pub(super) const ROW: usize = 16;
pub(super) const PLANE: usize = 18 * ROW;

/// The anchor, on a board with room all round it so that nothing wraps.
const ANCHOR: u128 = 1 << (4 * 11 + 4);

const fn moved(cells: u128, rows: i8, columns: i8) -> u128 {
    cells.rotate_left((11 * rows as i32 + columns as i32).rem_euclid(128) as u32)
}

const CELLS: [u128; PATTERNS] = {
    let mut cells = [ANCHOR; PATTERNS];
    let mut index = 0;
    while index < 3 * SHAPE_COUNT {
        let (rows, columns) = SHAPES[index / 3][index % 3].steps();
        cells[index / 3] |= moved(ANCHOR, rows, columns);
        index += 1;
    }
    let (north, south, west, east) = (ANCHOR >> 11, ANCHOR << 11, ANCHOR >> 1, ANCHOR << 1);
    let others = [0, east, south, north | west, north | east, south | west, south | east];
    let mut index = 0;
    while index < others.len() {
        cells[SHAPE_COUNT + index] |= others[index];
        index += 1;
    }
    cells
};

/// The cells of each pattern that have one neighbour in it, or none.
const ENDS: [u128; PATTERNS] = {
    let (mut ends, mut pattern) = (CELLS, 0);
    while pattern < PATTERNS {
        let cells = CELLS[pattern];
        let (n, s, w, e) = (cells << 11, cells >> 11, cells << 1, cells >> 1);
        ends[pattern] &= !((n & s) | (w & e) | ((n | s) & (w | e)));
        pattern += 1;
    }
    ends
};

/// What a pattern at this place from the anchor counts for, among those that meet `region`.
const fn weight(pattern: usize, rows: i8, columns: i8, region: u128) -> i8 {
    let inside = CELLS[pattern] & moved(region, -rows, -columns);
    if ENDS[pattern] == 0 {
        (inside.count_ones() >= 3) as i8
    } else if inside != ENDS[pattern] {
        0
    } else if inside == ANCHOR {
        1
    } else {
        -1
    }
}

/// Which placements a recipe counts, given some cells at the anchor.
#[derive(Clone, Copy)]
enum Wanted {
    Containing,
    Overlapping,
    Beside,
}

/// Places in the planes of the patterns, which lie one after another.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    starts: [u16; 76],
    count: usize,
}

impl Terms {
    #[inline(always)]
    pub(super) fn starts(&self) -> &[u16] {
        &self.starts[..self.count]
    }
}

/// The terms to add, and those to take off.
pub(super) type Recipe = [Terms; 2];

const fn recipe(wanted: Wanted, cells: u128) -> Recipe {
    let around = cells | cells << 1 | cells >> 1 | cells << 11 | cells >> 11;
    let (mut recipe, mut index) = ([Terms { starts: [0; _], count: 0 }; 2], 0);
    while index < PATTERNS * 36 {
        let (pattern, row, column) = (index / 36, index / 6 % 6, index % 6);
        let (rows, columns) = (row as i8 - MARGIN as i8, column as i8 - MARGIN as i8);
        let sign = match wanted {
            Wanted::Containing => {
                (pattern < SHAPE_COUNT && cells & !moved(CELLS[pattern], rows, columns) == 0) as i8
            }
            Wanted::Overlapping => weight(pattern, rows, columns, cells),
            Wanted::Beside => {
                weight(pattern, rows, columns, around) - weight(pattern, rows, columns, cells)
            }
        };
        if sign != 0 {
            let terms = &mut recipe[(sign < 0) as usize];
            terms.starts[terms.count] = (pattern * PLANE + row * ROW + column) as u16;
            terms.count += 1;
        }
        index += 1;
    }
    recipe
}

const fn recipes<const N: usize>(wanted: Wanted, first: usize) -> [Recipe; N] {
    let (mut recipes, mut index) = ([recipe(wanted, CELLS[first]); N], 1);
    while index < N {
        recipes[index] = recipe(wanted, CELLS[first + index]);
        index += 1;
    }
    recipes
}

/// For each pattern after the shapes, the placements that contain it.
pub(super) static CONTAINING: [Recipe; 7] = recipes(Wanted::Containing, SHAPE_COUNT);

/// For each shape, the placements that share a cell with it.
pub(super) static OVERLAPPING: [Recipe; SHAPE_COUNT] = recipes(Wanted::Overlapping, 0);

/// For each shape, the placements that share only an edge with it.
pub(super) static BESIDE: [Recipe; SHAPE_COUNT] = recipes(Wanted::Beside, 0);
