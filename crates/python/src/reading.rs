//! Game records, in every form that the tool reads.

use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright_arena::any::merged_games;
use tilewright_arena::{MatchRecord, MoveSearch};
use tilewright_catalogue::Flags;
use tilewright_catalogue::any::{Reader, Record, Setup};

use crate::errors::refusal;
use crate::game::Game;
use crate::interrupt::Interrupt;
use crate::state::State;

type Name = Option<&'static str>;

/// The start, the turns, the end, the players, the result, the ending, a forfeit's reason, how many
/// turns were dealt, and each turn's searches.
type Replayed =
    (State, Vec<String>, State, Vec<String>, Name, Name, Option<String>, usize, Searches);

/// Each is a score, a depth and seconds.
type Searches = Vec<Vec<(Option<i32>, u32, f64)>>;

#[pyfunction]
pub fn read_records(
    py: Python<'_>,
    game: &Game,
    path: PathBuf,
    setup: (Option<String>, Option<String>),
    starts: Vec<Py<State>>,
    warn: Py<PyAny>,
) -> PyResult<Vec<Replayed>> {
    let deal = Flags::default().with("first-piece", setup.1);
    let (interrupt, setup) = (Interrupt::default(), Setup { rules: setup.0, deal });
    let starts: Vec<_> = starts.iter().map(|start| start.get().0.clone()).collect();
    let replayed = |record: Record| {
        let (result, ending) = (record.result(), record.ending());
        let fields = |search: &MoveSearch| (search.score, search.depth, search.time.as_secs_f64());
        let searches = record.searches.iter().map(|turn| turn.iter().map(fields).collect());
        let searches = searches.collect();
        let Record { start, moves, end, players, reason, opening_plies, .. } = record;
        (State(start), moves, State(end), players, result, ending, reason, opening_plies, searches)
    };
    interrupt.run_watched(py, || {
        setup.start(game.0)?;
        let reader = Reader { game: game.0, setup: &setup, starts: &starts };
        let records = reader.games(&path, &mut |text| interrupt.call(&warn, (text,)))?;
        Ok(records.into_iter().map(replayed).collect())
    })
}

/// The fields of a `GameRecord` of `_matches.py`.
type GameRecord = (
    u64,
    Vec<String>,
    Option<String>,
    Vec<String>,
    String,
    Vec<f64>,
    String,
    Option<String>,
    Vec<usize>,
    usize,
);

/// The games that count in the folders of matches.
#[pyfunction]
pub fn read_match(
    py: Python<'_>,
    folders: Vec<PathBuf>,
    same_builds: bool,
) -> PyResult<Vec<GameRecord>> {
    let fields = |game: MatchRecord| {
        let MatchRecord { number, players, position, moves, result, scores, ending, .. } = game;
        let (forfeit, plies) = (game.forfeit.map(|forfeit| forfeit.detail), game.opening_plies);
        (number, players, position, moves, result, scores, ending, forfeit, game.entrants, plies)
    };
    let games = py.detach(|| merged_games(&folders, same_builds)).map_err(refusal)?;
    Ok(games.into_iter().map(fields).collect())
}
