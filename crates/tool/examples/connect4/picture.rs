//! How the pages draw the board.

use tilewright_tool::{Duel, Grid, Paint, Picture, Scene, Spot};

use crate::rules::{COLUMNS, Column, Position, ROWS};

/// The upright board. A click anywhere in a column drops a stone there.
pub struct Board;

impl Picture<Duel<Position>> for Board {
    fn scene(&self, Duel(position): &Duel<Position>) -> Scene {
        let grid = Grid::new([""; ROWS], 1..=COLUMNS, |row, column| {
            Some(position.side_at(column.into(), ROWS - 1 - usize::from(row))? as u8)
        });
        Scene::new([grid], &[Paint::RED, Paint::YELLOW])
    }

    fn cells(&self, _: &Duel<Position>, _seat: usize, column: Column) -> Vec<Spot> {
        (0..ROWS as u8).map(|row| Spot::at(row, column.index() as u8)).collect()
    }
}
