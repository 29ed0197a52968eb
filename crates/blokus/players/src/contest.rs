//! Blokus in the arena.

use tilewright_engine::{Contest, Game, Notation};

use crate::evaluation::final_shares;
use crate::{Colour, Move, Position, StartRule, Variant};

/// A game of Blokus. Each seat scores the squares and bonuses of its colours.
#[derive(Clone, Debug, Default)]
pub struct BlokusContest<V: Variant>(pub Position<V>);

impl<V: Variant> Contest for BlokusContest<V> {
    type View = Position<V>;

    const OPENING_PLIES: u32 = Colour::<V>::COUNT as u32;

    const RULES: &'static [&'static str] = &["own-corner", "any-corner"];

    fn under_rules(index: usize) -> Self {
        Self(Position::new(if index == 0 { StartRule::Fixed } else { StartRule::AnyCorner }))
    }

    fn rules(&self) -> usize {
        usize::from(self.0.start_rule() == StartRule::AnyCorner)
    }

    fn is_pass(mv: Move<V>) -> bool {
        mv == Move::PASS
    }

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|cause| cause.to_string())
    }

    fn to_text(&self) -> String {
        self.0.to_string()
    }

    fn movers(&self) -> Vec<usize> {
        if self.0.is_over() { Vec::new() } else { vec![self.0.to_move().seat()] }
    }

    fn next_seat(&self) -> usize {
        self.0.to_move().seat()
    }

    fn view(&self, _seat: usize) -> Position<V> {
        self.0
    }

    fn play(&mut self, moves: &[Move<V>]) {
        self.0.play_unchecked(moves[0]);
    }

    fn scores(&self) -> Vec<f64> {
        (0..V::SIDES.len()).map(|seat| self.0.seat_score(seat).into()).collect()
    }

    fn shares(&self) -> Vec<f32> {
        final_shares(&self.0)[..V::SIDES.len()].to_vec()
    }

    fn ending(&self) -> &'static str {
        self.0.ending_name().unwrap_or_default()
    }

    fn opening_key(&self) -> u64 {
        self.0.canonical_key()
    }
}
