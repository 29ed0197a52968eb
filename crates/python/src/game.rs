//! A game: where its positions and moves come from.

use std::path::PathBuf;

use pyo3::prelude::*;
use tilewright::text::decode;
use tilewright_arena::Lines;
use tilewright_arena::any::AnyTrainingGame;
use tilewright_catalogue::Flags;
use tilewright_catalogue::any::AnyGame;

use crate::bound::{bound, find};
use crate::errors::{bad_notation, refusal};
use crate::interrupt::Interrupt;
use crate::state::State;

/// For each move: the position, the seat, the move, its score, and whether it was random.
type Steps = (Vec<State>, Vec<usize>, Vec<u16>, Vec<Option<i32>>, Vec<bool>);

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

    /// A board in any form, and what had to be assumed for it.
    fn read_board(
        &self,
        text: &str,
        to_move: Option<String>,
        actions: Option<u32>,
    ) -> PyResult<(State, Vec<String>)> {
        let mut warnings = Vec::new();
        let bare = Flags::default().with("to-move", to_move).with("actions", actions);
        let text = decode(text.as_bytes());
        let read = self.0.read_position(&text, &bare, &mut |text| warnings.push(text));
        Ok((State(read.map_err(bad_notation)?), warnings))
    }

    fn read_boards(&self, text: &str) -> PyResult<Vec<State>> {
        let boards = self.0.read_boards(&decode(text.as_bytes())).map_err(bad_notation)?;
        Ok(boards.into_iter().map(State).collect())
    }

    /// The names in `Position.terms()`.
    fn read_out_names(&self) -> Vec<String> {
        self.0.terms(0, "").into_iter().map(|(name, _)| name).collect()
    }

    /// The nodes of a move in a tuning that sets no limit.
    fn tuning_nodes(&self) -> Option<u64> {
        self.0.tuning_budget().nodes
    }

    /// The search that a model gets unless it names one.
    fn default_search(&self) -> Option<&'static str> {
        bound(self.0).searches.first().map(|search| search.name)
    }

    /// The search parameters of a built-in player, or of a search that a model plays by.
    fn parameters_of(&self, player: &str) -> Vec<&'static str> {
        let searches = bound(self.0).searches.iter();
        let used =
            searches.filter(|search| search.name == player || search.players.contains(&player));
        used.flat_map(|search| search.parameters).map(|parameter| parameter.name).collect()
    }

    fn move_word(&self, index: u16) -> PyResult<String> {
        self.0.move_word(index).map_err(anyhow::Error::msg).map_err(refusal)
    }

    fn move_index(&self, word: &str) -> PyResult<u16> {
        self.0.move_index(word).map_err(anyhow::Error::msg).map_err(bad_notation)
    }

    /// The games of self-play in these files and folders, checked: each one's number and line.
    fn read_training(&self, py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<(u64, String)>> {
        let interrupt = Interrupt::default();
        interrupt.run_watched(py, || {
            let lines = Lines::open(paths)?.take_while(|_| !interrupt.stop.is_stopped());
            let check = |line: Result<_, _>| {
                let line = line?;
                Ok((
                    AnyTrainingGame::parse(self.0.contest(), &line)?.number,
                    line.text().trim().to_owned(),
                ))
            };
            lines.map(check).collect()
        })
    }

    /// One such line's number, steps and end, and each seat's share of the win.
    fn training_game(&self, line: &str) -> PyResult<(u64, Steps, State, Vec<f32>)> {
        let line = Lines::of_text("the game", line).next();
        let line = line.ok_or_else(|| refusal(anyhow::anyhow!("the line is empty")))?;
        let game =
            AnyTrainingGame::parse(self.0.contest(), &line.map_err(refusal)?).map_err(refusal)?;
        let (mut position, mut steps) = (game.start, Steps::default());
        let (mut plies, mut turn) = (game.plies.iter().peekable(), Vec::new());
        while plies.peek().is_some() {
            turn.clear();
            for (seat, ply) in position.movers().into_iter().zip(&mut plies) {
                let state = State(self.0.adopt(&*position));
                steps.extend([(state, seat, ply.played, ply.score, ply.random)]);
                turn.push(ply.played);
            }
            position.play(&turn);
        }
        Ok((game.number, steps, State(self.0.adopt(&*position)), game.end.shares()))
    }
}
