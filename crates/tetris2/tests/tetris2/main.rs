//! The rules and notation of Tetris2.

mod allocation;
mod fields;
mod notation;
mod oracle;
mod records;
mod reference;
mod rules;

use proptest::prelude::*;
use tilewright_tetris2::{Bitboard, Cell, Field, HEIGHT, Position, Sequential};

/// Scatterings of every height and density, with more caves and overhangs than play gives.
fn fields() -> impl Strategy<Value = Field> {
    (0..=HEIGHT, 0..95_usize, any::<u64>()).prop_map(|(height, percent, seed)| {
        let mut random = tilewright_core::SplitMix::new(seed);
        let gaps: Vec<_> = (0..=HEIGHT).map(|_| random.below(10) as u8 + 1).collect();
        let cells: Bitboard = Cell::all()
            .filter(|cell| cell.y() <= height && cell.x() != gaps[usize::from(cell.y())])
            .filter(|_| random.below(100) < percent)
            .collect();
        Field::new(cells).unwrap()
    })
}

/// Every position of a game of random actions.
fn random_game(seed: u64) -> impl Iterator<Item = Position> {
    tilewright_tests::random_game(Sequential::default(), seed).map(|game| *game.position())
}
