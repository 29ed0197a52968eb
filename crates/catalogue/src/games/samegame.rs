//! `SameGame` in the catalogue.

use anyhow::Result;
use serde_json::Value;
use tilewright::samegame::{self, Move, Position};
use tilewright_arena::SameGameTable;
use tilewright_protocols::client::CodinGameDriver;

use crate::{Grid, Listed, Marks, Paint, Scene, Spot};

const PAINTS: [Paint; samegame::MAX_COLOURS] = [
    Paint::RED,
    Paint::BLUE,
    Paint::YELLOW,
    Paint::GREEN,
    Paint::PURPLE,
    Paint::ORANGE,
    Paint::BLACK,
    Paint::WHITE,
];

impl Listed for SameGameTable {
    type Driver = CodinGameDriver;

    fn from_view(view: &Position) -> (Self, usize) {
        ((*view).into(), 0)
    }

    fn points(&self, _seat: usize) -> i64 {
        self.score.into()
    }

    fn terms(view: &Position) -> Vec<(String, f32)> {
        samegame::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        let left = self.position.tiles_left();
        vec![("score", self.score.into()), ("cleared", (left == 0).into()), ("left", left.into())]
    }

    fn scene(&self) -> Scene {
        let (rows, columns) = (self.position.rows() as u8, self.position.columns());
        let grid = Grid::new((0..rows).rev(), 0..columns, |row, column| {
            self.position.colour_at(Move { column, row: rows - 1 - row })
        });
        Scene { grids: vec![grid], paints: &PAINTS, wraps: false }
    }

    fn cells(&self, _seat: usize, mv: Move) -> Vec<Spot> {
        let top = self.position.rows() as u8 - 1;
        self.position.region(mv).iter().map(|cell| Spot::at(top - cell.row, cell.column)).collect()
    }

    fn marks(&self, seat: usize, mv: Move) -> Marks {
        Marks { placed: Vec::new(), cleared: self.cells(seat, mv) }
    }

    fn usual_name(view: &Position, mv: Move) -> Move {
        view.region(mv).first().copied().unwrap_or(mv)
    }

    /// Any cell of a region names it.
    fn check(&self, _seat: usize, mv: Move) -> Result<()> {
        Ok({ self.position }.try_play(mv).map(drop)?)
    }
}
