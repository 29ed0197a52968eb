//! Tetress in the catalogue.

use serde_json::Value;
use tilewright::tetress::{self, Cell, Move, Position, SIZE};
use tilewright::{Side, TwoPlayer};
use tilewright_arena::Duel;
use tilewright_protocols::client::UgiDriver;

use crate::{Grid, Listed, Marks, Paint, Scene, Shape, Spot};

/// Turned, these give all 19 shapes.
const PIECES: [(&str, [(u8, u8); 4]); 7] = [
    ("I", [(0, 0), (0, 1), (0, 2), (0, 3)]),
    ("O", [(0, 0), (0, 1), (1, 0), (1, 1)]),
    ("T", [(0, 0), (0, 1), (0, 2), (1, 1)]),
    ("J", [(0, 0), (1, 0), (1, 1), (1, 2)]),
    ("L", [(0, 2), (1, 0), (1, 1), (1, 2)]),
    ("S", [(0, 1), (0, 2), (1, 0), (1, 1)]),
    ("Z", [(0, 0), (0, 1), (1, 1), (1, 2)]),
];

impl Listed for Duel<Position> {
    type Driver = UgiDriver;

    fn from_view(view: &Position) -> (Self, usize) {
        (Self(*view), view.side_to_move().index())
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.tokens([Side::First, Side::Second][seat].into()).count().into()
    }

    fn terms(view: &Position) -> Vec<(String, f32)> {
        tetress::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("final_board", self.0.to_string().split(' ').next().into())]
    }

    fn scene(&self) -> Scene {
        let grid = Grid::new(0..SIZE, 0..SIZE, |row, column| {
            Some(Side::from(self.0.colour_at(Cell::new(row, column)?)?).index() as u8)
        });
        Scene { grids: vec![grid], paints: &[Paint::RED, Paint::BLUE], wraps: true }
    }

    fn cells(&self, _seat: usize, mv: Move) -> Vec<Spot> {
        mv.cells().map(spot).into()
    }

    fn marks(&self, seat: usize, mv: Move) -> Marks {
        let cleared = self.0.cleared_by(mv).into_iter().map(spot).collect();
        Marks { placed: self.cells(seat, mv), cleared }
    }

    fn hand(&self, seat: usize) -> Vec<Shape> {
        let shape = |(name, cells): (&str, [(u8, u8); 4])| {
            let cells = cells.map(|(row, column)| Spot::at(row, column)).into();
            Shape { name: name.to_owned(), cells, colour: seat }
        };
        PIECES.map(shape).into()
    }
}

fn spot(cell: Cell) -> Spot {
    Spot::at(cell.row(), cell.column())
}
