//! The least logistic loss of a weighted sum, by Newton's method.
//!
//! Adam only comes near the least loss, which will do for playing. An error bar needs the very
//! point and the curvature there, and with that curvature the point is a few steps away.

use rayon::prelude::*;
use tilewright_engine::search::StopHandle;

use super::matrix::{Cholesky, Matrix, dot, times};
use super::samples::Samples;
use crate::error::Error;
use crate::games::Split;
use crate::objective::logistic_loss;

/// Half the width of a 95% interval, in standard errors.
pub(super) const MARGIN: f64 = 1.96;

/// The games are summed in so many parts whatever the threads, so that results repeat.
const PARTS: usize = 8;
const MOST_STEPS: usize = 100;

/// A step that promises less than this, in loss for each position, is not taken.
const CONVERGED: f64 = 1e-10;

/// A way in which the logits may move: some of their indices, and how far each goes.
pub(super) type Direction = Vec<(usize, f64)>;

/// The summed loss at some logits, and its derivatives.
pub(super) struct Moments {
    pub loss: f64,
    pub gradient: Vec<f64>,
    pub curvature: Matrix,
    /// The covariance of the gradient. It is summed by game, since a game's positions err together.
    pub noise: Matrix,
}

impl Moments {
    fn zeros(size: usize) -> Self {
        let square = vec![vec![0.0; size]; size];
        Self { loss: 0.0, gradient: vec![0.0; size], curvature: square.clone(), noise: square }
    }

    /// Of the matrices, it fills only the lower triangles.
    fn add_game(&mut self, samples: &Samples, rows: &[u32], logits: &[f64]) {
        let mut slopes = vec![0.0; logits.len()];
        for &row in rows {
            let (loss, slope) = miss(samples, row, logits);
            let (inputs, target) = samples.row(row);
            let chance = slope + f64::from(target);
            self.loss += loss;
            for (place, &(index, value)) in inputs.iter().enumerate() {
                slopes[index as usize] += slope * f64::from(value);
                let bend = (chance * (1.0 - chance)).max(1e-9) * f64::from(value);
                let sums = &mut self.curvature[index as usize];
                for &(other, value) in &inputs[..=place] {
                    sums[other as usize] += bend * f64::from(value);
                }
            }
        }
        add(&mut self.gradient, &slopes, 1.0);
        for (index, &slope) in slopes.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
            add(&mut self.noise[index], &slopes[..=index], slope);
        }
    }

    /// Those of the games that are learned from.
    pub fn at(samples: &Samples, logits: &[f64]) -> Self {
        let (games, size) = (samples.games_of(Split::Training), logits.len());
        let part = |games: &[&[u32]]| {
            let mut part = Self::zeros(size);
            for rows in games {
                part.add_game(samples, rows, logits);
            }
            part
        };
        let parts: Vec<_> = games.par_chunks(games.len().div_ceil(PARTS)).map(part).collect();
        let mut sum = Self::zeros(size);
        for part in parts {
            sum.loss += part.loss;
            add(&mut sum.gradient, &part.gradient, 1.0);
            for (whole, part) in
                [(&mut sum.curvature, part.curvature), (&mut sum.noise, part.noise)]
            {
                for (row, column) in (0..size).flat_map(|row| (0..size).map(move |it| (row, it))) {
                    whole[row][column] += part[row.max(column)][row.min(column)];
                }
            }
        }
        sum
    }

    /// The same, with these directions for axes.
    pub fn along(&self, directions: &[Direction]) -> Self {
        let project = |vector: &[f64]| -> Vec<f64> {
            let length = |way: &Direction| way.iter().map(|&(index, by)| by * vector[index]).sum();
            directions.iter().map(length).collect()
        };
        let square = |matrix: &Matrix| {
            let half: Matrix = matrix.iter().map(|row| project(row)).collect();
            let column = |index| half.iter().map(|row: &Vec<f64>| row[index]).collect::<Vec<_>>();
            (0..directions.len()).map(|index| project(&column(index))).collect()
        };
        let (curvature, noise) = (square(&self.curvature), square(&self.noise));
        Self { loss: self.loss, gradient: project(&self.gradient), curvature, noise }
    }
}

fn add(sums: &mut [f64], more: &[f64], factor: f64) {
    for (sum, more) in sums.iter_mut().zip(more) {
        *sum += factor * more;
    }
}

/// A row's loss, and the derivative of that by its logit.
pub(super) fn miss(samples: &Samples, row: u32, logits: &[f64]) -> (f64, f64) {
    let (inputs, target) = samples.row(row);
    let terms = inputs.iter().map(|&(index, value)| logits[index as usize] * f64::from(value));
    let mut slope = terms.sum::<f64>() as f32;
    (logistic_loss(&mut slope, target).into(), slope.into())
}

/// Logits that may leave a centre in some directions, at a price.
pub(super) struct Problem<'a> {
    pub samples: &'a Samples,
    pub centre: Vec<f64>,
    pub directions: Vec<Direction>,
    /// Going x in a direction costs half of x² times this.
    pub ridge: Vec<f64>,
    pub stop: &'a StopHandle,
}

/// The best logits of a [`Problem`].
pub(super) struct Solution {
    pub logits: Vec<f64>,
    /// How far they lie in each direction.
    pub distances: Vec<f64>,
    /// Along the directions.
    pub moments: Moments,
}

impl Problem<'_> {
    /// The solution at these distances, and its loss with their price.
    fn attempt(&self, distances: Vec<f64>) -> Result<(Solution, f64), Error> {
        if self.stop.is_stopped() {
            return Err(Error::Stopped);
        }
        let mut logits = self.centre.clone();
        for (direction, distance) in self.directions.iter().zip(&distances) {
            for &(index, by) in direction {
                logits[index] += by * distance;
            }
        }
        let moments = Moments::at(self.samples, &logits).along(&self.directions);
        let price: f64 = distances.iter().zip(&self.ridge).map(|(x, ridge)| ridge * x * x).sum();
        let cost = moments.loss + price / 2.0;
        Ok((Solution { logits, distances, moments }, cost))
    }

    /// Descends from these distances. Any that are left out are zero.
    pub fn solve(&self, mut distances: Vec<f64>) -> Result<Solution, Error> {
        distances.resize(self.directions.len(), 0.0);
        let (mut best, mut least) = self.attempt(distances)?;
        let mut length = 1.0_f64;
        for _ in 0..MOST_STEPS {
            let (step, promise) = best.step(&self.ridge, &best.factor(&self.ridge));
            if length * promise < CONVERGED * self.samples.positions() as f64 {
                break;
            }
            let mut distances = best.distances.clone();
            add(&mut distances, &step, length);
            let (next, cost) = self.attempt(distances)?;
            if cost < least {
                (best, least, length) = (next, cost, (4.0 * length).min(1.0));
            } else {
                length /= 4.0;
            }
        }
        Ok(best)
    }
}

impl Solution {
    fn factor(&self, ridge: &[f64]) -> Cholesky {
        Cholesky::new(&self.moments.curvature, ridge)
    }

    /// Newton's step under this ridge, and twice the fall that it promises.
    fn step(&self, ridge: &[f64], factor: &Cholesky) -> (Vec<f64>, f64) {
        let slopes = self.moments.gradient.iter().zip(ridge).zip(&self.distances);
        let downhill: Vec<_> = slopes.map(|((slope, ridge), x)| -slope - ridge * x).collect();
        let step = factor.solve(&downhill);
        let promise = dot(&step, &downhill);
        (step, promise)
    }

    /// The standard error of each distance, by Huber and White's sandwich estimate.
    pub fn errors(&self, ridge: &[f64]) -> Vec<f64> {
        let error = |row: &Vec<f64>| dot(row, &times(&self.moments.noise, row)).max(0.0).sqrt();
        self.factor(ridge).inverse().iter().map(error).collect()
    }

    /// How much more this ridge would lose on fresh games, up to a constant. That is Takeuchi's
    /// criterion: the loss that the ridge adds here, and the noise that is still fitted under it.
    pub fn risk(&self, ridge: &[f64]) -> f64 {
        let (Moments { gradient, curvature, noise, .. }, factor) =
            (&self.moments, self.factor(ridge));
        let (step, _) = self.step(ridge, &factor);
        let added = dot(gradient, &step) + dot(&step, &times(curvature, &step)) / 2.0;
        added + factor.inverse().iter().zip(noise).map(|(a, b)| dot(a, b)).sum::<f64>()
    }
}

impl Samples {
    /// The logit that a unit of the only term is worth, or zero unless it clearly foretells the results.
    pub(super) fn worth(&self, stop: &StopHandle) -> Result<f32, Error> {
        if self.check_size().is_err() {
            return Ok(0.0);
        }
        let directions = vec![vec![(0, 1.0)]];
        let problem =
            Problem { samples: self, centre: vec![0.0; 2], directions, ridge: vec![0.0], stop };
        let solution = problem.solve(Vec::new())?;
        // The scores of a poor evaluation would only teach it its own faults.
        let is_clear = solution.logits[0] > MARGIN * solution.errors(&problem.ridge)[0];
        Ok(if is_clear { solution.logits[0] as f32 } else { 0.0 })
    }
}
