//! The policy's loss: how far its shares are from those that the search gave the moves.

use tilewright_engine::SplitMix;
use tilewright_engine::learning::{Policy, Row};
use tilewright_engine::simd::vectorized;

use super::loss::{Loss, softmax_loss};
use super::records::{Record, Records};
use crate::model::{LinearModel, Model};

/// An input's weight in the linear ranking, and then in each hidden unit.
type Lanes = [f32; 1 + Policy::HIDDEN_UNITS];
const LANES: usize = size_of::<Lanes>() / size_of::<f32>();

/// The linear ranking is also used alone, so it has a loss of its own, of this weight.
const LINEAR_WEIGHT: f32 = 0.1;

const SMALLEST_BATCH: usize = 128;

fn inputs(row: Row<'_>) -> impl Iterator<Item = (u32, f32)> {
    let valued = row.valued.iter().map(|&[index, value]| (index, f32::from_bits(value)));
    row.ones.iter().map(|&index| (index.into(), 1.0)).chain(valued)
}

/// Its parameters are the linear ranking.
pub(super) struct LinearLoss;

impl Loss for LinearLoss {
    fn smallest_batch(&self) -> usize {
        2 * SMALLEST_BATCH
    }

    fn step_sizes(&self, count: usize, sample: &Records) -> Vec<f32> {
        let rows = sample.iter().flat_map(Record::rows);
        LinearModel.step_sizes(count, &mut rows.flat_map(|(_, row)| inputs(row)))
    }

    fn decay(&self) -> f32 {
        0.0
    }

    fn sum(
        &self,
        ranking: &[f32],
        pool: &Records,
        starts: &[u32],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (mut logits, mut shares, mut loss) = (Vec::new(), Vec::new(), 0.0);
        for record in pool.fetch(starts) {
            logits.clear();
            shares.clear();
            for ([share, stands_for], row) in record.rows() {
                let rank: f32 =
                    inputs(row).map(|(index, value)| ranking[index as usize] * value).sum();
                logits.push(rank + stands_for.ln());
                shares.push(share);
            }
            loss += f64::from(softmax_loss(&mut logits, &shares));
            let Some(gradient) = gradient.as_deref_mut() else { continue };
            for ((_, row), slope) in record.rows().zip(&logits) {
                inputs(row).for_each(|(index, value)| gradient[index as usize] += slope * value);
            }
        }
        loss
    }
}

/// Its parameters are [`Lanes`]: those of the output, and then those of each input.
pub(super) struct HiddenLoss;

impl HiddenLoss {
    /// Begins a hidden layer for this many inputs, or gives one the inputs that it lacks.
    pub fn grow(hidden: &mut Vec<f32>, inputs: usize, seed: u64) {
        let (mut random, is_new) = (SplitMix::new(seed), hidden.is_empty());
        if is_new {
            hidden.extend([0.3, -0.3].into_iter().cycle().take(Policy::HIDDEN_UNITS));
        }
        hidden.resize_with((inputs + 1) * Policy::HIDDEN_UNITS, || {
            if is_new { random.below(2001) as f32 / 1e5 - 0.01 } else { 0.0 }
        });
    }

    /// The parameters for a ranking and its hidden layer.
    pub fn joined(ranking: &[f32], hidden: &[f32]) -> Vec<f32> {
        let rows = [1.0].iter().chain(ranking).zip(hidden.chunks(Policy::HIDDEN_UNITS));
        rows.flat_map(|(linear, units)| std::iter::once(linear).chain(units)).copied().collect()
    }

    /// The reverse.
    pub fn split(parameters: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let rows: &[Lanes] = parameters.as_chunks().0;
        let ranking = rows[1..].iter().map(|row| row[0]).collect();
        (ranking, rows.iter().flat_map(|row| &row[1..]).copied().collect())
    }
}

#[inline(always)]
fn add_to(sums: &mut Lanes, lanes: Lanes, factor: f32) {
    for lane in 0..LANES {
        sums[lane] += lanes[lane] * factor;
    }
}

/// A move's linear rank, and its hidden units.
#[inline(always)]
fn units_of(weights: &[Lanes], row: Row) -> Lanes {
    let mut sums = [0.0; LANES];
    for &index in row.ones {
        add_to(&mut sums, weights[usize::from(index)], 1.0);
    }
    for &[index, value] in row.valued {
        add_to(&mut sums, weights[index as usize], f32::from_bits(value));
    }
    for (lane, sum) in sums.iter_mut().enumerate() {
        *sum = sum.max(if lane == 0 { f32::MIN } else { 0.0 });
    }
    sums
}

#[inline(always)]
fn learn(gradient: &mut [Lanes], row: Row, at_units: Lanes) {
    for &index in row.ones {
        add_to(&mut gradient[usize::from(index)], at_units, 1.0);
    }
    for &[index, value] in row.valued {
        add_to(&mut gradient[index as usize], at_units, f32::from_bits(value));
    }
}

impl Loss for HiddenLoss {
    fn smallest_batch(&self) -> usize {
        SMALLEST_BATCH
    }

    fn step_sizes(&self, count: usize, _: &Records) -> Vec<f32> {
        // The output's first weight stays 1.
        (0..count).map(|index| if index == 0 { 0.0 } else { 0.003 }).collect()
    }

    fn decay(&self) -> f32 {
        0.1
    }

    fn sum(
        &self,
        parameters: &[f32],
        pool: &Records,
        starts: &[u32],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (output, weights): (&Lanes, _) =
            (&parameters.as_chunks().0[0], &parameters.as_chunks().0[1..]);
        let (mut units, mut shares, mut logits, mut linear) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut loss = 0.0;
        for record in pool.fetch(starts) {
            units.clear();
            [&mut shares, &mut logits, &mut linear].into_iter().for_each(Vec::clear);
            for ([share, stands_for], row) in record.rows() {
                let active = vectorized(
                    #[inline(always)]
                    || units_of(weights, row),
                );
                let logit: f32 =
                    active.iter().zip(output).map(|(unit, weight)| unit * weight).sum();
                logits.push(logit + stands_for.ln());
                linear.push(active[0] + stands_for.ln());
                shares.push(share);
                units.push(active);
            }
            loss += f64::from(softmax_loss(&mut logits, &shares));
            let Some(gradient) = gradient.as_deref_mut() else { continue };
            softmax_loss(&mut linear, &shares);
            let (at_output, at_weights) = gradient.as_chunks_mut().0.split_at_mut(1);
            for (place, (_, row)) in record.rows().enumerate() {
                let (active, slope) = (units[place], logits[place]);
                add_to(&mut at_output[0], active, slope);
                let mut at_units: Lanes = std::array::from_fn(|lane| {
                    if active[lane] > 0.0 { slope * output[lane] } else { 0.0 }
                });
                at_units[0] = slope + LINEAR_WEIGHT * linear[place];
                vectorized(
                    #[inline(always)]
                    || learn(at_weights, row, at_units),
                );
            }
        }
        loss
    }
}
