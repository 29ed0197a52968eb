//! What the pages show and say.

use tilewright_tool::{Commentary, Duel, Grid, Paint, Picture, Scene, Spot};

use crate::rules::{Move, Position, SIZE};

/// The board, with rank 7 at the top and any gaps in orange.
pub struct Board;

impl Picture<Duel<Position>> for Board {
    fn scene(&self, Duel(position): &Duel<Position>) -> Scene {
        let grid = Grid::new((1..=SIZE).rev(), 'a'..='g', |row, column| {
            let sign = position.sign_at(column.into(), SIZE - 1 - usize::from(row))?;
            Some("xo-".find(sign)? as u8)
        });
        Scene::new([grid], &[Paint::BLACK, Paint::WHITE, Paint::ORANGE])
    }

    fn cells(&self, _: &Duel<Position>, _seat: usize, mv: Move) -> Vec<Spot> {
        let spot = |cell: u8| Spot::at(6 - cell / 7, cell % 7);
        [mv.target(), mv.origin()].into_iter().flatten().map(spot).collect()
    }
}

/// The rules.
pub struct Words;

impl Commentary<Duel<Position>> for Words {
    fn rules(&self, _: &Duel<Position>) -> Vec<String> {
        vec![
            "Put a new stone next to one of yours, or jump two steps with a stone.".into(),
            "The other side's stones next to that cell become yours.".into(),
            "When neither side can move, or one has no stones, the most stones win.".into(),
            "Fifty moves each without a new stone are a draw.".into(),
        ]
    }
}
