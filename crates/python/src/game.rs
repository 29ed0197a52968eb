//! A game: where its positions and moves come from.

use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright::samegame::SameGameContest;
use tilewright::tetress::BoardReader;
use tilewright::{Contest, Duel, SplitMix, samegame};
use tilewright_arena::Lines;
use tilewright_arena::any::{AnyTrainingGame, erase};
use tilewright_catalogue::any::{self, AnyGame};
use tilewright_tool::games;

use crate::errors::{bad_notation, refusal};
use crate::interrupt::Interrupt;
use crate::state::State;

type Step = (u16, Option<i32>, bool);

/// The built-in game with this name.
pub fn find(name: &str) -> anyhow::Result<&'static dyn AnyGame> {
    any::find(games::all(), name)
}

fn state_of(position: impl Contest) -> State {
    let position = erase(position);
    State(any::State::new(find(position.info().name).expect("all games are on"), position))
}

#[pyclass(frozen, module = "tilewright._native")]
pub struct Game(pub &'static dyn AnyGame);

#[pymethods]
impl Game {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        find(name).map(Self).map_err(refusal)
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.0.info().name
    }

    #[getter]
    fn sides(&self) -> Vec<&'static str> {
        self.0.info().sides.to_vec()
    }

    #[getter]
    fn move_indices(&self) -> usize {
        self.0.info().move_indices
    }

    fn start(&self, rules: Option<&str>) -> PyResult<State> {
        self.0.start(rules).map(State).map_err(refusal)
    }

    fn read(&self, line: &str) -> PyResult<State> {
        self.0.read(line).map(State).map_err(bad_notation)
    }

    fn move_word(&self, index: u16) -> PyResult<String> {
        self.0.usual().move_word(index).map_err(anyhow::Error::msg).map_err(refusal)
    }

    fn move_index(&self, word: &str) -> PyResult<u16> {
        self.0.usual().move_index(word).map_err(anyhow::Error::msg).map_err(bad_notation)
    }

    /// The games of self-play in these files and folders, checked: each one's number and line.
    fn read_training(&self, py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(u64, String)>> {
        let interrupt = Interrupt::default();
        interrupt.run_watched(py, || {
            let lines = Lines::open(paths)?.take_while(|_| !interrupt.stop.is_stopped());
            let check = |line: Result<_, _>| {
                let line = line?;
                Ok((
                    AnyTrainingGame::parse(&*self.0.usual(), &line)?.number,
                    line.text().trim().to_owned(),
                ))
            };
            lines.map(check).collect()
        })
    }

    /// One such line's number, start, steps, and each seat's share of the win.
    fn training_game(&self, line: &str) -> PyResult<(u64, State, Vec<Step>, Vec<f32>)> {
        let line = Lines::of_text("the game", line).next();
        let line = line.ok_or_else(|| refusal(anyhow::anyhow!("the line is empty")))?;
        let game =
            AnyTrainingGame::parse(&*self.0.usual(), &line.map_err(refusal)?).map_err(refusal)?;
        let steps = game.plies.iter().map(|ply| (ply.played, ply.score, ply.random)).collect();
        Ok((game.number, State(any::State::new(self.0, game.start)), steps, game.end.shares()))
    }
}

/// The position, and what had to be assumed for it.
#[pyfunction]
pub fn read_tetress_board(
    text: &str,
    to_move: Option<&str>,
    actions: Option<u32>,
) -> PyResult<(State, Option<String>)> {
    let to_move = to_move.map(str::parse).transpose().map_err(bad_notation)?;
    let reader = to_move.into_iter().fold(BoardReader::new(), BoardReader::to_move);
    let reader = actions.into_iter().fold(reader, BoardReader::actions);
    let text = tilewright::text::decode(text.as_bytes());
    let (position, assumption) = reader.read(&text).map_err(bad_notation)?;
    Ok((state_of(Duel(position)), assumption.map(|assumption| assumption.to_string())))
}

#[pyfunction]
pub fn read_samegame_boards(text: &str, score: u32) -> PyResult<Vec<State>> {
    let boards = samegame::read_boards(&tilewright::text::decode(text.as_bytes()));
    let state = |position| {
        let mut table = SameGameContest::from(position);
        table.score = score;
        state_of(table)
    };
    Ok(boards.map_err(bad_notation)?.into_iter().map(state).collect())
}

#[pyfunction]
pub fn random_samegame(columns: usize, rows: usize, colours: usize, seed: u64) -> State {
    let board = samegame::Position::random(columns, rows, colours, &mut SplitMix::new(seed));
    state_of(SameGameContest::from(board))
}
