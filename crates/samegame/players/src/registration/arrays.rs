//! `SameGame` as arrays. Its one extra is the score so far.

use tilewright::samegame::{self, LearnedFeatures, MAX_COLOURS, Move, Position, SameGameContest};

use super::{Network, Shape, Tiles};

/// It leaves room for the points of any board.
const MAX_SCORE: i32 = 1_000_000_000;

impl Tiles for SameGameContest {
    const COLOURS: usize = MAX_COLOURS;
    const EXTRAS: usize = 1;

    fn shape(&self) -> Shape {
        [1, self.position.rows(), self.position.columns()]
    }

    fn fill_boards(&self, cells: &mut [u8]) {
        for (row, cells) in (0..).zip(cells.chunks_mut(self.position.columns()).rev()) {
            for (column, cell) in (0..).zip(cells) {
                *cell =
                    self.position.colour_at(Move { column, row }).map_or(0, |colour| colour + 1);
            }
        }
    }

    fn fill_extras(&self, extras: &mut [i32]) {
        extras[0] = self.score as i32;
    }

    fn from_arrays(
        cells: &[u8],
        [_, rows, columns]: Shape,
        extras: &[i32],
    ) -> Result<Self, String> {
        let colour_at = |Move { column, row }| {
            cells[(rows - 1 - usize::from(row)) * columns + usize::from(column)].checked_sub(1)
        };
        let position =
            Position::new(columns, rows, colour_at).map_err(|cause| cause.to_string())?;
        if !(0..=MAX_SCORE).contains(&extras[0]) {
            return Err(format!("the score must be 0 to {MAX_SCORE}, not {}", extras[0]));
        }
        let mut table = Self::from(position);
        table.score = extras[0] as u32;
        Ok(table)
    }

    fn fill_terms(position: &Position, terms: &mut [f32]) {
        for (term, (_, value)) in terms.iter_mut().zip(samegame::terms(position)) {
            *term = value;
        }
    }

    fn term_count() -> usize {
        samegame::terms(&Position::default()).len()
    }

    fn network() -> Option<Network<Position>> {
        Some(Network::of::<LearnedFeatures>())
    }
}
