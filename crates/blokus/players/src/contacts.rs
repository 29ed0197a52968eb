//! The cells that a placement bears on, as places in a table with each kind of contact for each cell.

use std::sync::LazyLock;

use tilewright_engine::Game;

use crate::{Cell, Duo, Move, Position, Variant};

/// The piece covers the cell.
pub(crate) const COVER: usize = 0;

/// The cell is beside the piece, and so lost to its colour.
pub(crate) const FLANK: usize = 1;

/// The cell is a new corner, in the first of the four [`DIAGONALS`]; the others follow.
pub(crate) const TIP: usize = 2;

/// As steps in column and row.
pub(crate) const DIAGONALS: [(i32, i32); 4] = [(1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A kind that is never worth anything, to pad lists with.
const NOTHING: usize = TIP + DIAGONALS.len();
const KINDS: usize = NOTHING + 1;

/// The table holds the large board with a border.
const STRIDE: usize = 22;

/// A placement's contacts lie in a window of this size, a power of two so that an index needs no
/// check. It begins [`BEFORE_ANCHOR`] places before its anchor's: a row and four columns.
pub(crate) const WINDOW: usize = 1024;
const BEFORE_ANCHOR: usize = (STRIDE + 4) * KINDS;

/// The size of the table.
pub(crate) const PLACES: usize = STRIDE * STRIDE * KINDS + WINDOW;

/// The most cells that a piece covers or touches.
const MOST_CONTACTS: usize = 21;

/// The place of a cell's first kind of contact.
#[inline(always)]
pub(crate) fn spot_of<V: Variant>(cell: Cell<V>) -> usize {
    window_of(cell) + BEFORE_ANCHOR
}

/// Where the window of the placements with this anchor begins.
#[inline(always)]
pub(crate) fn window_of<V: Variant>(anchor: Cell<V>) -> usize {
    (usize::from(anchor.row()) * STRIDE + usize::from(anchor.column())) * KINDS
}

/// For each orientation, where each contact is in its window.
pub(crate) static CONTACTS: LazyLock<Vec<[u16; MOST_CONTACTS]>> = LazyLock::new(|| {
    let mut contacts = vec![[0; MOST_CONTACTS]; Move::<Duo>::ORIENTATIONS];
    for mv in Position::<Duo>::default().move_list() {
        if let Some(orientation) = mv.orientation() {
            contacts[orientation] = contacts_of(mv);
        }
    }
    contacts
});

fn contacts_of(mv: Move<Duo>) -> [u16; MOST_CONTACTS] {
    let stepped = |spot: usize, (right, up): (i32, i32)| {
        spot.wrapping_add_signed(((right + up * STRIDE as i32) * KINDS as i32) as isize)
    };
    let mut contacts: Vec<_> = mv.cells().map(|cell| (COVER, spot_of(cell))).collect();
    let sides = [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|step| (FLANK, step));
    for (kind, step) in sides.into_iter().chain((TIP..).zip(DIAGONALS)) {
        for spot in mv.cells().map(|cell| stepped(spot_of(cell), step)) {
            if contacts.iter().all(|&(_, taken)| taken != spot) {
                contacts.push((kind, spot));
            }
        }
    }
    contacts.resize(MOST_CONTACTS, (NOTHING, spot_of(mv.anchor())));
    std::array::from_fn(|index| {
        let (kind, spot) = contacts[index];
        (spot + kind - window_of(mv.anchor())) as u16
    })
}

/// The 3×3 cells round one, a row to three bits, with the lowest row first.
pub(crate) const PATTERNS: usize = 512;

/// How many rings of eight cells there are, if turned and mirrored ones count as one.
pub(crate) const RING_CLASSES: usize = 51;

/// The pattern that has this ring of eight cells.
#[inline(always)]
pub(crate) fn pattern_of(ring: u8, has_centre: bool) -> usize {
    usize::from(ring & 15) | usize::from(has_centre) << 4 | usize::from(ring >> 4) << 5
}

/// The five cells round a new corner that its own piece leaves open.
pub(crate) const OPENINGS: usize = 32;

/// Patterns, reduced so that the way that they are turned is lost.
pub(crate) struct Patterns {
    /// The least image of each.
    pub(crate) plain: [u16; PATTERNS],
    /// Its opening, for a corner in each of the [`DIAGONALS`].
    pub(crate) openings: [[u8; 4]; PATTERNS],
    /// The class of each ring.
    pub(crate) rings: [u8; 256],
}

pub(crate) static PATTERN_CLASSES: LazyLock<Patterns> = LazyLock::new(|| {
    // Reads the cells in the given order, with the axes flipped and perhaps swapped.
    let read = |pattern: usize, cells: &[(i32, i32)], (right, up): (i32, i32)| {
        let image = |swapped: bool| {
            cells.iter().fold(0, |bits, &(x, y)| {
                let (x, y) = if swapped { (y, x) } else { (x, y) };
                bits << 1 | pattern >> (4 + x * right + 3 * y * up) & 1
            })
        };
        image(false).min(image(true))
    };
    let all: Vec<_> = (0..9).map(|bit| (bit % 3 - 1, bit / 3 - 1)).collect();
    let open = [(1, 1), (1, 0), (0, 1), (1, -1), (-1, 1)];
    let least = |pattern| {
        DIAGONALS.iter().fold(PATTERNS, |least, &way| least.min(read(pattern, &all, way)))
    };
    let least_of_ring = |ring: usize| least(pattern_of(ring as u8, false));
    let mut classes: Vec<_> = (0..256).map(least_of_ring).collect();
    classes.sort_unstable();
    classes.dedup();
    Patterns {
        rings: std::array::from_fn(|ring| {
            classes.partition_point(|&class| class < least_of_ring(ring)) as u8
        }),
        plain: std::array::from_fn(|pattern| least(pattern) as u16),
        openings: std::array::from_fn(|pattern| {
            DIAGONALS.map(|way| read(pattern, &open, way) as u8)
        }),
    }
});
