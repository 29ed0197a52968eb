//! What the pages say about the game. The rest is left to the defaults.

use tilewright_tool::{Commentary, Duel, Spot};

use crate::rules::{Column, Position};

/// The rules, and words for moves.
pub struct Words;

impl Commentary<Duel<Position>> for Words {
    fn rules(&self, _: &Duel<Position>) -> Vec<String> {
        vec![
            "Take turns to drop a stone into a column.".into(),
            "Four in a row win: across, upright or slanting. A full board is a draw.".into(),
        ]
    }

    fn action(&self, _: &Duel<Position>, _seat: usize, column: Column) -> Option<String> {
        Some(format!("dropped a stone into column {column}"))
    }

    fn objection(&self, _: &Duel<Position>, _seat: usize, _cells: &[Spot]) -> Option<String> {
        Some("that column is full".into())
    }
}
