//! A small network: sparse inputs, two rectified layers, one output.
//!
//! Each sum is taken in a fixed order and without fused multiplication, so every vector path gives
//! the same bits.

use fearless_simd::{Select, Simd, SimdBase, dispatch, f32x16};
use tilewright_simd::VectorPath;

use crate::SplitMix;

/// The number of units in each hidden layer.
const WIDTH: usize = 32;

/// One number for each unit of a layer.
type Layer = [f32; WIDTH];

/// A [`Layer`] in vector registers.
#[derive(Clone, Copy)]
pub(crate) struct Sums<S: Simd>([f32x16<S>; 2]);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    fn load(simd: S, layer: &Layer) -> Self {
        Self([f32x16::from_slice(simd, &layer[..16]), f32x16::from_slice(simd, &layer[16..])])
    }

    #[inline(always)]
    fn to_layer(self) -> Layer {
        let mut layer = [0.0; WIDTH];
        self.0[0].store_slice(&mut layer[..16]);
        self.0[1].store_slice(&mut layer[16..]);
        layer
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0[0].simd
    }

    /// `self + other × factor`.
    #[inline(always)]
    fn plus(self, other: Self, factor: f32) -> Self {
        Self([self.0[0] + other.0[0] * factor, self.0[1] + other.0[1] * factor])
    }

    /// `layer += self × factor`.
    #[inline(always)]
    fn add_to(self, layer: &mut Layer, factor: f32) {
        *layer = Self::load(self.simd(), layer).plus(self, factor).to_layer();
    }

    /// These sums where `gate` is positive, and zero elsewhere.
    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        let [zero, _] = Self::zero(self.simd()).0;
        let [low, high] = gate.0;
        Self([
            low.simd_gt(zero).select(self.0[0], zero),
            high.simd_gt(zero).select(self.0[1], zero),
        ])
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        let simd = self.simd();
        let (low, high) = simd.split_f32x16(self.0[0] * other.0[0] + self.0[1] * other.0[1]);
        let (low, high) = simd.split_f32x8(low + high);
        let [a, b, c, d] = (low + high).to_array();
        (a + c) + (b + d)
    }
}

/// A view of parameters as a network. A constant input serves as the first layer's bias.
#[derive(Clone, Copy, Debug)]
pub struct Network<'a> {
    /// What each input adds to the first layer.
    inputs: &'a [Layer],
    /// What each unit of the first layer adds to the second.
    hidden: &'a [Layer; WIDTH],
    bias: &'a Layer,
    /// What each unit of the second layer adds to the output.
    output: &'a Layer,
}

/// Each layer's sums, kept from a prediction for its gradient.
#[derive(Clone, Debug)]
pub struct Trace([Layer; 2]);

impl<'a> Network<'a> {
    /// How many parameters a network with this many inputs has.
    pub const fn parameter_count(inputs: usize) -> usize {
        (inputs + WIDTH + 2) * WIDTH
    }

    /// Random parameters to start training from.
    pub fn random_parameters(inputs: usize, seed: u64) -> Vec<f32> {
        let mut random = SplitMix::new(seed);
        let parameter = |index| {
            let size = if index < inputs * WIDTH { 0.05 } else { 0.3 };
            size * (random.below(2001) as f32 / 1000.0 - 1.0)
        };
        (0..Self::parameter_count(inputs)).map(parameter).collect()
    }

    /// The network that has these parameters.
    ///
    /// # Panics
    ///
    /// If there are too few for a network with no input.
    #[inline(always)]
    pub fn new(parameters: &'a [f32]) -> Self {
        let (rows, [bias, output]) = parameters.as_chunks().0.split_last_chunk().expect("two rows");
        let (inputs, hidden) = rows.split_last_chunk().expect("a hidden layer");
        Self { inputs, hidden, bias, output }
    }

    /// The output, a logit, for inputs given by index and value.
    pub fn predict(&self, inputs: &[(u32, f32)]) -> (f32, Trace) {
        dispatch!(VectorPath::active().level_or_baseline(), simd => {
            let mut first = Sums::zero(simd);
            for &(input, value) in inputs {
                self.feed(&mut first, input as usize, value);
            }
            let second = self.second_layer(first);
            (self.read_out(second), Trace([first.to_layer(), second.to_layer()]))
        })
    }

    /// Adds `slope` times the gradient of that prediction to `gradient`, which is laid out like
    /// the parameters.
    #[doc(hidden)]
    pub fn learn(&self, inputs: &[(u32, f32)], trace: &Trace, slope: f32, gradient: &mut [f32]) {
        let (input_rows, rest) = gradient.as_chunks_mut().0.split_at_mut(self.inputs.len());
        let (hidden_rows, last_rows) = rest.split_at_mut(WIDTH);
        dispatch!(VectorPath::active().level_or_baseline(), simd => {
            let (first, second) = (Sums::load(simd, &trace.0[0]), Sums::load(simd, &trace.0[1]));
            let at_second = Sums::zero(simd).plus(Sums::load(simd, self.output), slope).gated(second);
            at_second.add_to(&mut last_rows[0], 1.0);
            second.gated(second).add_to(&mut last_rows[1], slope);

            let (mut at_first, active) = ([0.0; WIDTH], first.gated(first).to_layer());
            for unit in 0..WIDTH {
                at_second.add_to(&mut hidden_rows[unit], active[unit]);
                at_first[unit] = Sums::load(simd, &self.hidden[unit]).dot(at_second);
            }
            let at_first = Sums::load(simd, &at_first).gated(first);
            for &(input, value) in inputs {
                at_first.add_to(&mut input_rows[input as usize], value);
            }
        });
    }

    /// Adds an input to the first layer's sums.
    #[inline(always)]
    pub(crate) fn feed<S: Simd>(&self, first: &mut Sums<S>, input: usize, value: f32) {
        *first = first.plus(Sums::load(first.simd(), &self.inputs[input]), value);
    }

    /// The output, from the first layer's sums.
    #[inline(always)]
    pub(crate) fn logit<S: Simd>(&self, first: Sums<S>) -> f32 {
        self.read_out(self.second_layer(first))
    }

    #[inline(always)]
    fn second_layer<S: Simd>(&self, first: Sums<S>) -> Sums<S> {
        let simd = first.simd();
        // From memory a broadcast is a mere load; from a register it would be a shuffle.
        let active = std::hint::black_box(first.gated(first).to_layer());
        // Two chains of additions, so that one runs while the other waits.
        let (mut even, mut odd) = (Sums::load(simd, self.bias), Sums::zero(simd));
        for pair in 0..WIDTH / 2 {
            even = even.plus(Sums::load(simd, &self.hidden[2 * pair]), active[2 * pair]);
            odd = odd.plus(Sums::load(simd, &self.hidden[2 * pair + 1]), active[2 * pair + 1]);
        }
        even.plus(odd, 1.0)
    }

    #[inline(always)]
    fn read_out<S: Simd>(&self, second: Sums<S>) -> f32 {
        second.gated(second).dot(Sums::load(second.simd(), self.output))
    }
}

/// Parameters that begin on a cache line, so that no vector load straddles two.
#[derive(Debug)]
pub(crate) struct Aligned {
    padded: Vec<f32>,
    range: std::ops::Range<usize>,
}

impl Aligned {
    pub(crate) fn new(numbers: &[f32]) -> Self {
        let mut padded = vec![0.0; numbers.len() + 16];
        let start = padded.as_ptr().align_offset(64).min(16);
        let range = start..start + numbers.len();
        padded[range.clone()].copy_from_slice(numbers);
        Self { padded, range }
    }

    #[inline(always)]
    pub(crate) fn numbers(&self) -> &[f32] {
        &self.padded[self.range.clone()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_the_numerical_derivative() {
        let inputs = [(0, 1.0), (2, -2.5), (2, 0.5)];
        let mut parameters = Network::random_parameters(3, 1);
        parameters[..3 * WIDTH].iter_mut().for_each(|parameter| *parameter *= 20.0);
        let (before, trace) = Network::new(&parameters).predict(&inputs);
        let mut gradient = vec![0.0; parameters.len()];
        Network::new(&parameters).learn(&inputs, &trace, 1.0, &mut gradient);

        for (index, expected) in gradient.into_iter().enumerate() {
            let mut nudged = parameters.clone();
            nudged[index] += 1e-3;
            let measured = (Network::new(&nudged).predict(&inputs).0 - before) / 1e-3;
            assert!((measured - expected).abs() < 0.01, "{index}: {measured} and {expected}");
        }
    }
}
