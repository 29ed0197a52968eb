//! The network that a table has, whatever its width.

use tilewright_engine::learning::{Network, Shape};
use tilewright_engine::simd::vectorized;
use tilewright_samegame::{Board, Cells};

use super::count_network::CountNetwork;
use super::description::list_inputs;
use super::features::{BoardFeatures, INPUTS, Ranking};
use super::puzzle::Evaluation;
use super::surroundings::Surroundings;
use super::tile_network::TileNetwork;

#[derive(Debug)]
pub(crate) enum AnyNetwork {
    Counts(CountNetwork),
    Tiles(Box<TileNetwork>),
    /// One that takes the tiles' inputs straight into its first layer. `tune` makes none such.
    Flat(Vec<f32>),
}

impl AnyNetwork {
    /// With no parameters, a board is worth just its prize.
    pub(crate) fn new(parameters: &[f32]) -> Self {
        let Some(shape) = Shape::of(parameters) else {
            return Self::Counts(CountNetwork::new(&[]));
        };
        if shape.cell_inputs > 0 {
            return Self::Tiles(Box::new(TileNetwork::new(parameters)));
        }
        let (first, rest) = parameters.split_at(shape.inputs * shape.width);
        match first.split_at_checked(INPUTS * shape.width) {
            Some((counts, tiles))
                if shape.width == Shape::WIDTHS[0] && tiles.iter().all(|&weight| weight == 0.0) =>
            {
                Self::Counts(CountNetwork::new(&[counts, rest].concat()))
            }
            _ => Self::Flat(parameters.to_vec()),
        }
    }
}

impl Evaluation for AnyNetwork {
    #[inline(always)]
    fn output<C: Cells, const PLANES: usize>(
        &self,
        board: &Board<C, PLANES>,
        ranking: &Ranking<C>,
        features: &BoardFeatures,
    ) -> f32 {
        match self {
            Self::Counts(network) => count_output(network, features),
            Self::Tiles(network) => network.output(board, ranking, features),
            Self::Flat(parameters) => {
                flat_output(parameters, &Surroundings::new(board, ranking), features)
            }
        }
    }
}

/// The boards' vectors stop at AVX2, and the network's need not.
#[inline(never)]
fn count_output(network: &CountNetwork, features: &BoardFeatures) -> f32 {
    vectorized(
        #[inline(always)]
        || network.run(&features.inputs),
    )
}

#[cold]
fn flat_output(parameters: &[f32], board: &Surroundings, features: &BoardFeatures) -> f32 {
    let mut tiles = Vec::new();
    list_inputs(board, &mut tiles);
    let tiles = tiles.into_iter().map(|input| (INPUTS as u32 + u32::from(input), 1.0));
    let inputs: Vec<_> = (0..).zip(features.inputs).chain(tiles).collect();
    Network::new(parameters).predict(&inputs).0
}
