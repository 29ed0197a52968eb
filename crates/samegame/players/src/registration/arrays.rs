//! `SameGame` as arrays. Its one extra is the score so far.

use anyhow::{Result, ensure};
use tilewright_catalogue::arrays::{Arrays, Bindings, BoardShape};
use tilewright_engine::SplitMix;

use crate::{LearnedFeatures, MAX_COLOURS, Move, Position, SameGameContest};

/// It leaves room for the points of any board.
const MAX_SCORE: i32 = 1_000_000_000;

/// Declares `SameGame` to Python.
pub fn bind(bindings: &mut impl Bindings) {
    bindings.arrays::<SameGameArrays>();
    bindings.network::<SameGameArrays, LearnedFeatures>();
}

struct SameGameArrays;

impl Arrays for SameGameArrays {
    type Game = SameGameContest;

    const COLOURS: usize = MAX_COLOURS;
    const EXTRAS: usize = 1;

    fn shape(game: &Self::Game) -> BoardShape {
        [1, game.position.rows(), game.position.columns()]
    }

    fn fill_boards(game: &Self::Game, cells: &mut [u8]) {
        for (row, cells) in (0..).zip(cells.chunks_mut(game.position.columns()).rev()) {
            for (column, cell) in (0..).zip(cells) {
                *cell =
                    game.position.colour_at(Move { column, row }).map_or(0, |colour| colour + 1);
            }
        }
    }

    fn fill_extras(game: &Self::Game, extras: &mut [i32]) {
        extras[0] = game.score as i32;
    }

    fn from_arrays(
        cells: &[u8],
        [_, rows, columns]: BoardShape,
        extras: &[i32],
    ) -> Result<Self::Game> {
        let colour_at = |Move { column, row }| {
            cells[(rows - 1 - usize::from(row)) * columns + usize::from(column)].checked_sub(1)
        };
        let (position, score) = (Position::new(columns, rows, colour_at)?, extras[0]);
        ensure!(
            (0..=MAX_SCORE).contains(&score),
            "the score must be 0 to {MAX_SCORE}, not {score}"
        );
        Ok(SameGameContest { position, score: score as u32 })
    }

    fn random(
        [_, rows, columns]: BoardShape,
        colours: usize,
        random: &mut SplitMix,
    ) -> Option<Self::Game> {
        Some(Position::random(columns, rows, colours, random).into())
    }

    fn fill_terms(position: &Position, terms: &mut [f32]) {
        for (term, (_, value)) in terms.iter_mut().zip(crate::terms(position)) {
            *term = value;
        }
    }
}
