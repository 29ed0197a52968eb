//! Gradient descent by Adam (Kingma and Ba), with decoupled weight decay.
//!
//! The threads share a batch's examples, and then its parameters. A group of parameters that no
//! example touched is left alone, so a large sparse model costs little more than a small one.

use std::ops::Range;

use rayon::prelude::*;
use tilewright_engine::simd::vectorized;

const GROUP: usize = 16;

/// Fewer groups are not worth waking another thread for.
const GROUPS_PER_THREAD: usize = 2048;

/// How slowly the running means of the gradient and of its square forget.
const MEMORY: [f32; 2] = [0.9, 0.995];

/// Gives the summed loss of a part of the batch, and adds its gradient to the last argument.
type Loss<'a> = &'a (dyn Fn(&[f32], Range<usize>, &mut [f32]) -> f64 + Sync);

/// Numbers in whole groups that begin on cache lines, so that no vector straddles two.
struct Aligned {
    padded: Vec<f32>,
    used: Range<usize>,
}

impl Aligned {
    fn zeros(count: usize) -> Self {
        let padded = vec![0.0; count + 2 * GROUP];
        let start = padded.as_ptr().align_offset(64).min(GROUP);
        Self { padded, used: start..start + count }
    }

    fn numbers(&mut self) -> &mut [f32] {
        &mut self.padded[self.used.clone()]
    }

    fn groups(&mut self) -> &mut [[f32; GROUP]] {
        let count = self.used.len().div_ceil(GROUP);
        &mut self.padded[self.used.start..].as_chunks_mut().0[..count]
    }
}

/// How a fit descends. Its rate falls to nothing as its work is done, which averages out the noise
/// of the batches.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Schedule {
    step_sizes: Vec<f32>,
    work: usize,
    warm_up: usize,
    decay: f32,
    is_cautious: bool,
}

impl Schedule {
    /// `step_sizes` says how far each parameter may move in a step. `work` is that of all the
    /// epochs, in the unit of [`Pass::advance`](crate::Pass::advance), such as examples or games.
    pub fn new(step_sizes: Vec<f32>, work: usize) -> Self {
        Self { step_sizes, work, ..Self::default() }
    }

    /// Has the rate rise during this much of the work, while Adam learns the gradients' sizes.
    pub fn warm_up(self, warm_up: usize) -> Self {
        Self { warm_up, ..self }
    }

    /// Shrinks each parameter by this share, for each unit of its step size.
    pub fn decay(self, decay: f32) -> Self {
        Self { decay, ..self }
    }

    /// Keeps only the share of the fit's change that gives the least held-out loss. Parameters that
    /// have learned from far more games would otherwise forget them.
    pub fn cautious(self) -> Self {
        Self { is_cautious: true, ..self }
    }
}

/// Adam, over the threads of the current rayon pool.
pub(crate) struct Optimiser {
    parameters: Aligned,
    schedule: Schedule,
    work_done: usize,
    /// The share of the step sizes that the next step takes.
    rate: f32,
    moments: Vec<[[f32; GROUP]; 2]>,
    /// One for each thread.
    gradients: Vec<Aligned>,
    steps: i32,
}

/// One thread's part of an update.
struct Share<'a> {
    parameters: &'a mut [[f32; GROUP]],
    step_sizes: &'a [[f32; GROUP]],
    moments: &'a mut [[[f32; GROUP]; 2]],
    gradients: Vec<&'a mut [[f32; GROUP]]>,
}

/// The factors of one update.
#[derive(Clone, Copy)]
struct Update {
    per_example: f32,
    unbiased: f32,
    rate: f32,
    decay: f32,
}

impl Optimiser {
    pub fn new(start: &[f32]) -> Self {
        let mut parameters = Aligned::zeros(start.len());
        parameters.numbers().copy_from_slice(start);
        Self {
            parameters,
            schedule: Schedule::default(),
            work_done: 0,
            rate: 1.0,
            moments: vec![[[0.0; GROUP]; 2]; start.len().div_ceil(GROUP)],
            gradients: (0..rayon::current_num_threads())
                .map(|_| Aligned::zeros(start.len()))
                .collect(),
            steps: 0,
        }
    }

    pub fn follow(&mut self, schedule: Schedule) {
        self.schedule = schedule;
        self.schedule.step_sizes.resize(self.moments.len() * GROUP, 0.0);
    }

    pub fn advance(&mut self, work: usize) {
        let left = 1.0 - self.work_done as f32 / self.schedule.work as f32;
        self.work_done += work;
        let warmth = self.work_done as f32 / self.schedule.warm_up as f32;
        self.rate = left.min(warmth).max(0.0);
    }

    pub fn is_cautious(&self) -> bool {
        self.schedule.is_cautious
    }

    /// Sets the parameters to this share of the way from `start` to `end`.
    pub fn move_between(&mut self, start: &[f32], end: &[f32], share: f32) {
        for ((number, start), end) in self.parameters.numbers().iter_mut().zip(start).zip(end) {
            *number = end - (1.0 - share) * (end - start);
        }
    }

    pub fn parameters(&self) -> &[f32] {
        &self.parameters.padded[self.parameters.used.clone()]
    }

    /// Takes one step down the gradient of a batch, and returns the batch's summed loss.
    pub fn step(&mut self, batch_size: usize, loss: Loss) -> f64 {
        let (parameters, threads) = (&*self.parameters.numbers(), self.gradients.len());
        let part = |(thread, gradient): (usize, &mut Aligned)| {
            let examples = batch_size * thread / threads..batch_size * (thread + 1) / threads;
            loss(parameters, examples, gradient.numbers())
        };
        let losses: Vec<f64> = self.gradients.par_iter_mut().enumerate().map(part).collect();

        self.steps = self.steps.saturating_add(1);
        let unbiased =
            (1.0 - MEMORY[1].powi(self.steps)).sqrt() / (1.0 - MEMORY[0].powi(self.steps));
        let (rate, decay) = (self.rate, self.schedule.decay);
        let update = Update { per_example: 1.0 / batch_size as f32, unbiased, rate, decay };
        self.shares().into_par_iter().for_each(|share| {
            vectorized(
                #[inline(always)]
                || share.descend(update),
            );
        });
        losses.iter().sum()
    }

    fn shares(&mut self) -> Vec<Share<'_>> {
        let size = self.moments.len().div_ceil(self.gradients.len()).max(GROUPS_PER_THREAD);
        let mut gradients: Vec<_> =
            self.gradients.iter_mut().map(|all| all.groups().chunks_mut(size)).collect();
        let parameters = self.parameters.groups().chunks_mut(size);
        let step_sizes = self.schedule.step_sizes.as_chunks().0.chunks(size);
        let share = |((parameters, step_sizes), moments)| {
            let gradients = gradients.iter_mut().filter_map(Iterator::next).collect();
            Share { parameters, step_sizes, moments, gradients }
        };
        parameters.zip(step_sizes).zip(self.moments.chunks_mut(size)).map(share).collect()
    }
}

impl Share<'_> {
    #[inline(always)]
    fn descend(mut self, Update { per_example, unbiased, rate, decay }: Update) {
        for (group, parameters) in self.parameters.iter_mut().enumerate() {
            let mut sums = [0.0; GROUP];
            for gradient in &self.gradients {
                for (sum, slope) in sums.iter_mut().zip(gradient[group]) {
                    *sum += slope;
                }
            }
            if sums.iter().fold(0, |any, sum| any | sum.to_bits()) == 0 {
                continue;
            }
            for gradient in &mut self.gradients {
                gradient[group] = [0.0; GROUP];
            }
            let ([mut means, mut variances], sizes) = (self.moments[group], self.step_sizes[group]);
            let mut moved = *parameters;
            for lane in 0..GROUP {
                let slope = sums[lane] * per_example;
                means[lane] = flushed(MEMORY[0] * means[lane] + (1.0 - MEMORY[0]) * slope);
                variances[lane] =
                    flushed(MEMORY[1] * variances[lane] + (1.0 - MEMORY[1]) * slope * slope);
                let step =
                    unbiased * means[lane] / (variances[lane].sqrt() + 1e-6) + decay * moved[lane];
                moved[lane] = flushed(moved[lane] - rate * sizes[lane] * step);
            }
            (*parameters, self.moments[group]) = (moved, [means, variances]);
        }
    }
}

/// Numbers of inputs that are never seen decay for ever, and subnormal floats are very slow.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}
