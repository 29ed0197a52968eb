//! Many positions at once, as the bytes of arrays. The package gives them their shapes.

use anyhow::{Context, Result};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use tilewright::SplitMix;
use tilewright_catalogue::any::{self, AnyGame};
use tilewright_catalogue::arrays::BoardShape;

use crate::bound::bound;
use crate::bytes::{Bytes, bytes};
use crate::errors::{IllegalMoveError, bad_notation, refusal};
use crate::game::Game;
use crate::inputs::{Entries, Inputs};
use crate::observation::{Observations, observe};
use crate::rows::Rows;
use crate::state::State;
use crate::weights::network;

/// After so many positions, other threads and Ctrl-C get their turn.
const CHUNK: usize = 2048;

/// The sizes of a game's arrays: its colours, extras, terms and symmetries.
#[pyfunction]
pub fn array_sizes(game: &Game) -> (usize, usize, usize, usize) {
    bound(game.0).sizes
}

#[pyfunction]
pub fn transformed_moves<'py>(
    py: Python<'py>,
    game: &Game,
    moves: &[u8],
    symmetries: &[u8],
) -> PyResult<Bytes<'py>> {
    let image = bound(game.0).transformed_move;
    let pairs = pod_collect_to_vec(moves).into_iter().zip(pod_collect_to_vec(symmetries));
    let images = py.detach(|| pairs.map(|(mv, by)| image(mv, by)).collect::<Result<Vec<_>>>());
    Ok(bytes(py, &images.map_err(refusal)?))
}

#[pyclass(frozen, module = "tilewright._native")]
pub struct Batch {
    pub game: &'static dyn AnyGame,
    pub rows: Box<dyn Rows>,
}

impl Batch {
    fn of_states(game: &'static dyn AnyGame, states: &[(&any::State, usize)]) -> Result<Self> {
        Ok(Self { game, rows: (bound(game).of_states)(states)? })
    }

    fn with(&self, rows: Box<dyn Rows>) -> Self {
        Self { game: self.game, rows }
    }

    fn state_at(&self, row: usize) -> any::State {
        self.game.adopt(&*self.rows.contest(row))
    }

    /// A search's batches are small, and are done without giving up the interpreter.
    fn each_row(&self, py: Python<'_>, mut work: impl FnMut(usize) + Send) -> PyResult<()> {
        let count = self.rows.len();
        if count <= CHUNK {
            (0..count).for_each(work);
            return Ok(());
        }
        (0..count).step_by(CHUNK).try_for_each(|start| {
            py.detach(|| (start..count.min(start + CHUNK)).for_each(&mut work));
            py.check_signals()
        })
    }

    /// An array with `width` numbers for each position, which begin as zeros.
    fn table<'py, T: Pod + Send>(
        &self,
        py: Python<'py>,
        width: usize,
        fill: impl Fn(usize, &mut [T]) + Sync,
    ) -> PyResult<Bytes<'py>> {
        // A `bytearray` promises no alignment, so each row is filled apart and then copied.
        let (mut numbers, size) = (vec![T::zeroed(); width], width * size_of::<T>());
        PyByteArray::new_with(py, self.rows.len() * size, |table| {
            self.each_row(py, |row| {
                numbers.fill(T::zeroed());
                fill(row, &mut numbers);
                table[row * size..][..size].copy_from_slice(cast_slice(&numbers));
            })
        })
    }

    fn inputs_of(&self, of_moves: bool) -> PyResult<Inputs> {
        let network = network(self.game)?;
        Ok(if of_moves { network.of_moves } else { network.of_position })
    }
}

#[pymethods]
impl Batch {
    /// Each position comes with the side that it is seen by.
    #[new]
    fn new(game: &Game, positions: Vec<(Py<State>, Option<String>)>) -> PyResult<Self> {
        let mut states = Vec::with_capacity(positions.len());
        for (state, side) in &positions {
            states.push((&state.get().0, state.get().mover(side.as_deref())?));
        }
        Self::of_states(game.0, &states).map_err(refusal)
    }

    #[staticmethod]
    fn from_arrays(
        py: Python<'_>,
        game: &Game,
        cells: &[u8],
        shape: BoardShape,
        extras: &[u8],
    ) -> PyResult<Self> {
        let read = bound(game.0).from_arrays;
        let rows = py.detach(|| read(cells, shape, &pod_collect_to_vec(extras)));
        Ok(Self { game: game.0, rows: rows.map_err(bad_notation)? })
    }

    /// One full board. The package has checked its size.
    #[staticmethod]
    fn random(game: &Game, shape: BoardShape, colours: usize, seed: u64) -> PyResult<Self> {
        let rows = (bound(game.0).random)(shape, colours, &mut SplitMix::new(seed));
        Ok(Self { game: game.0, rows: rows.map_err(refusal)? })
    }

    fn __len__(&self) -> usize {
        self.rows.len()
    }

    fn state(&self, row: usize) -> State {
        State(self.state_at(row))
    }

    fn select(&self, rows: &[u8]) -> Self {
        self.with(self.rows.select(&pod_collect_to_vec(rows)))
    }

    fn boards<'py>(&self, py: Python<'py>) -> PyResult<(Bytes<'py>, BoardShape)> {
        let shape = self.rows.shape().map_err(refusal)?;
        let fill = |row, cells: &mut [u8]| self.rows.fill_boards(row, cells);
        Ok((self.table(py, shape.iter().product(), fill)?, shape))
    }

    fn planes<'py>(&self, py: Python<'py>, colours: usize) -> PyResult<(Bytes<'py>, usize, usize)> {
        let [_, rows, columns] = self.rows.shape().map_err(refusal)?;
        let fill = |row, planes: &mut [u8]| self.rows.fill_planes(row, planes);
        Ok((self.table(py, colours * rows * columns, fill)?, rows, columns))
    }

    fn extras<'py>(&self, py: Python<'py>, width: usize) -> PyResult<Bytes<'py>> {
        self.table(py, width, |row, extras| self.rows.fill_extras(row, extras))
    }

    fn terms<'py>(&self, py: Python<'py>, width: usize) -> PyResult<Bytes<'py>> {
        self.table(py, width, |row, terms| self.rows.fill_terms(row, terms))
    }

    fn symmetries<'py>(&self, py: Python<'py>, width: usize) -> PyResult<Bytes<'py>> {
        self.table(py, width, |row, allowed: &mut [u8]| {
            for (symmetry, allowed) in allowed.iter_mut().enumerate() {
                *allowed = self.rows.allows(row, symmetry).into();
            }
        })
    }

    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, 1, |row, seat| seat[0] = self.rows.seat(row) as i64)
    }

    fn over<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, 1, |row, over| over[0] = u8::from(self.rows.is_over(row)))
    }

    fn points<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, self.game.info().sides.len(), |row, points: &mut [i64]| {
            points.copy_from_slice(&self.state_at(row).points());
        })
    }

    fn results<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, self.game.info().sides.len(), |row, shares: &mut [f32]| {
            if !self.rows.is_over(row) {
                return shares.fill(f32::NAN);
            }
            let scores = self.rows.contest(row).scores();
            let is_best = |score: &f64| scores.iter().all(|other| other <= score);
            let winners = scores.iter().filter(|score| is_best(score)).count() as f32;
            for (share, score) in shares.iter_mut().zip(&scores) {
                *share = f32::from(is_best(score)) / winners;
            }
        })
    }

    fn move_counts<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, 1, |row, count| count[0] = self.rows.count_moves(row) as i64)
    }

    fn legal_masks<'py>(&self, py: Python<'py>) -> PyResult<Bytes<'py>> {
        self.table(py, self.game.info().move_indices, |row, mask: &mut [u8]| {
            self.rows.for_each_move(row, &mut |index| mask[usize::from(index)] = 1);
        })
    }

    /// Each legal move's row and index.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let (mut rows, mut moves) = (Vec::new(), Vec::new());
        self.each_row(py, |row| {
            self.rows.for_each_move(row, &mut |index| moves.push(i64::from(index)));
            rows.resize(moves.len(), row as i64);
        })?;
        Ok((bytes(py, &rows), bytes(py, &moves)))
    }

    /// How many inputs each position has, or all its moves.
    fn input_counts<'py>(&self, py: Python<'py>, of_moves: bool) -> PyResult<Bytes<'py>> {
        let count = self.inputs_of(of_moves)?.count;
        self.table(py, 1, |row, found| found[0] = count(&*self.rows, row) as i64)
    }

    /// Those inputs' places, indices and values, for some rows. The moves of all the rows are
    /// numbered through, from `first_move`.
    fn inputs<'py>(
        &self,
        py: Python<'py>,
        rows: (usize, usize),
        first_move: Option<u32>,
    ) -> PyResult<[Bytes<'py>; 3]> {
        let list = self.inputs_of(first_move.is_some())?.list;
        let (mut entries, mut first_move) = (Entries::default(), first_move);
        for row in rows.0..rows.1 {
            let before = entries.places.len();
            list(&*self.rows, row, &mut entries);
            if let Some(first) = &mut first_move {
                entries.places[before..].iter_mut().for_each(|place| *place += *first);
                *first += self.rows.count_moves(row) as u32;
            }
        }
        Ok([bytes(py, &entries.places), bytes(py, &entries.indices), bytes(py, &entries.values)])
    }

    /// Plays a turn of `width` moves in each position. A finished one stays, if its moves are -1.
    fn play(&self, py: Python<'_>, moves: &[u8], width: usize) -> PyResult<Self> {
        let referee = |row, turn: &[i32]| {
            let mut state = self.state_at(row);
            if !(state.is_over() && turn.iter().all(|&index| index == -1)) {
                let indices = turn.iter().map(|&index| u16::try_from(index).ok());
                let indices = indices.collect::<Option<Vec<_>>>();
                let played = indices.context("-1 is only for a finished game");
                let played = played.and_then(|indices| state.play_indices(&indices));
                played.with_context(|| format!("position {row}"))?;
            }
            Ok(state)
        };
        let moves: Vec<i32> = pod_collect_to_vec(moves);
        let next = py.detach(|| self.rows.play(&moves, width, &referee));
        Ok(self.with(next.map_err(|error| IllegalMoveError::new_err(format!("{error:#}")))?))
    }

    /// The package has checked the rows.
    fn replaced(&self, changes: Vec<(usize, Py<State>)>) -> PyResult<Self> {
        let changes: Vec<_> = changes.iter().map(|(row, state)| (*row, &state.get().0)).collect();
        Ok(self.with(self.rows.replaced(&changes).map_err(refusal)?))
    }

    /// What each position shows to each of `seats`, or without any to the seat that it is seen by.
    fn observe<'py>(&self, py: Python<'py>, seats: Vec<usize>) -> PyResult<Observations<'py>> {
        let mut viewers = Vec::with_capacity(self.rows.len() * seats.len().max(1));
        for row in 0..self.rows.len() {
            if seats.is_empty() {
                viewers.push((row, self.rows.seat(row)));
            }
            viewers.extend(seats.iter().map(|&seat| (row, seat)));
        }
        observe(py, self.game, &*self.rows, &viewers)
    }

    /// The children, each one's parent, and the moves that lead there.
    fn children<'py>(&self, py: Python<'py>) -> (Self, Bytes<'py>, Bytes<'py>) {
        let (mut parents, mut moves) = (Vec::new(), Vec::new());
        let children = py.detach(|| {
            self.rows.children(&mut |row, turn| {
                parents.push(row as i64);
                moves.extend(turn.iter().map(|&index| i64::from(index)));
            })
        });
        (self.with(children), bytes(py, &parents), bytes(py, &moves))
    }

    fn transformed(&self, py: Python<'_>, symmetries: &[u8]) -> PyResult<Self> {
        let images = py.detach(|| self.rows.transformed(&pod_collect_to_vec(symmetries)));
        Ok(self.with(images.map_err(refusal)?))
    }
}
