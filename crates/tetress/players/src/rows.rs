//! A set of cells as a vector with a row in each lane, so that all the lines are worked on at once.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u8x16, u8x32, u16x16, u64x4};

use crate::Bitboard;

/// The bits of a whole line.
pub(crate) const LINE: u16 = 0x7FF;

/// Lanes 0 to 10 are the rows, each with column 0 in its low bit. All other bits are clear, except
/// in what [`grown`] gives.
pub(crate) type Rows<S> = u16x16<S>;

#[inline(always)]
pub(crate) fn of<S: Simd>(simd: S, cells: Bitboard) -> Rows<S> {
    // A row lies in up to three bytes. Multiplying stands in for a shift that differs by lane.
    let bytes = u8x32::block_splat(u8x16::from_slice(simd, &cells.bits().to_le_bytes()));
    let from = |skipped| {
        u8x32::from_fn(simd, |byte| ((byte / 2 * 11 / 8 + byte % 2 + skipped) % 16) as u8)
    };
    let factors = u16x16::from_fn(simd, |row| if row < 11 { 256 >> (row * 11 % 8) } else { 0 });
    let low = bytes.swizzle_dyn_within_blocks(from(0)).bitcast::<Rows<S>>() * factors;
    let high = bytes.swizzle_dyn_within_blocks(from(1)).bitcast::<Rows<S>>() * factors;
    (low >> 8 | high) & LINE
}

/// The same cells with a column in each lane.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(rows: Rows<S>) -> Rows<S> {
    // Each quarter of the board goes into a word, as 8 × 8 bits, and is transposed there.
    let quarters = u8x32::from_fn(rows.simd, |byte| (byte % 8 * 2 + byte / 8 % 2) as u8);
    let mut words: u64x4<S> = rows.swizzle_dyn_within_blocks(quarters).bitcast();
    for (shift, mask) in [(7, 0x00AA_00AA_00AA_00AA), (14, 0xCCCC_0000_CCCC), (28, 0xF0F0_F0F0)] {
        let differing = (words ^ words >> shift) & mask;
        words ^= differing ^ differing << shift;
    }
    let columns = u8x32::from_fn(rows.simd, |byte| (byte % 2 * 16 + byte / 2) as u8);
    words.swizzle_dyn(columns).bitcast()
}

/// The cells of the set and those beside them, with noise off the board.
#[inline(always)]
pub(crate) fn grown<S: Simd>(rows: Rows<S>) -> Rows<S> {
    let from =
        |step| u8x32::from_fn(rows.simd, |byte| ((byte / 2 + step) % 11 * 2 + byte % 2) as u8);
    let across = (rows << 1 | rows >> 10) | (rows >> 1 | rows << 10);
    (rows | across) | (rows.swizzle_dyn(from(1)) | rows.swizzle_dyn(from(10)))
}

/// The union of all the rows, in every lane.
#[inline(always)]
pub(crate) fn merged<S: Simd>(rows: Rows<S>) -> u16x16<S> {
    let mut all = rows | rows.slide::<8>(rows);
    all |= all.slide_within_blocks::<4>(all);
    all |= all.slide_within_blocks::<2>(all);
    all | all.slide_within_blocks::<1>(all)
}

/// The columns that have a cell of the set, as lanes.
#[inline(always)]
pub(crate) fn columns_with<S: Simd>(rows: Rows<S>) -> mask16x16<S> {
    let own_bit = u16x16::from_fn(rows.simd, |column| 1 << column);
    (merged(rows) & own_bit).simd_eq(own_bit)
}

#[inline(always)]
pub(crate) fn any<S: Simd>(rows: Rows<S>) -> bool {
    rows.simd_eq(0).any_false()
}

/// The cells of the rows and of the columns that these bits pick.
#[inline(always)]
pub(crate) fn cells_of_lines(rows: u64, columns: u64) -> Bitboard {
    /// Every choice among the first six rows.
    static SIX_ROWS: [u128; 64] = {
        let (mut cells, mut rows) = ([0; 64], 1_usize);
        while rows < 64 {
            cells[rows] = cells[rows & (rows - 1)] | (LINE as u128) << (11 * rows.trailing_zeros());
            rows += 1;
        }
        cells
    };
    let rows = SIX_ROWS[rows as usize % 64] | SIX_ROWS[rows as usize / 64 % 32] << 66;
    let columns = u128::from(columns & u64::from(LINE)) * Bitboard::LINES[11].bits();
    Bitboard::from_bits((rows | columns) & Bitboard::FULL.bits()).unwrap_or_default()
}
