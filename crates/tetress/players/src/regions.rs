//! Splits the live cells of a crowded board into regions. Each holds a few moves, so together they
//! tell who runs out first, unless a line clears.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u64x4};

use crate::lines::Lines;
use crate::rows::{self, LINE, Rows};

/// With more live cells than this, the end is far off and the regions are not worth finding.
const CROWDED: usize = 44;

const LARGEST_SIZE: usize = 24;

/// Each size, by who can play there, by how much its cells help to fill a line.
pub(crate) const REGION_CLASSES: usize = (LARGEST_SIZE + 1) * 4 * 4;

/// Calls `add` with the class of each region, if the `live_cells` are few.
#[inline(always)]
pub(crate) fn for_each_class<S: Simd>(
    lines: &Lines<S>,
    live_cells: usize,
    mut add: impl FnMut(usize),
) {
    let [ours, theirs, mut rest] = lines.reach;
    let (whole, none) = (u16x16::splat(rest.simd, LINE), u16x16::splat(rest.simd, 0));
    let [open_columns, close_columns] =
        [lines.columns.open.to_bitmask() as u16, lines.columns.close.to_bitmask() as u16];
    let open = lines.rows.open.select(whole, none) | open_columns;
    let close = lines.rows.close.select(whole, none) | close_columns;

    let mut left = if live_cells <= CROWDED { live_cells } else { 0 };
    while left > 0 {
        // A region has at least four cells, so fewer than eight are a single one.
        let region = if left < 8 { rest } else { first_region(rest) };
        let size = region.bitcast::<u64x4<S>>().count_ones().reduce_sum() as usize;
        (rest, left) = (rest ^ region, left - size);

        // The lines whose gaps are all in this region.
        let elsewhere = lines.rows.gaps ^ region;
        let filled = elsewhere.simd_eq(0).select(whole, none) | !rows::merged(elsewhere);
        let help = usize::from(rows::any(region & open))
            + usize::from(rows::any(region & close))
            + usize::from(rows::any(region & close & filled));
        let access =
            usize::from(rows::any(region & ours)) + 2 * usize::from(rows::any(region & theirs));
        add((size.min(LARGEST_SIZE) * 4 + access) * 4 + help);
    }
}

/// The connected region that holds the first of these cells.
#[inline(always)]
fn first_region<S: Simd>(cells: Rows<S>) -> Rows<S> {
    let first_row = (!cells.simd_eq(0).to_bitmask()).trailing_zeros() as u16;
    let is_first = u16x16::from_fn(cells.simd, |row| row as u16).simd_eq(first_row);
    let none = u16x16::splat(cells.simd, 0);
    let mut region = is_first.select(cells & !(cells - 1), none);
    loop {
        // Three steps at a time, since a mispredicted end costs more than those.
        let before = rows::grown(rows::grown(region) & cells) & cells;
        region = rows::grown(before) & cells;
        if !rows::any(region ^ before) {
            return region;
        }
    }
}

#[cfg(test)]
mod tests {
    use tilewright_engine::SplitMix;
    use tilewright_engine::simd::dispatch;

    use super::*;
    use crate::Bitboard;

    #[test]
    fn the_first_region_is_the_one_that_a_scalar_fill_finds() {
        let mut random = SplitMix::new(1);
        for _ in 0..200 {
            let bits = u128::from(random.next_u64()) << 64 | u128::from(random.next_u64());
            let cells = Bitboard::from_bits(bits & Bitboard::FULL.bits()).unwrap();
            dispatch!(simd => {
                let expected = rows::of(simd, cells.first_region()).to_array();
                assert_eq!(first_region(rows::of(simd, cells)).to_array(), expected);
            });
        }
    }
}
