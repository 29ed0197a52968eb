//! The ranking of moves as it is played, in 16-bit integers.

use std::sync::Arc;

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use tilewright_simd::dispatch;

use super::table::HIDDEN_UNITS;
use super::{Features, SCORE_PER_LOGIT};
use crate::search::Score;
use crate::{Game, PlayerError, Weights};

const LANES: usize = HIDDEN_UNITS + 1;

const SUM_BITS: u32 = 9;
const OUTPUT_BITS: u32 = 3;

/// What some inputs add to a move's linear rank and to each hidden unit. Moves that share inputs
/// can share the work of adding them up.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct PolicySums([i16; LANES]);

impl PolicySums {
    /// The sums of both.
    #[inline(always)]
    #[must_use]
    pub fn plus(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].saturating_add(other.0[lane]);
        }
        self
    }

    /// The sums for an input whose value is not 1.
    #[inline]
    #[must_use]
    #[expect(clippy::float_cmp, reason = "only an exact 1 needs no multiplication")]
    pub fn times(self, value: f32) -> Self {
        if value == 1.0 {
            return self;
        }
        Self(self.0.map(|sum| (f32::from(sum) * value).round() as i16))
    }
}

/// A table's ranking of moves: linear, plus any hidden layer. Clones share the numbers.
///
/// ```
/// let policy = tilewright::learning::Policy::linear(&[0.5, -1.0, 2.0]);
/// // A score is 400 times the logit.
/// assert_eq!(policy.score(policy.sum([0, 2])).value(), 1_000);
/// ```
#[derive(Clone, Debug)]
pub struct Policy {
    inputs: Arc<[PolicySums]>,
    output: PolicySums,
}

impl Policy {
    /// The number of units in a hidden layer.
    pub const HIDDEN_UNITS: usize = HIDDEN_UNITS;

    /// The policy of the table of `weights`.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn new<G: Game, F: Features<G>>(weights: &Weights) -> Result<Self, PlayerError> {
        let layers = weights.layers::<G, F>()?;
        Ok(Self::of(&layers.ranking, &layers.hidden_policy))
    }

    /// The policy of a linear ranking alone.
    pub fn linear(ranking: &[f32]) -> Self {
        Self::of(ranking, &[])
    }

    pub(super) fn of(ranking: &[f32], hidden: &[f32]) -> Self {
        let mut rows = hidden.as_chunks::<HIDDEN_UNITS>().0.iter();
        let mut next = |linear: f32, scale: f32| {
            let hidden = rows.next().unwrap_or(&[0.0; _]);
            let weight = |lane: usize| if lane == 0 { linear } else { hidden[lane - 1] };
            PolicySums(std::array::from_fn(|lane| (weight(lane) * scale).round() as i16))
        };
        let output = next(1.0, SCORE_PER_LOGIT * f32::from(1_u8 << OUTPUT_BITS));
        let inputs = ranking.iter().map(|&linear| next(linear, f32::from(1_u16 << SUM_BITS)));
        Self { inputs: inputs.collect(), output }
    }

    /// What an input adds when its value is 1; nothing, if the table lacks it.
    #[inline(always)]
    pub fn input(&self, index: usize) -> PolicySums {
        self.inputs.get(index).copied().unwrap_or_default()
    }

    /// What several such inputs add.
    #[inline(always)]
    pub fn sum<const N: usize>(&self, inputs: [usize; N]) -> PolicySums {
        let mut sums = PolicySums::default();
        for input in inputs {
            if let Some(&weights) = self.inputs.get(input) {
                sums = sums.plus(weights);
            }
        }
        sums
    }

    /// The score of a move whose inputs come to `sums`.
    pub fn score(&self, sums: PolicySums) -> Score {
        dispatch!(simd => self.score_on(simd, sums))
    }

    pub(super) fn score_all(&self, sums: &[PolicySums], scores: &mut [Score]) {
        dispatch!(simd => for (score, &sums) in scores.iter_mut().zip(sums) {
            *score = self.score_on(simd, sums);
        });
    }

    /// A move's [`score`](Self::score) inside a vector kernel.
    #[inline(always)]
    pub fn score_on<S: Simd>(&self, simd: S, sums: PolicySums) -> Score {
        // The linear rank is not rectified.
        const FLOORS: [i16; LANES] = [i16::MIN, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let units = i16x16::from_slice(simd, &sums.0).max(i16x16::from_slice(simd, &FLOORS));
        let products = units.pairwise_dot_product(i16x16::from_slice(simd, &self.output.0));
        Score::from_value(products.reduce_sum() >> (SUM_BITS + OUTPUT_BITS))
    }
}
