//! A referee that does not wait for the mate.

use cozy_chess::Move;
use tilewright::{Contest, Duel, TwoPlayer};

use super::evaluation::material;
use super::rules::Chess;

/// A rook's worth.
const DECISIVE_LEAD: i32 = 500;

/// No exchange lasts this long.
const DECISIVE_PLIES: u32 = 8;

/// A game of chess that a side also wins by staying far ahead in material.
#[derive(Clone, Default)]
pub struct Adjudicated {
    game: Duel<Chess>,
    /// For how many plies each side has had a decisive lead.
    plies_ahead: [u32; 2],
}

impl Adjudicated {
    fn is_adjudicated(&self) -> bool {
        self.plies_ahead.contains(&DECISIVE_PLIES) && self.game.0.outcome().is_none()
    }
}

impl Contest for Adjudicated {
    type View = Chess;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self { game: Duel::from_text(text)?, plies_ahead: [0; 2] })
    }

    fn to_text(&self) -> String {
        self.game.to_text()
    }

    fn movers(&self) -> Vec<usize> {
        if self.is_adjudicated() { Vec::new() } else { self.game.movers() }
    }

    fn view(&self, seat: usize) -> Chess {
        self.game.view(seat)
    }

    fn play(&mut self, moves: &[Move]) {
        self.game.play(moves);
        let (to_move, lead) = (self.game.0.side_to_move(), material(&self.game.0));
        for (side, lead) in [(to_move, lead), (!to_move, -lead)] {
            let plies = &mut self.plies_ahead[side.index()];
            *plies = if lead >= DECISIVE_LEAD { *plies + 1 } else { 0 };
        }
    }

    fn scores(&self) -> Vec<f64> {
        let score = |plies| f64::from(plies == DECISIVE_PLIES);
        if self.is_adjudicated() { self.plies_ahead.map(score).into() } else { self.game.scores() }
    }

    fn ending(&self) -> &'static str {
        if self.is_adjudicated() { "far ahead" } else { self.game.ending() }
    }

    fn repetition_score(&self) -> Option<f64> {
        self.game.repetition_score()
    }

    fn opening_key(&self) -> u64 {
        self.game.opening_key()
    }
}
