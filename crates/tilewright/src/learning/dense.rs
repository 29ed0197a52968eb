//! The first layer of an [`IntegerNetwork`], for inputs that every position has.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::integer::{Fixed, Products};
use super::shape::Layer;
use super::{IntegerNetwork, Shape};

/// A product has this many more bits after the point than a unit has.
const EXTRA_BITS: u32 = 10;

/// The weights of `N` inputs, in pairs. Each input has a scale of its own, since counts in the
/// hundreds need finer weights than a constant does.
#[derive(Clone, Debug)]
pub(crate) struct DenseInputs<const N: usize> {
    scales: [f32; N],
    /// For each block and each pair of inputs, their weights side by side: for the even units, and
    /// for the odd.
    weights: Arc<[[Fixed; 2]]>,
}

impl<const N: usize> DenseInputs<N> {
    /// The first `N` inputs of `network`, which was made from these `parameters`. Their values
    /// should be below `largest`.
    pub(crate) fn new(network: &IntegerNetwork, parameters: &[f32], largest: f32) -> Self {
        const { assert!(N.is_multiple_of(2)) };
        let (shape, one) = (network.shape(), network.first_scale * (1 << EXTRA_BITS) as f32);
        let row = |input: usize, block: usize| -> Layer {
            let rows = Shape::layers(shape, parameters).inputs;
            rows.get(input * shape.blocks() + block).copied().unwrap_or_default()
        };
        let scales: [f32; N] = std::array::from_fn(|input| {
            let weights = (0..shape.blocks()).flat_map(|block| row(input, block));
            weights
                .map(|weight| weight.abs() * one / f32::from(i16::MAX))
                .fold(32_768.0 / largest, f32::max)
        });
        let side_by_side = |block: usize, pair: usize| {
            let rows = [pair, pair + 1].map(|input| row(input, block).map(|w| w / scales[input]));
            let lanes = |odd: usize| std::array::from_fn(|lane| rows[lane % 2][lane / 2 * 2 + odd]);
            [0, 1].map(|odd| Fixed::new(&lanes(odd), one))
        };
        let of_block = |block| (0..N).step_by(2).map(move |pair| side_by_side(block, pair));
        Self { scales, weights: (0..shape.blocks()).flat_map(of_block).collect() }
    }

    /// The output of `network`, for these values and for further inputs that are 1.
    #[cfg(feature = "tetress")]
    #[inline(always)]
    pub(crate) fn logit_on<S: Simd>(
        &self,
        simd: S,
        network: &IntegerNetwork,
        values: &[f32; N],
        ones: &[u16],
    ) -> f32 {
        let (rounded, mut second) = (self.rounded(values), network.second_layer(simd));
        // A width is one block or an even number, and two at a time share the look-up of each input.
        let mut sums = [i16x32::splat(simd, 0); 2];
        for (block, weights) in self.weights.chunks_exact(N / 2).enumerate() {
            if network.shape().is_narrow() {
                [sums[0]] = network.sums_of_ones(simd, 0, ones);
            } else if block % 2 == 0 {
                sums = network.sums_of_ones(simd, block, ones);
            } else {
                sums[0] = sums[1];
            }
            network.add_block(
                &mut second,
                block,
                sums[0].saturating_add(products(simd, &rounded, weights)),
            );
        }
        network.output(second)
    }

    /// The sums of the first layer, with the cells' `pools` in its last two blocks.
    #[cfg(feature = "samegame")]
    #[inline(always)]
    pub(crate) fn first_layer<S: Simd>(
        &self,
        simd: S,
        values: &[f32; N],
        pools: [i16x32<S>; 2],
    ) -> [i16x32<S>; super::shape::MAX_BLOCKS] {
        let (rounded, mut first) = (self.rounded(values), [i16x32::splat(simd, 0); _]);
        if let Some(last_two) = first[..self.weights.len() / (N / 2)].last_chunk_mut() {
            *last_two = pools;
        }
        for (units, weights) in first.iter_mut().zip(self.weights.chunks_exact(N / 2)) {
            *units = units.saturating_add(products(simd, &rounded, weights));
        }
        first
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
