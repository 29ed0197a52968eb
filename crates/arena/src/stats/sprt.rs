//! The generalised sequential probability ratio test.
//!
//! Each hypothesis is stood for by the likeliest distribution of results that agrees with it, and
//! the test compares the two likelihoods.

use std::fmt;
use std::str::FromStr;

use super::counts::{Counts, Moments, scores};
use crate::Error;

/// The chance of each kind of wrong verdict.
const ERROR_RATE: f64 = 0.05;

/// Stands in for a count of zero, so that the fit can put weight on a result not yet seen.
const UNSEEN: f64 = 0.001;

const ELO_LIMIT: f64 = 1000.0;

/// The scale that a test's bounds are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// The lead in score over its standard deviation. A test's length then depends on its bounds
    /// alone, whatever the rate of draws.
    #[default]
    Normalised,
    /// Ordinary Elo, a function of the mean score.
    Logistic,
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_lowercase().as_str() {
            "normalised" | "normalized" => Ok(Self::Normalised),
            "logistic" => Ok(Self::Logistic),
            _ => Err(Error::Setting(format!("`{text}` is not `normalised` or `logistic`"))),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normalised => "normalised",
            Self::Logistic => "logistic",
        })
    }
}

/// The hypothesis that a finished test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The difference is the lower bound rather than the upper: the test fails.
    H0,
    /// The difference is the upper bound rather than the lower: the test passes.
    H1,
}

/// A test between two Elo differences, with a 5% chance of each kind of error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    bounds: [f64; 2],
    model: Model,
}

impl Sprt {
    /// A test of `elo0` against `elo1`, in normalised Elo.
    ///
    /// # Errors
    ///
    /// The bounds must rise, and lie within ±1000.
    pub fn new(elo0: f64, elo1: f64) -> Result<Self, Error> {
        if -ELO_LIMIT <= elo0 && elo0 < elo1 && elo1 <= ELO_LIMIT {
            return Ok(Self { bounds: [elo0, elo1], model: Model::default() });
        }
        Err(Error::Setting(format!(
            "the SPRT bounds {elo0},{elo1} must rise, and lie within ±{ELO_LIMIT}"
        )))
    }

    /// The same bounds on another scale.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// The lower and the upper hypothesis.
    pub fn bounds(&self) -> [f64; 2] {
        self.bounds
    }

    /// The scale of the bounds.
    pub fn model(&self) -> Model {
        self.model
    }

    /// How far from zero the log-likelihood ratio must get for a verdict.
    pub fn threshold(&self) -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The log-likelihood ratio of the upper hypothesis to the lower.
    pub fn llr(&self, counts: &Counts) -> f64 {
        if counts.samples() == 0 {
            return 0.0;
        }
        let seen: Vec<f64> = counts.as_slice().iter().map(|&n| UNSEEN.max(n as f64)).collect();
        let total: f64 = seen.iter().sum();
        let observed: Vec<f64> = seen.iter().map(|count| count / total).collect();
        let [lower, upper] = self.bounds.map(|elo| match self.model {
            Model::Normalised => fit_lead(&observed, elo * counts.normalised_unit()),
            Model::Logistic => fit_mean(&observed, 1.0 / (1.0 + 10f64.powf(-elo / 400.0))),
        });
        (0..seen.len()).map(|bin| seen[bin] * (upper[bin] / lower[bin]).ln()).sum()
    }

    /// The hypothesis to accept, or `None` if more games are needed.
    pub fn verdict(&self, counts: &Counts) -> Option<Verdict> {
        let llr = self.llr(counts);
        (llr.abs() >= self.threshold()).then_some(if llr > 0.0 { Verdict::H1 } else { Verdict::H0 })
    }
}

impl FromStr for Sprt {
    type Err = Error;

    /// Reads two bounds, like `0,5`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let bound = |word: &str| word.trim().replace('−', "-").parse().ok();
        let (elo0, elo1) = text
            .split_once(',')
            .and_then(|(lower, upper)| bound(lower).zip(bound(upper)))
            .ok_or_else(|| Error::Setting(format!("`{text}` is not two Elo bounds, like 0,5")))?;
        Self::new(elo0, elo1)
    }
}

/// The likeliest distribution with this mean.
fn fit_mean(observed: &[f64], mean: f64) -> Vec<f64> {
    let excess: Vec<f64> = scores(observed.len()).map(|score| score - mean).collect();
    fit_zero_mean(observed, &excess)
}

/// The likeliest distribution whose mean is `lead` standard deviations above ½.
///
/// That constraint isn't linear, so it is replaced by its tangent at the last fit until the fit
/// stops moving.
fn fit_lead(observed: &[f64], lead: f64) -> Vec<f64> {
    let bins = observed.len();
    let mut fit = vec![1.0 / bins as f64; bins];
    for _ in 0..200 {
        let Moments { mean, deviation } = Moments::of(&fit);
        let spread = |score: f64| f64::midpoint(deviation, (score - mean).powi(2) / deviation);
        let excess: Vec<f64> = scores(bins).map(|s| s - 0.5 - lead * spread(s)).collect();
        if !excess.iter().any(|&e| e > 0.0) || !excess.iter().any(|&e| e < 0.0) {
            // No distribution meets this tangent: the lead is large, so start nearer to it.
            for share in &mut fit {
                *share /= 2.0;
            }
            fit[if lead > 0.0 { bins - 1 } else { 0 }] += 0.5;
            continue;
        }
        let last = std::mem::replace(&mut fit, fit_zero_mean(observed, &excess));
        if last.iter().zip(&fit).all(|(old, new)| (old - new).abs() < 1e-12) {
            break;
        }
    }
    fit
}

/// The likeliest distribution under which `values`, of both signs, have a mean of zero.
///
/// It is `observed / (1 + λ·value)` for one Lagrange multiplier λ. The mean falls as λ rises, so
/// bisection finds it, between the two values at which a share would become infinite.
fn fit_zero_mean(observed: &[f64], values: &[f64]) -> Vec<f64> {
    let shares =
        |lambda: f64| observed.iter().zip(values).map(move |(o, v)| o / (1.0 + lambda * v));
    let mut low = -1.0 / values.iter().copied().fold(f64::MIN, f64::max);
    let mut high = -1.0 / values.iter().copied().fold(f64::MAX, f64::min);
    for _ in 0..80 {
        let middle = low.midpoint(high);
        if shares(middle).zip(values).map(|(share, value)| share * value).sum::<f64>() > 0.0 {
            low = middle;
        } else {
            high = middle;
        }
    }
    shares(low.midpoint(high)).collect()
}
