//! Any game in progress, in words.

use std::any::Any;

use anyhow::Result;
use serde_json::Value;
use tilewright::{Game, Notation};

use super::ToolGame;

/// A [`ToolGame`] whose type is hidden, so that what reads and shows games is compiled once.
pub trait State: Any {
    /// A copy.
    fn boxed(&self) -> Box<dyn State>;
    /// The game's name.
    fn game(&self) -> &'static str;
    /// The seats' names.
    fn sides(&self) -> &'static [&'static str];
    /// The name of its rules, if the game has several sets.
    fn rules(&self) -> Option<&'static str>;
    /// The position on one line.
    fn line(&self) -> String;
    /// The position in several.
    fn diagram(&self) -> String;
    /// The seats that move now; none once the game is over.
    fn movers(&self) -> Vec<usize>;
    /// See [`ToolGame::next_seat`].
    fn next_seat(&self) -> usize;
    /// How many legal moves a mover has.
    fn count_moves(&self, seat: usize) -> usize;
    /// Each seat's [`ToolGame::points`].
    fn points(&self) -> Vec<i64>;
    /// The rule that ended the game, or `None` while it goes on.
    fn ending(&self) -> Option<&'static str>;
    /// The winner's name or `draw`; with one seat, the ending. It is `None` while the game goes on.
    fn result(&self) -> Option<&'static str>;
    /// See [`ToolGame::facts`].
    fn facts(&self) -> Vec<(&'static str, Value)>;
    /// See [`ToolGame::listed_move`].
    fn listed_move(&self, entry: &Value) -> Result<String>;
    /// See [`ToolGame::play_word`].
    fn play(&mut self, word: &str) -> Result<String>;
    /// See [`ToolGame::play_foul`].
    fn play_foul(&mut self, word: &str) -> Option<String>;
}

impl dyn State {
    /// The game that was erased.
    pub fn as_game<G: ToolGame>(&self) -> &G {
        let erased = (self as &dyn Any).downcast_ref::<Erased<G>>();
        &erased.expect("a command deals with one game").0
    }

    /// The seats' points, as in `red 44, blue 40`.
    pub fn scores_phrase(&self) -> String {
        let points = self.points();
        let names = if points.len() == 1 { &["score"] } else { self.sides() };
        let parts = names.iter().zip(points).map(|(side, points)| format!("{side} {points}"));
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl Clone for Box<dyn State> {
    fn clone(&self) -> Self {
        self.boxed()
    }
}

/// A result in words, as in `red wins (blocked)`.
pub fn result_phrase(state: &dyn State, result: &str, ending: &str) -> String {
    match result {
        _ if result == ending => result.to_owned(),
        winner if state.sides().contains(&winner) => format!("{winner} wins ({ending})"),
        _ => format!("{result} ({ending})"),
    }
}

pub(super) struct Erased<G>(pub G);

impl<G: ToolGame> State for Erased<G> {
    fn boxed(&self) -> Box<dyn State> {
        self.0.clone().erased()
    }

    fn game(&self) -> &'static str {
        G::View::NAME
    }

    fn sides(&self) -> &'static [&'static str] {
        G::View::SIDES
    }

    fn rules(&self) -> Option<&'static str> {
        G::RULES.get(self.0.rules()).copied()
    }

    fn line(&self) -> String {
        self.0.to_text()
    }

    fn diagram(&self) -> String {
        self.0.view(0).diagram()
    }

    fn movers(&self) -> Vec<usize> {
        self.0.movers()
    }

    fn next_seat(&self) -> usize {
        self.0.next_seat()
    }

    fn count_moves(&self, seat: usize) -> usize {
        self.0.view(seat).count_moves()
    }

    fn points(&self) -> Vec<i64> {
        (0..self.sides().len()).map(|seat| self.0.points(seat)).collect()
    }

    fn ending(&self) -> Option<&'static str> {
        self.movers().is_empty().then(|| self.0.ending())
    }

    fn result(&self) -> Option<&'static str> {
        self.ending().map(|ending| if self.sides().len() == 1 { ending } else { self.0.result() })
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        self.0.facts()
    }

    fn listed_move(&self, entry: &Value) -> Result<String> {
        self.0.listed_move(entry)
    }

    fn play(&mut self, word: &str) -> Result<String> {
        self.0.play_word(word)
    }

    fn play_foul(&mut self, word: &str) -> Option<String> {
        self.0.play_foul(word)
    }
}
