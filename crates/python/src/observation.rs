//! What an environment shows to an agent.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tilewright_catalogue::any::AnyGame;

use crate::bound::bound;
use crate::bytes::{Bytes, bytes};
use crate::errors::refusal;
use crate::rows::Rows;

/// The bytes of an `f32`. A `bytearray` promises no alignment.
type Float = [u8; 4];

/// The planes, the extras and the masks, and the shape of one agent's planes.
pub type Observations<'py> = (Bytes<'py>, Bytes<'py>, Bytes<'py>, (usize, usize, usize));

/// An observation for each of `viewers`: a row, and a seat in its game.
pub fn observe<'py>(
    py: Python<'py>,
    game: &dyn AnyGame,
    rows: &dyn Rows,
    viewers: &[(usize, usize)],
) -> PyResult<Observations<'py>> {
    let (info, declared) = (game.info(), bound(game));
    let (colours, extra_count, ..) = declared.sizes;
    let [_, height, width] = rows.shape().map_err(refusal)?;
    let (area, channels) = (height * width, colours + declared.extra_scales.len());

    let mut extras = vec![0; viewers.len() * extra_count];
    let mut tiles = vec![0; colours * area];
    let planes = PyByteArray::new_with(py, viewers.len() * area * channels * 4, |planes| {
        let planes = planes.as_chunks_mut().0.chunks_exact_mut(area * channels);
        let outputs = planes.zip(extras.chunks_exact_mut(extra_count));
        for (&(row, seat), (planes, extras)) in viewers.iter().zip(outputs) {
            tiles.fill(0);
            rows.fill_planes(row, &mut tiles);
            // Seats take their turns in the colours' order.
            let seats = info.sides.len();
            tiles.rotate_left((seat + seats - rows.seat(row)) % seats * area);
            rows.fill_own_extras(row, seat, extras);
            let share = |(&extra, &scale): (&i32, &i32)| (extra as f32 / scale as f32).min(1.0);
            interleave(&tiles, extras.iter().zip(&declared.extra_scales).map(share), area, planes);
        }
        Ok(())
    })?;
    let masks = PyByteArray::new_with(py, viewers.len() * info.move_indices, |masks| {
        for (&(row, seat), mask) in viewers.iter().zip(masks.chunks_exact_mut(info.move_indices)) {
            rows.fill_mask(row, seat, mask);
        }
        Ok(())
    })?;
    Ok((planes, bytes(py, &extras), masks, (height, width, channels)))
}

/// Writes each cell's channels side by side: its colours, and then the levels that all cells share.
fn interleave(tiles: &[u8], levels: impl Iterator<Item = f32>, area: usize, cells: &mut [Float]) {
    let (channels, colours) = (cells.len() / area, tiles.len() / area);
    if channels > colours {
        cells[colours..].iter_mut().zip(levels).for_each(|(out, level)| *out = level.to_ne_bytes());
        // The first cell is copied in runs that double, which is far quicker than writing each.
        let (mut done, all) = (channels, cells.len());
        while done < all {
            cells.copy_within(..done.min(all - done), done);
            done *= 2;
        }
    }
    for (channel, plane) in tiles.chunks_exact(area).enumerate() {
        for (cell, &tile) in cells.chunks_exact_mut(channels).zip(plane) {
            cell[channel] = f32::from(tile).to_ne_bytes();
        }
    }
}
