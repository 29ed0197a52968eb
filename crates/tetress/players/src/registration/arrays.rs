//! Tetress as arrays. Its one extra is the number of actions.

use std::sync::LazyLock;

use tilewright::tetress::{
    Bitboard, Cell, Colour, LearnedFeatures, MobilityTerms, Move, Position, SIZE, Symmetry,
};
use tilewright::{Duel, Terms};

use super::{Network, Shape, Tiles};

static SYMMETRIES: LazyLock<Vec<Symmetry>> = LazyLock::new(|| Symmetry::all().collect());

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

impl Tiles for Duel<Position> {
    const COLOURS: usize = 2;
    const EXTRAS: usize = 1;
    const SYMMETRIES: usize = 8 * Cell::COUNT;

    fn shape(&self) -> Shape {
        [1, SIZE.into(), SIZE.into()]
    }

    fn fill_boards(&self, cells: &mut [u8]) {
        let [red, blue] = Colour::ALL.map(|colour| spread(self.0.tokens(colour)));
        for ((cell, red), blue) in cells.iter_mut().zip(red.as_flattened()).zip(blue.as_flattened())
        {
            *cell = red + 2 * blue;
        }
    }

    fn fill_planes(&self, seat: usize, planes: &mut [u8]) {
        let own = Colour::ALL[seat];
        for (plane, colour) in
            planes.as_chunks_mut::<{ Cell::COUNT }>().0.iter_mut().zip([own, !own])
        {
            plane.copy_from_slice(&spread(self.0.tokens(colour)).as_flattened()[..Cell::COUNT]);
        }
    }

    fn fill_extras(&self, extras: &mut [i32]) {
        extras[0] = self.0.actions() as i32;
    }

    fn from_arrays(cells: &[u8], _shape: Shape, extras: &[i32]) -> Result<Self, String> {
        let tokens = |colour| Cell::all().filter(|cell| cells[cell.index()] == colour).collect();
        let actions = extras[0].try_into().map_err(|_| "the actions cannot be negative")?;
        Position::new(tokens(1), tokens(2), actions).map(Self).map_err(|cause| cause.to_string())
    }

    fn fill_terms(position: &Position, terms: &mut [f32]) {
        MobilityTerms.measure(position, |index, value| terms[index] += value);
    }

    fn term_count() -> usize {
        MobilityTerms.names().len()
    }

    fn transformed(&self, symmetry: usize) -> Self {
        Self(self.0.transformed(SYMMETRIES[symmetry]))
    }

    fn transformed_move(mv: Move, symmetry: usize) -> Move {
        SYMMETRIES[symmetry].of_move(mv)
    }

    fn network() -> Option<Network<Position>> {
        Some(Network::of::<LearnedFeatures>())
    }
}
