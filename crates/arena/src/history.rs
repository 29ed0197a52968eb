//! The moves of a game so far.

use crate::any_contest::AnyContest;

/// A position, with the turns that led to it.
#[derive(Clone)]
pub(crate) struct History {
    pub start: Box<dyn AnyContest>,
    pub turns: Vec<Vec<u16>>,
    pub now: Box<dyn AnyContest>,
}

impl History {
    pub fn new(start: Box<dyn AnyContest>) -> Self {
        Self { now: start.clone(), start, turns: Vec::new() }
    }

    pub fn play(&mut self, turn: Vec<u16>) {
        self.now.play(&turn);
        self.turns.push(turn);
    }

    /// A word for each turn.
    pub fn words(&self) -> Vec<String> {
        self.turns.iter().map(|turn| self.start.turn_word(turn)).collect()
    }
}
