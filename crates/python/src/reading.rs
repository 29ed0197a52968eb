//! Game records, in every form that the tool reads.

use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright_arena::Lines;
use tilewright_catalogue::any::{Reader, Record, Setup};

use crate::errors::refusal;
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::state::State;

type Name = Option<&'static str>;

/// The start, the turns, the end, the players, the result, the ending, a forfeit's reason, and how
/// many turns were dealt.
type Replayed = (State, Vec<String>, State, Vec<String>, Name, Name, Option<String>, usize);

#[pyfunction]
pub fn read_records(
    py: Python<'_>,
    game: &Game,
    path: PathBuf,
    setup: (Option<String>, Option<String>),
    starts: Vec<Py<State>>,
    warn: Py<PyAny>,
) -> PyResult<Vec<Replayed>> {
    let (interrupt, setup) = (Interrupt::default(), Setup { rules: setup.0, first_piece: setup.1 });
    let starts: Vec<_> = starts.iter().map(|start| start.get().0.clone()).collect();
    let replayed = |record: Record| {
        let (result, ending) = (record.result(), record.ending());
        let Record { start, moves, end, players, reason, opening_plies, .. } = record;
        (State(start), moves, State(end), players, result, ending, reason, opening_plies)
    };
    interrupt.run_watched(py, || {
        setup.start(game.0)?;
        let reader = Reader { game: game.0, setup: &setup, starts: &starts };
        let records = reader.games(&path, &mut |text| interrupt.call(&warn, (text,)))?;
        Ok(records.into_iter().map(replayed).collect())
    })
}

/// The lines of one of our own files, less a last one that a crash tore.
#[pyfunction]
pub fn read_lines(py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
    let read = || Lines::open([path])?.map(|line| Ok(line?.text().to_owned())).collect();
    py.detach::<anyhow::Result<_>, _>(read).map_err(refusal)
}
