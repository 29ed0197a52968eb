//! Tetris2 in the arena.

use tilewright_engine::{Contest, Side, SplitMix};

use crate::{Action, Colour, Ending, Piece, Position, Rules, Sequential, Turn};

/// A game of Tetris2. Both seats move at once; a win scores 1, and a draw ½. Openings take the
/// seven first pieces in rotation.
#[derive(Clone, Debug, Default)]
pub struct Tetris2Contest(pub Position);

impl Contest for Tetris2Contest {
    type View = Sequential;

    const OPENING_PLIES: u32 = 1;

    const RULES: &'static [&'static str] = &["combo", "no-combo"];

    const DEALS: Option<usize> = Some(Piece::ALL.len());

    fn under_rules(index: usize) -> Self {
        Self(Position::new(Piece::L, if index == 0 { Rules::Combo } else { Rules::NoCombo }))
    }

    fn rules(&self) -> usize {
        usize::from(self.0.rules() == Rules::NoCombo)
    }

    fn deal(&self, number: u64, _random: &mut SplitMix) -> Self {
        Self(Position::new(Piece::ALL[number as usize % Piece::ALL.len()], self.0.rules()))
    }

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|cause| cause.to_string())
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        if self.0.ending().is_some() { Vec::new() } else { vec![0, 1] }
    }

    fn view(&self, seat: usize) -> Sequential {
        Sequential::led_by(self.0, Colour::ALL[seat])
    }

    fn play(&mut self, moves: &[Action]) {
        self.0.play_unchecked(Turn { red: moves[0], blue: moves[1] });
    }

    fn scores(&self) -> Vec<f64> {
        let outcome = self.0.outcome();
        [Side::First, Side::Second].map(|side| outcome.map_or(0.0, |end| end.points(side))).into()
    }

    fn ending(&self) -> &'static str {
        self.0.ending().map(Ending::name).unwrap_or_default()
    }

    fn opening_key(&self) -> u64 {
        self.0.key()
    }
}
