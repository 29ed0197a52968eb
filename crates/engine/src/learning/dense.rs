//! An [`IntegerNetwork`] whose first inputs have a value in every position.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};
use tilewright_simd::dispatch;

use super::integer::{Fixed, Products};
use super::shape::Layer;
use super::{Features, IntegerNetwork};
use crate::{Game, PlayerError, Weights};

/// A product has this many more bits after the point than a unit has.
const EXTRA_BITS: u32 = 10;

/// An [`IntegerNetwork`] whose first `N` inputs are given as an array, which is faster if most of
/// them have a value in every position. `N` must be even. Clones share the numbers.
#[derive(Clone, Debug)]
pub struct DenseNetwork<const N: usize> {
    network: IntegerNetwork,
    /// Each input has its own, since counts in the hundreds need finer weights than a constant.
    scales: [f32; N],
    /// For each block and each pair of inputs, their weights side by side: for the even units, and
    /// for the odd.
    weights: Arc<[[Fixed; 2]]>,
}

impl<const N: usize> DenseNetwork<N> {
    /// The network of the table of `weights`, for values that stay within ±`largest`.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn new<G: Game, F: Features<G>>(
        weights: &Weights,
        largest: f32,
    ) -> Result<Self, PlayerError> {
        Ok(Self::from_parameters(&weights.layers::<G, F>()?.network, largest))
    }

    /// The same from the [parameters](super::Shape) of a network.
    ///
    /// # Panics
    ///
    /// If they are of no shape.
    pub fn from_parameters(parameters: &[f32], largest: f32) -> Self {
        const { assert!(N.is_multiple_of(2), "the inputs are taken in pairs") };
        let network = IntegerNetwork::of(parameters);
        let (shape, one) = (network.shape(), network.first_scale * (1 << EXTRA_BITS) as f32);
        let row = |input: usize, block: usize| -> Layer {
            let rows = shape.layers(parameters).inputs;
            rows.get(input * shape.blocks() + block).copied().unwrap_or_default()
        };
        // Any more bits for the values would be missing from the weights.
        let finest = (32_768.0 / largest).min((1 << EXTRA_BITS) as f32);
        let scales: [f32; N] = std::array::from_fn(|input| {
            let weights = (0..shape.blocks()).flat_map(|block| row(input, block));
            weights.map(|weight| weight.abs() * one / f32::from(i16::MAX)).fold(finest, f32::max)
        });
        let side_by_side = |block: usize, pair: usize| {
            let rows = [pair, pair + 1].map(|input| row(input, block).map(|w| w / scales[input]));
            let lanes = |odd: usize| std::array::from_fn(|lane| rows[lane % 2][lane / 2 * 2 + odd]);
            [0, 1].map(|odd| Fixed::new(&lanes(odd), one))
        };
        let of_block = |block| (0..N).step_by(2).map(move |pair| side_by_side(block, pair));
        Self { network, scales, weights: (0..shape.blocks()).flat_map(of_block).collect() }
    }

    /// The network beneath it, for its [`cell_units`](IntegerNetwork::cell_units).
    #[inline(always)]
    pub fn integers(&self) -> &IntegerNetwork {
        &self.network
    }

    /// The output for the `values` of the first inputs, the indices of further inputs that are 1,
    /// and the inputs of one [cell](super::Part::add_cell) after another.
    pub fn logit(&self, values: &[f32; N], ones: &[u16], cells: &[u16]) -> f32 {
        dispatch!(simd => {
            self.logit_on(simd, values, ones, self.network.pools(simd, cells).units())
        })
    }

    /// The same inside a vector kernel, with the cells' sums and maxima.
    #[inline(always)]
    pub fn logit_on<S: Simd>(
        &self,
        simd: S,
        values: &[f32; N],
        ones: &[u16],
        pools: [i16x32<S>; 2],
    ) -> f32 {
        let (values, mut second) = (self.rounded(values), self.network.second_layer(simd));
        let (blocks, zero) = (self.network.shape().blocks(), i16x32::splat(simd, 0));
        if blocks == 1 {
            self.add_blocks(&mut second, 0, [zero], &values, ones);
        }
        // Two blocks at a time share the look-up of each input.
        for pair in 0..blocks / 2 {
            let start = if 2 * pair + 2 == blocks { pools } else { [zero; 2] };
            self.add_blocks(&mut second, 2 * pair, start, &values, ones);
        }
        self.network.output(second)
    }

    /// Adds the inputs to the `start` of some blocks of the first layer, and those to the second.
    #[inline(always)]
    fn add_blocks<S: Simd, const BLOCKS: usize>(
        &self,
        second: &mut [i32x16<S>; 2],
        first_block: usize,
        start: [i16x32<S>; BLOCKS],
        values: &[u16; N],
        ones: &[u16],
    ) {
        let simd = second[0].simd;
        let of_ones = self.network.sums_of_ones::<S, BLOCKS>(simd, first_block, ones);
        for index in 0..BLOCKS {
            let block = first_block + index;
            let of_values = products(simd, values, &self.weights[block * N / 2..][..N / 2]);
            let units = start[index].saturating_add(of_ones[index]).saturating_add(of_values);
            self.network.add_block(second, block, units);
        }
    }

    #[inline(always)]
    fn rounded(&self, values: &[f32; N]) -> [u16; N] {
        let mut rounded = [0; N];
        for input in 0..N {
            // Adding 1.5 × 2²³ leaves the nearest integer in the float's low bits.
            let value = (values[input] * self.scales[input]).clamp(-32_767.0, 32_767.0);
            rounded[input] = (value + 12_582_912.0).to_bits() as u16;
        }
        rounded
    }
}

/// What the inputs add to one block.
#[inline(always)]
fn products<S: Simd, const N: usize>(
    simd: S,
    values: &[u16; N],
    weights: &[[Fixed; 2]],
) -> i16x32<S> {
    let mut sums = [i32x16::splat(simd, 1 << (EXTRA_BITS - 1)); 2];
    // From memory a broadcast is a mere load; from a register it would be a shuffle.
    for (&[low, high], weights) in std::hint::black_box(values).as_chunks().0.iter().zip(weights) {
        let pair: i16x32<S> = i32x16::splat(simd, i32::from(low) | i32::from(high) << 16).bitcast();
        sums[0] += pair.pairwise_dot_product(weights[0].load(simd));
        sums[1] += pair.pairwise_dot_product(weights[1].load(simd));
    }
    Products(sums).narrowed(EXTRA_BITS)
}
