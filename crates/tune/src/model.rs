//! Functions with parameters to fit.

use crate::examples::Input;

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

/// A [`LinearModel`] in which only the parameters that are marked move.
pub(crate) struct PartlyFrozen(pub Vec<bool>);

impl Model for PartlyFrozen {
    type Trace = ();

    #[inline(always)]
    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, ()) {
        LinearModel.predict(parameters, inputs)
    }

    #[inline(always)]
    fn learn(&self, parameters: &[f32], inputs: &[Input], (): &(), slope: f32, out: &mut [f32]) {
        LinearModel.learn(parameters, inputs, &(), slope, out);
    }

    fn step_sizes(&self, count: usize, sample: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        let sizes = LinearModel.step_sizes(count, sample).into_iter().zip(&self.0);
        sizes.map(|(size, &moves)| if moves { size } else { 0.0 }).collect()
    }
}
