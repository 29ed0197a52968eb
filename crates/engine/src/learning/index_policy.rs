//! The policy that needs no inputs of its own: a row of weights for each move index, over the first
//! units of the network's first layer. Unit 0 is taken to be 1, which gives each move a bias.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};
use tilewright_simd::dispatch;

use super::integer::{FirstLayer, Fixed};
use super::shape::UNITS;
use super::{IntegerNetwork, SCORE_PER_LOGIT};
use crate::search::Score;

/// A policy over move indices as it is played, in 16-bit integers. Clones share the numbers.
#[derive(Clone, Debug)]
pub(super) struct IndexPolicy {
    rows: Arc<[Fixed]>,
    blocks: usize,
    /// What stands for 1 in the first layer.
    one: i16,
    score_per_sum: f32,
}

impl IndexPolicy {
    pub(super) fn new(weights: &[f32], indices: usize, network: &IntegerNetwork) -> Self {
        let units = weights.len() / indices;
        // No sum can overflow, whatever the first layer holds.
        let reach = |row: &[f32]| {
            let sizes = row.iter().map(|weight| weight.abs());
            sizes.clone().sum::<f32>().max(2.0 * sizes.fold(0.0, f32::max))
        };
        let scale = 64_000.0 / weights.chunks(units).map(reach).fold(1e-3, f32::max);
        Self {
            rows: weights.as_chunks().0.iter().map(|block| Fixed::new(block, scale)).collect(),
            blocks: units / UNITS,
            one: network.first_scale.round() as i16,
            score_per_sum: SCORE_PER_LOGIT / (scale * network.first_scale),
        }
    }

    /// Scores the moves with these indices, in the position whose first layer is `units`.
    pub(super) fn score(&self, units: &FirstLayer, indices: &[u16], scores: &mut [Score]) {
        dispatch!(simd => match self.blocks {
            1 => self.score_on::<_, 1>(simd, units, indices, scores),
            2 => self.score_on::<_, 2>(simd, units, indices, scores),
            _ => self.score_on::<_, 4>(simd, units, indices, scores),
        });
    }

    #[inline(always)]
    fn score_on<S: Simd, const N: usize>(
        &self,
        simd: S,
        units: &FirstLayer,
        indices: &[u16],
        scores: &mut [Score],
    ) {
        let mut active = [i16x32::splat(simd, 0); N];
        for block in 0..N {
            active[block] = units[block].load(simd);
        }
        active[0][0] = self.one;
        let rows = self.rows.as_chunks::<N>().0;
        for (&index, score) in indices.iter().zip(scores) {
            let (row, mut sums) = (&rows[usize::from(index)], i32x16::splat(simd, 0));
            for block in 0..N {
                sums += active[block].pairwise_dot_product(row[block].load(simd));
            }
            *score = Score::from_value((sums.reduce_sum() as f32 * self.score_per_sum) as i32);
        }
    }
}
