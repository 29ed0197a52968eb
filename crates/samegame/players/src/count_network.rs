//! A network of width 32, which sees only the counts. It is run in floats with the standard
//! library alone, so that it can go into the bot of one file.

use tilewright_samegame::{Board, Cells};

use super::features::{BoardFeatures, INPUTS, Ranking};
use super::puzzle::Evaluation;

const WIDTH: usize = 32;

/// One number for each unit of a layer, on cache lines of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Layer([f32; WIDTH]);

/// What each input adds to the first layer, what each of its units adds to the second, the
/// second's bias, and what its units add to the output.
#[derive(Clone, Debug)]
pub(crate) struct CountNetwork(Box<[Layer; INPUTS + WIDTH + 2]>);

impl CountNetwork {
    /// Missing parameters are zero. With none, a board is worth just its prize.
    pub(crate) fn new(parameters: &[f32]) -> Self {
        let mut layers = Box::new([Layer([0.0; WIDTH]); INPUTS + WIDTH + 2]);
        for (layer, numbers) in layers.iter_mut().zip(parameters.as_chunks().0) {
            layer.0 = *numbers;
        }
        Self(layers)
    }

    #[inline(always)]
    pub(crate) fn run(&self, inputs: &[f32; INPUTS]) -> f32 {
        let (Layer(bias), Layer(output)) = (self.0[INPUTS + WIDTH], &self.0[INPUTS + WIDTH + 1]);
        let first = rectified([0.0; WIDTH], &self.0[..INPUTS], inputs);
        // From memory a broadcast is a mere load; from a register it would be a shuffle.
        let second = rectified(bias, &self.0[INPUTS..][..WIDTH], std::hint::black_box(&first));
        let mut sums = [0.0; 8];
        for unit in 0..WIDTH {
            sums[unit % 8] += second[unit] * output[unit];
        }
        ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
    }
}

impl Evaluation for CountNetwork {
    #[inline(never)]
    fn output<C: Cells, const PLANES: usize>(
        &self,
        _: &Board<C, PLANES>,
        _: &Ranking<C>,
        features: &BoardFeatures,
    ) -> f32 {
        C::vectorized(
            #[inline(always)]
            || self.run(&features.inputs),
        )
    }
}

/// A layer's units, from an even number of inputs.
#[inline(always)]
fn rectified(bias: [f32; WIDTH], weights: &[Layer], inputs: &[f32]) -> [f32; WIDTH] {
    // Two chains of additions, so that one runs while the other waits.
    let (mut even, mut odd) = (bias, [0.0; WIDTH]);
    for (rows, values) in weights.as_chunks::<2>().0.iter().zip(inputs.as_chunks::<2>().0) {
        for unit in 0..WIDTH {
            even[unit] += rows[0].0[unit] * values[0];
            odd[unit] += rows[1].0[unit] * values[1];
        }
    }
    for (sum, rest) in even.iter_mut().zip(odd) {
        *sum = if *sum + rest > 0.0 { *sum + rest } else { 0.0 };
    }
    even
}

const _: () = assert!(INPUTS.is_multiple_of(2));
