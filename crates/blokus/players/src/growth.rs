//! Growing a set of cells by a step.

use crate::{Bitboard, Variant};

/// `cells`, and the `free` ones a step from them.
#[inline(always)]
pub(crate) fn grown<V: Variant>(cells: Bitboard<V>, free: Bitboard<V>) -> Bitboard<V> {
    cells | (cells.neighbours() & free)
}

/// `cells`, and all that touch them.
#[inline(always)]
pub(crate) fn dilated<V: Variant>(cells: Bitboard<V>) -> Bitboard<V> {
    let wide = cells | cells.east() | cells.west();
    wide | wide.north() | wide.south()
}
