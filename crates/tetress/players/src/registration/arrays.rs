//! Tetress as arrays. Its one extra is the number of actions.

use anyhow::{Context, Result};
use tilewright_catalogue::arrays::{Arrays, Bindings, BoardShape};
use tilewright_engine::{Duel, Game, Seats, Terms};

use crate::{ACTION_LIMIT, Bitboard, Cell, Colour, LearnedFeatures, MobilityTerms, Position, SIZE};

/// Declares Tetress to Python.
pub fn bind(bindings: &mut impl Bindings) {
    bindings.arrays::<TetressArrays>();
    bindings.network::<TetressArrays, LearnedFeatures>();
    bindings.alpha_beta::<TetressArrays>(Duel, &["default", "mobility"]);
    bindings.tree::<TetressArrays>(Duel, Seats::default(), &[]);
}

/// Each byte's bits, one to a byte. A search fills millions of boards a second with it.
static SPREAD: [[u8; 8]; 256] = {
    let (mut table, mut bit) = ([[0; 8]; 256], 0);
    while bit < 256 * 8 {
        table[bit / 8][bit % 8] = (((bit / 8) >> (bit % 8)) & 1) as u8;
        bit += 1;
    }
    table
};

#[inline]
fn spread(tokens: Bitboard) -> [[u8; 8]; 16] {
    tokens.bits().to_le_bytes().map(|byte| SPREAD[usize::from(byte)])
}

struct TetressArrays;

impl Arrays for TetressArrays {
    type Game = Duel<Position>;

    const COLOURS: usize = 2;
    const EXTRAS: usize = 1;

    fn shape(_: &Self::Game) -> BoardShape {
        [1, SIZE.into(), SIZE.into()]
    }

    fn fill_boards(game: &Self::Game, cells: &mut [u8]) {
        let [red, blue] = Colour::ALL.map(|colour| spread(game.0.tokens(colour)));
        for ((cell, red), blue) in cells.iter_mut().zip(red.as_flattened()).zip(blue.as_flattened())
        {
            *cell = red + 2 * blue;
        }
    }

    fn fill_planes(game: &Self::Game, seat: usize, planes: &mut [u8]) {
        let own = Colour::ALL[seat];
        for (plane, colour) in
            planes.as_chunks_mut::<{ Cell::COUNT }>().0.iter_mut().zip([own, !own])
        {
            plane.copy_from_slice(&spread(game.0.tokens(colour)).as_flattened()[..Cell::COUNT]);
        }
    }

    fn fill_extras(game: &Self::Game, extras: &mut [i32]) {
        extras[0] = game.0.actions() as i32;
    }

    fn extra_scales() -> Vec<i32> {
        vec![ACTION_LIMIT as i32]
    }

    fn from_arrays(cells: &[u8], _shape: BoardShape, extras: &[i32]) -> Result<Self::Game> {
        let tokens = |colour| Cell::all().filter(|cell| cells[cell.index()] == colour).collect();
        let actions = extras[0].try_into().ok().context("the actions cannot be negative")?;
        Ok(Duel(Position::new(tokens(1), tokens(2), actions)?))
    }

    fn fill_terms(position: &Position, terms: &mut [f32]) {
        MobilityTerms.measure(position, |index, value| terms[index] += value);
    }

    fn image(game: &Self::Game, symmetry: usize) -> Self::Game {
        Duel(game.0.image(symmetry))
    }
}
