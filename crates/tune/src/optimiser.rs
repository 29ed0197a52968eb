//! Gradient descent by Adam (Kingma and Ba), with decoupled weight decay.

use rayon::prelude::*;
use tilewright_simd::vectorized;

use crate::Examples;
use crate::problem::{Place, Problem};

pub(crate) struct Optimiser<'a> {
    problem: &'a dyn Problem,
    parameters: &'a mut [f32],
    step_sizes: Vec<f32>,
    means: Vec<f32>,
    variances: Vec<f32>,
    /// One for each thread.
    gradients: Vec<Vec<f32>>,
    steps: i32,
}

impl<'a> Optimiser<'a> {
    pub(crate) fn new(problem: &'a dyn Problem, parameters: &'a mut [f32]) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self {
            problem,
            parameters,
            step_sizes: Vec::new(),
            means: zeros.clone(),
            variances: zeros.clone(),
            gradients: vec![zeros; rayon::current_num_threads()],
            steps: 0,
        }
    }

    pub(crate) fn parameters(&self) -> &[f32] {
        self.parameters
    }

    /// The summed loss of all these examples.
    pub(crate) fn loss(&self, pool: &[Examples]) -> f64 {
        let loss = |slice: usize| {
            let places: Vec<_> = (0..pool[slice].len()).map(|i| (slice as u32, i as u32)).collect();
            self.problem.loss(self.parameters, pool, &places, None)
        };
        (0..pool.len()).into_par_iter().map(loss).collect::<Vec<_>>().iter().sum()
    }

    /// Takes one step down the gradient of `batch`, at this share of the full rate, and returns
    /// the batch's summed loss.
    pub(crate) fn step(&mut self, pool: &[Examples], batch: &[Place], rate: f32) -> f64 {
        let problem = self.problem;
        if self.steps == 0 {
            let mut sample = pool.iter().flat_map(Examples::inputs).copied();
            self.step_sizes = problem.step_sizes(self.parameters.len(), &mut sample);
        }
        let parts = batch.par_chunks(batch.len().div_ceil(self.gradients.len()));
        let losses: Vec<_> = (parts.zip(&mut self.gradients))
            .map(|(part, gradient)| problem.loss(self.parameters, pool, part, Some(gradient)))
            .collect();
        vectorized(
            #[inline(always)]
            || self.descend(batch.len(), rate),
        );
        losses.iter().sum()
    }

    #[inline(always)]
    fn descend(&mut self, batch_size: usize, rate: f32) {
        const MEMORY: [f32; 2] = [0.9, 0.995];
        let Some((total, parts)) = self.gradients.split_first_mut() else { return };
        for part in parts {
            total.iter_mut().zip(part).for_each(|(sum, slope)| *sum += std::mem::take(slope));
        }
        self.steps = self.steps.saturating_add(1);
        let unbiased =
            (1.0 - MEMORY[1].powi(self.steps)).sqrt() / (1.0 - MEMORY[0].powi(self.steps));
        let (decay, per_example) = (self.problem.decay(), 1.0 / batch_size as f32);
        let moments = self.means.iter_mut().zip(&mut self.variances);
        let parameters = self.parameters.iter_mut().zip(&self.step_sizes);
        for (((parameter, size), (mean, variance)), sum) in parameters.zip(moments).zip(total) {
            let slope = std::mem::take(sum) * per_example;
            *mean = flushed(MEMORY[0] * *mean + (1.0 - MEMORY[0]) * slope);
            *variance = flushed(MEMORY[1] * *variance + (1.0 - MEMORY[1]) * slope * slope);
            let step = unbiased * *mean / (variance.sqrt() + 1e-6) + decay * *parameter;
            *parameter = flushed(*parameter - rate * size * step);
        }
    }
}

/// Numbers of inputs that are never seen decay for ever, and subnormal floats are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}
