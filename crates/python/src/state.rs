//! A position of any game.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use tilewright::movegen::Counting;
use tilewright_catalogue::Flags;
use tilewright_catalogue::Marks;

use crate::bound::bound;
use crate::errors::{IllegalMoveError, refusal};
use crate::interrupt::Interrupt;
use crate::observation::{Observations, observe};

#[pyclass(frozen, module = "tilewright._native")]
pub struct State(pub tilewright_catalogue::any::State);

impl State {
    pub fn mover(&self, side: Option<&str>) -> PyResult<usize> {
        if side.is_none() { Ok(self.0.next_seat()) } else { self.0.mover(side).map_err(refusal) }
    }
}

#[pymethods]
impl State {
    fn line(&self) -> String {
        self.0.to_text()
    }

    fn diagram(&self) -> String {
        self.0.diagram()
    }

    fn svg(&self) -> String {
        self.0.svg(&Marks::default())
    }

    fn key(&self) -> u64 {
        self.0.key()
    }

    fn rules(&self) -> Option<&'static str> {
        self.0.rules_name()
    }

    fn movers(&self) -> Vec<usize> {
        self.0.movers()
    }

    fn points(&self) -> Vec<i64> {
        self.0.points()
    }

    fn result(&self) -> Option<&'static str> {
        self.0.result()
    }

    fn ending(&self) -> Option<&'static str> {
        self.0.ending()
    }

    fn with_first_piece(&self, piece: &str) -> PyResult<Self> {
        self.0
            .with_deal(&Flags::default().with("first-piece", Some(piece)))
            .map(Self)
            .map_err(refusal)
    }

    fn count_moves(&self, side: Option<&str>) -> PyResult<usize> {
        Ok(self.0.count_moves(self.mover(side)?))
    }

    /// The legal moves' objects. `known` has them by index, and `make` fills in any that is `None`.
    fn legal_moves<'py>(
        &self,
        side: Option<&str>,
        known: &Bound<'py, PyList>,
        make: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyList>> {
        let object = |index: u16| {
            let mv = known.get_item(index.into())?;
            if mv.is_none() { make.call1((index,)) } else { Ok(mv) }
        };
        let moves = PyList::empty(known.py());
        for index in self.0.moves(self.mover(side)?) {
            moves.append(object(index)?)?;
        }
        Ok(moves)
    }

    fn is_legal(&self, index: u16, side: Option<&str>) -> PyResult<bool> {
        Ok(self.0.legal_index(self.mover(side)?, index).is_ok())
    }

    fn play(&self, indices: Vec<u16>) -> PyResult<Self> {
        let mut next = self.0.clone();
        match next.play_indices(&indices) {
            Ok(()) => Ok(Self(next)),
            Err(error) => Err(IllegalMoveError::new_err(format!("{error:#}"))),
        }
    }

    fn observe<'py>(&self, py: Python<'py>, seat: usize) -> PyResult<Observations<'py>> {
        let rows = (bound(&*self.0).of_states)(&[(&self.0, self.0.next_seat())]);
        observe(py, &*self.0, &*rows.map_err(refusal)?, &[(0, seat)])
    }

    /// A copy of `zeros`, which has the terms' names in order, with their values.
    fn terms<'py>(
        &self,
        side: Option<&str>,
        zeros: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let rows = (bound(&*self.0).of_states)(&[(&self.0, self.mover(side)?)]);
        let (terms, mut values) = (zeros.copy()?, vec![0.0; zeros.len()]);
        rows.map_err(refusal)?.fill_terms(0, &mut values);
        for ((name, _), value) in zeros.iter().zip(values).filter(|(_, value)| *value != 0.0) {
            terms.set_item(name, value)?;
        }
        Ok(terms)
    }

    fn pieces(&self, side: Option<&str>) -> PyResult<Vec<String>> {
        let hand = self.0.hand(self.0.seat(side).map_err(refusal)?);
        Ok(hand.into_iter().map(|shape| shape.name).collect())
    }

    fn perft(
        &self,
        py: Python<'_>,
        depth: u32,
        pieces: Option<&str>,
        threads: usize,
    ) -> PyResult<u64> {
        let interrupt = Interrupt::default();
        interrupt.run_watched(py, || {
            let tree = self.0.perft(depth, &Flags::default().with("pieces", pieces))?;
            let branches = tree.divide(depth, Counting::TwoPly, threads, &interrupt.stop)?;
            Ok(if depth == 0 { 1 } else { branches.iter().map(|(_, paths)| paths).sum() })
        })
    }
}
