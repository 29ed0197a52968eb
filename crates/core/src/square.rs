//! The rotations and reflections of a square board, for [`Game::image`](crate::Game::image).

/// Where one of the eight symmetries of a square board takes the cell `size * row + column`.
///
/// Bit 0 of `symmetry` mirrors the columns, bit 1 the rows, and bit 2 then swaps the two.
///
/// ```
/// use tilewright_core::square_cell_image;
///
/// let corners = [0, 1, 2, 3].map(|symmetry| square_cell_image(0, 8, symmetry));
/// assert_eq!(corners, [0, 7, 56, 63]);
/// ```
#[inline]
pub const fn square_cell_image(cell: u8, size: u8, symmetry: usize) -> u8 {
    let (column, row) = (cell % size, cell / size);
    let column = if symmetry & 1 == 0 { column } else { size - 1 - column };
    let row = if symmetry & 2 == 0 { row } else { size - 1 - row };
    if symmetry & 4 == 0 { size * row + column } else { size * column + row }
}

/// The same for a set of cells, with a bit for each, on a board of up to 8 by 8.
///
/// ```
/// assert_eq!(tilewright_core::square_set_image(0b000_000_011, 3, 1), 0b000_000_110);
/// ```
#[inline]
pub const fn square_set_image(mut set: u64, size: u8, symmetry: usize) -> u64 {
    let mut image = 0;
    while set != 0 {
        image |= 1 << square_cell_image(set.trailing_zeros() as u8, size, symmetry);
        set &= set - 1;
    }
    image
}
