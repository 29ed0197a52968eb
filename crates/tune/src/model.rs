//! Functions with parameters to fit.

use tilewright::SplitMix;
use tilewright::learning::{Layer, Network, WIDTH, add_scaled, dot, rectified};

use crate::Input;

/// A differentiable function from sparse inputs to one number, a logit.
pub trait Model: Sync {
    /// What [`predict`](Self::predict) leaves for [`learn`](Self::learn).
    type Trace;

    /// The output for these inputs.
    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, Self::Trace);

    /// Adds `slope` times the output's gradient to `gradient`.
    fn learn(
        &self,
        parameters: &[f32],
        inputs: &[Input],
        trace: &Self::Trace,
        slope: f32,
        gradient: &mut [f32],
    );

    /// How far each of `count` parameters may move in a step, given a sample of the inputs.
    fn step_sizes(&self, count: usize, sample: &mut dyn Iterator<Item = Input>) -> Vec<f32>;

    /// The share by which a parameter shrinks, for each unit of its step size.
    fn decay(&self) -> f32 {
        0.0
    }
}

/// A weighted sum, with a parameter for each input.
#[derive(Clone, Copy, Debug)]
pub struct LinearModel;

impl Model for LinearModel {
    type Trace = ();

    #[inline(always)]
    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, ()) {
        (inputs.iter().map(|&(index, value)| parameters[index as usize] * value).sum(), ())
    }

    #[inline(always)]
    fn learn(&self, _: &[f32], inputs: &[Input], (): &(), slope: f32, gradient: &mut [f32]) {
        for &(index, value) in inputs {
            gradient[index as usize] += slope * value;
        }
    }

    /// Terms come in any units, so each weight steps in inverse proportion to its term's size.
    fn step_sizes(&self, count: usize, sample: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        let mut squares = vec![(0.0, 0.0); count];
        for (index, value) in sample.filter(|&(_, value)| value != 0.0) {
            let (sum, seen) = &mut squares[index as usize];
            (*sum, *seen) = (*sum + f64::from(value).powi(2), *seen + 1.0);
        }
        let size = |(sum, seen): (f64, f64)| if seen > 0.0 { (sum / seen).sqrt() } else { 1.0 };
        squares.into_iter().map(|squares| (0.02 / size(squares)) as f32).collect()
    }
}

/// A [`Network`].
#[derive(Clone, Copy, Debug)]
pub struct NetworkModel;

impl NetworkModel {
    /// Random parameters to start from, for a network with this many inputs.
    pub fn random_parameters(inputs: usize, seed: u64) -> Vec<f32> {
        let mut random = SplitMix::new(seed);
        let parameter = |index| {
            let size = if index < inputs * WIDTH { 0.05 } else { 0.3 };
            size * (random.below(2001) as f32 / 1000.0 - 1.0)
        };
        (0..Network::parameter_count(inputs)).map(parameter).collect()
    }
}

impl Model for NetworkModel {
    /// Each layer's sums.
    type Trace = [Layer; 2];

    #[inline(always)]
    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, [Layer; 2]) {
        let network = Network::new(parameters);
        let mut first = [0.0; WIDTH];
        for &(index, value) in inputs {
            network.feed(&mut first, index as usize, value);
        }
        let second = network.second_layer(&first);
        (network.logit(&second), [first, second])
    }

    #[inline(always)]
    fn learn(
        &self,
        parameters: &[f32],
        inputs: &[Input],
        [first, second]: &[Layer; 2],
        slope: f32,
        gradient: &mut [f32],
    ) {
        let network = Network::new(parameters);
        let (input_rows, rest) = gradient.as_chunks_mut().0.split_at_mut(network.inputs.len());
        let (hidden_rows, last_rows) = rest.split_at_mut(WIDTH);

        let mut at_second = [0.0; WIDTH];
        for unit in 0..WIDTH {
            at_second[unit] = if second[unit] > 0.0 { slope * network.output[unit] } else { 0.0 };
        }
        add_scaled(&mut last_rows[0], &at_second, 1.0);
        add_scaled(&mut last_rows[1], &rectified(second), slope);

        let (mut at_first, active) = ([0.0; WIDTH], rectified(first));
        for unit in 0..WIDTH {
            add_scaled(&mut hidden_rows[unit], &at_second, active[unit]);
            at_first[unit] = dot(&network.hidden[unit], &at_second) * f32::from(first[unit] > 0.0);
        }
        for &(index, value) in inputs {
            add_scaled(&mut input_rows[index as usize], &at_first, value);
        }
    }

    fn step_sizes(&self, count: usize, _: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        vec![0.004; count]
    }

    fn decay(&self) -> f32 {
        0.05
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_networks_gradient_is_its_numerical_derivative() {
        let inputs = [(0, 1.0), (2, -2.5), (2, 0.5)];
        let mut parameters = NetworkModel::random_parameters(3, 1);
        parameters[..3 * WIDTH].iter_mut().for_each(|parameter| *parameter *= 20.0);
        let (before, trace) = NetworkModel.predict(&parameters, &inputs);
        let mut gradient = vec![0.0; parameters.len()];
        NetworkModel.learn(&parameters, &inputs, &trace, 1.0, &mut gradient);

        for (index, expected) in gradient.into_iter().enumerate() {
            let mut nudged = parameters.clone();
            nudged[index] += 1e-3;
            let measured = (NetworkModel.predict(&nudged, &inputs).0 - before) / 1e-3;
            assert!((measured - expected).abs() < 0.01, "{index}: {measured} and {expected}");
        }
    }
}
