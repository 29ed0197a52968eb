//! Blokus in the catalogue.

use anyhow::{Result, ensure};
use serde_json::Value;
use tilewright::Game;
use tilewright::blokus::{self, Cell, Colour, Move, Played, Position, Variant, sgf};
use tilewright_arena::BlokusTable;
use tilewright_protocols::client::GtpDriver;

use crate::{Grid, Listed, Paint, Scene, Shape, Spot, word_of};

impl<V: Played> Listed for BlokusTable<V> {
    type Driver = GtpDriver<V>;

    fn from_view(view: &Position<V>) -> (Self, usize) {
        (Self(*view), view.to_move().seat())
    }

    fn points(&self, seat: usize) -> i64 {
        self.0.seat_score(seat).into()
    }

    fn terms(view: &Position<V>) -> Vec<(String, f32)> {
        blokus::terms(view)
    }

    fn facts(&self) -> Vec<(&'static str, Value)> {
        vec![("final_score", sgf::result(&self.0).into())]
    }

    fn scene(&self) -> Scene {
        let letters = (b'a'..b'a' + V::SIZE).map(char::from);
        let mut grid = Grid::new((1..=V::SIZE).rev(), letters, |row, column| {
            Some(self.0.colour_at(Cell::new(column, V::SIZE - 1 - row)?)?.index() as u8)
        });
        grid.starts = Colour::<V>::all().map(|colour| spot(colour.start())).collect();
        let paints: &[_] = match Colour::<V>::COUNT {
            2 => &[Paint::BLACK, Paint::WHITE],
            _ => &[Paint::BLUE, Paint::YELLOW, Paint::RED, Paint::GREEN],
        };
        Scene { grids: vec![grid], paints, wraps: false }
    }

    fn cells(&self, _seat: usize, mv: Move<V>) -> Vec<Spot> {
        mv.cells().map(spot).collect()
    }

    /// A seat with two colours holds the pieces of the one that moves sooner.
    fn hand(&self, seat: usize) -> Vec<Shape> {
        let Some(colour) = self.0.to_move().round().find(|colour| colour.seat() == seat) else {
            return Vec::new();
        };
        let mut moves = (0..Position::<V>::MOVE_INDICES as u16).filter_map(Position::<V>::move_at);
        // Moves are numbered piece by piece, so one pass finds them all.
        let shapes = self.0.pieces_left(colour).iter().filter_map(|piece| {
            let cells = self.cells(seat, moves.find(|mv| mv.piece() == Some(piece))?);
            Some(Shape { name: piece.to_string(), cells, colour: colour.index() })
        });
        shapes.collect()
    }

    /// An entry may be a colour and its move.
    fn listed_move(&self, entry: &Value) -> Result<String> {
        let Some([colour, mv]) = entry.as_array().map(Vec::as_slice) else {
            return Ok(word_of(entry));
        };
        let (colour, mover) = (word_of(colour).parse::<Colour<V>>()?, self.0.to_move());
        ensure!(colour == mover, "{colour} moves, but it is the turn of {mover}");
        Ok(word_of(mv))
    }
}

fn spot<V: Variant>(cell: Cell<V>) -> Spot {
    Spot::at(V::SIZE - 1 - cell.row(), cell.column())
}
