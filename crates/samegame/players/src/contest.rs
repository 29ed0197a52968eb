//! `SameGame` in the arena.

use tilewright_engine::{Contest, Game, Notation, SplitMix};

use crate::{Move, Position};

/// A game of `SameGame`. An opening is a random board of 15×15 tiles in five colours.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SameGameContest {
    /// The tiles that are left.
    pub position: Position,
    /// The points so far.
    pub score: u32,
}

impl From<Position> for SameGameContest {
    fn from(position: Position) -> Self {
        Self { position, score: 0 }
    }
}

impl Contest for SameGameContest {
    type View = Position;

    const OPENING_PLIES: u32 = 0;

    const DEALS: Option<usize> = None;

    fn deal(&self, _number: u64, random: &mut SplitMix) -> Self {
        Position::random(15, 15, 5, random).into()
    }

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse::<Position>().map(Self::from).map_err(|cause| cause.to_string())
    }

    fn to_text(&self) -> String {
        self.position.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        if self.position.count_moves() == 0 { Vec::new() } else { vec![0] }
    }

    fn view(&self, _seat: usize) -> Position {
        self.position
    }

    fn play(&mut self, moves: &[Move]) {
        self.score += self.position.try_play(moves[0]).unwrap_or_default();
    }

    fn scores(&self) -> Vec<f64> {
        vec![self.score.into()]
    }

    fn ending(&self) -> &'static str {
        self.position.ending_name().unwrap_or_default()
    }

    fn opening_key(&self) -> u64 {
        self.position.key()
    }
}
