//! A position's inputs, for the general network and for people.

use tilewright_engine::learning::Features;
use tilewright_engine::simd::dispatch;

use super::features::{BoardFeatures, INPUTS, NAMES, Ranking};
use super::surroundings::{INPUTS_PER_TILE, LANES, Surroundings, TILE_INPUTS};
use super::{Board, Cells, Job, Position};

/// What the player `default` sees: counts of the tiles that will be hard to join or to remove, and
/// the surroundings of each tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

impl Features<Position> for LearnedFeatures {
    const LAYOUT: &'static str = "samegame-1";
    const POSITION_INPUTS: usize = INPUTS + TILE_INPUTS;
    const CELL_INPUTS: usize = TILE_INPUTS;
    const INPUTS_PER_CELL: usize = INPUTS_PER_TILE;
    const FIRST_INPUTS: (usize, usize) = (INPUTS, 0);

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        let mut tiles = Vec::new();
        let counts = position.run(Describe { tiles: &mut tiles }).inputs;
        counts.into_iter().enumerate().for_each(|(index, value)| add(0, index, value));
        for input in tiles {
            add(0, INPUTS + usize::from(input), 1.0);
        }
    }
}

/// The counts among the network's inputs for a position, by name.
pub fn terms(position: &Position) -> Vec<(String, f32)> {
    let counts = position.run(Describe { tiles: &mut Vec::new() }).inputs;
    NAMES.iter().map(|&name| name.to_owned()).zip(counts).skip(1).collect()
}

/// Gives a board's counts, and adds its tiles' inputs to `tiles`.
pub(crate) struct Describe<'a> {
    pub(crate) tiles: &'a mut Vec<u16>,
}

impl Job for Describe<'_> {
    type Output = BoardFeatures;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> BoardFeatures {
        let ranking = Ranking::of(&board);
        list_inputs(&Surroundings::new(&board, &ranking), self.tiles);
        BoardFeatures::of(&board, &ranking)
    }
}

#[inline(never)]
pub(crate) fn list_inputs(board: &Surroundings, out: &mut Vec<u16>) {
    for column in 0..board.width {
        for first_row in (0..board.height(column)).step_by(LANES) {
            let inputs = dispatch!(simd => board.inputs(simd, column, first_row));
            for lane in 0..LANES.min(board.height(column) - first_row) {
                out.extend(inputs.iter().map(|input| input[lane] as u16));
            }
        }
    }
}
