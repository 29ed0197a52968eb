//! Many positions at once, as the bytes of arrays. The package gives them their shapes.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::refusal;
use crate::state::State;

/// A position, and the side that it is seen by.
type Seen = (Py<State>, Option<String>);

fn gathered<'py>(
    py: Python<'py>,
    positions: &[Seen],
    mut add: impl FnMut(&State, usize, &mut Vec<u8>) -> PyResult<()> + Send,
) -> PyResult<Bound<'py, PyByteArray>> {
    let mut bytes = Vec::new();
    for chunk in positions.chunks(4096) {
        py.check_signals()?;
        py.detach(|| {
            chunk.iter().try_for_each(|(state, side)| {
                add(state.get(), state.get().mover(side.as_deref())?, &mut bytes)
            })
        })?;
    }
    Ok(PyByteArray::new(py, &bytes))
}

/// Every cell, and the number of boards, rows and columns that each position has.
#[pyfunction]
pub fn boards(
    py: Python<'_>,
    positions: Vec<Seen>,
) -> PyResult<(Bound<'_, PyByteArray>, [usize; 3])> {
    let mut first = None;
    let bytes = gathered(py, &positions, |state, _, bytes| {
        let grids = state.0.game().scene(&state.0).map(|scene| scene.grids).unwrap_or_default();
        let shape = [grids.len(), grids[0].rows.len(), grids[0].columns.len()];
        if *first.get_or_insert(shape) != shape {
            return Err(refusal(anyhow::anyhow!("the boards differ in size")));
        }
        bytes.extend(grids.iter().flat_map(|grid| &grid.tiles));
        Ok(())
    })?;
    Ok((bytes, first.unwrap_or_default()))
}

#[pyfunction]
pub fn legal_masks(py: Python<'_>, positions: Vec<Seen>) -> PyResult<Bound<'_, PyByteArray>> {
    gathered(py, &positions, |state, seat, bytes| {
        let row = bytes.len();
        bytes.resize(row + state.0.info().move_indices, 0);
        state.0.moves(seat).into_iter().for_each(|index| bytes[row + usize::from(index)] = 1);
        Ok(())
    })
}

#[pyfunction]
pub fn terms(py: Python<'_>, positions: Vec<Seen>) -> PyResult<Bound<'_, PyByteArray>> {
    gathered(py, &positions, |state, seat, bytes| {
        bytes.extend(
            state
                .0
                .game()
                .terms(&state.0, seat, "")
                .iter()
                .flat_map(|(_, value)| value.to_ne_bytes()),
        );
        Ok(())
    })
}
