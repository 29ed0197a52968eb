//! The counts all rise and fall with the number of tiles, and gradient descent crawls on inputs so
//! alike. So the network learns on uncorrelated mixtures of them, which fold into its first layer.

use tilewright_engine::SplitMix;
use tilewright_engine::learning::{Features, Shape};

use super::boards::deal;
use crate::LearnedFeatures;
use crate::training::Teacher;

pub(super) const COUNTS: usize = LearnedFeatures::POSITION_INPUTS - LearnedFeatures::CELL_INPUTS;

/// Keeps a mixture that hardly ever varies from being blown up.
const RIDGE: f64 = 0.1;

/// The Cholesky factor of the inputs' second moments: inputs = factor × mixtures.
pub(super) struct Whitening {
    factor: Vec<[f64; COUNTS]>,
    /// What each input adds to each mixture.
    mixing: Vec<[f32; COUNTS]>,
}

impl Whitening {
    /// Suits the boards that this network's searches meet.
    pub(super) fn for_network(parameters: &[f32]) -> Self {
        let (teacher, mut random) = (Teacher::new(parameters), SplitMix::new(0));
        let sample = (0..100).flat_map(|_| teacher.lessons(&deal(&mut random), 2));
        Self::of(sample.map(|lesson| lesson.describe(&mut Vec::new()).0))
    }

    fn of(sample: impl Iterator<Item = [f32; COUNTS]>) -> Self {
        let (mut moments, mut count) = (vec![[0.0; COUNTS]; COUNTS], 0.0);
        for inputs in sample {
            for (row, &one) in moments.iter_mut().zip(&inputs) {
                row.iter_mut()
                    .zip(&inputs)
                    .for_each(|(sum, &other)| *sum += f64::from(one) * f64::from(other));
            }
            count += 1.0;
        }
        let mut factor = vec![[0.0; COUNTS]; COUNTS];
        for (row, column) in (0..COUNTS).flat_map(|row| (0..=row).map(move |column| (row, column)))
        {
            let rest = moments[row][column] / count - dot(&factor[row][..column], &factor[column]);
            // The constant comes first, and has no ridge, so that it takes up all of each mean.
            let ridge = if row == 0 { 0.0 } else { RIDGE };
            factor[row][column] =
                if row == column { (rest + ridge).sqrt() } else { rest / factor[column][column] };
        }
        let mixtures_of = |input: usize| {
            let mut mixtures = [0.0; COUNTS];
            for (row, weights) in factor.iter().enumerate() {
                mixtures[row] =
                    (f64::from(row == input) - dot(&weights[..row], &mixtures)) / weights[row];
            }
            mixtures.map(|mixture| mixture as f32)
        };
        Self { mixing: (0..COUNTS).map(mixtures_of).collect(), factor }
    }

    pub(super) fn whitened(&self, inputs: &[f32; COUNTS]) -> [f32; COUNTS] {
        tilewright_engine::simd::vectorized(
            #[inline(always)]
            || {
                let mut mixtures = [0.0; COUNTS];
                for (weights, input) in self.mixing.iter().zip(inputs) {
                    for (mixture, weight) in mixtures.iter_mut().zip(weights) {
                        *mixture += weight * input;
                    }
                }
                mixtures
            },
        )
    }

    /// The network that gives on whitened inputs what `plain` gives on plain ones.
    pub(super) fn whitened_network(&self, plain: &[f32]) -> Vec<f32> {
        with_first_layer_mixed(plain, |mixture, input| self.factor[input][mixture] as f32)
    }

    /// The reverse.
    pub(super) fn plain_network(&self, whitened: &[f32]) -> Vec<f32> {
        with_first_layer_mixed(whitened, |input, mixture| self.mixing[input][mixture])
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Each new row of the first layer is the sum of the old ones, by `weight(new, old)`.
fn with_first_layer_mixed(network: &[f32], weight: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    let (mut mixed, width) = (network.to_vec(), Shape::of(network).map_or(1, |shape| shape.width));
    for (new, sums) in mixed.chunks_mut(width).take(COUNTS).enumerate() {
        sums.fill(0.0);
        for (old, row) in network.chunks(width).take(COUNTS).enumerate() {
            let weight = weight(new, old);
            sums.iter_mut().zip(row).for_each(|(sum, number)| *sum += weight * number);
        }
    }
    mixed
}

#[cfg(test)]
mod tests {
    use crate::Position;
    use tilewright_engine::learning::Network;

    use super::*;

    #[test]
    fn a_network_gives_the_same_in_either_form() {
        let lessons = Teacher::new(&[]).lessons(&Position::default(), 2);
        let sample: Vec<_> =
            lessons.iter().map(|lesson| lesson.describe(&mut Vec::new()).0).collect();
        let whitening = Whitening::of(sample.iter().copied());
        let whitened = Network::random_parameters(COUNTS, 1);
        let plain = whitening.plain_network(&whitened);
        let output = |network: &[f32], inputs: &[f32]| {
            Network::new(network).predict(&(0..).zip(inputs.iter().copied()).collect::<Vec<_>>()).0
        };
        for inputs in &sample {
            for network in [&whitened, &whitening.whitened_network(&plain)] {
                let miss = output(network, &whitening.whitened(inputs)) - output(&plain, inputs);
                assert!(miss.abs() < 0.01, "{miss}");
            }
        }
    }
}
