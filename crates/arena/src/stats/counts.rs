//! A histogram of results, and the Elo difference that it shows.

use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;
use std::str::FromStr;

use crate::Error;

/// Half the width of a normal distribution's central 95%, in standard deviations.
pub(super) const Z_95: f64 = 1.959_963_984_540_054;

/// How many samples had each score, from the worst to the best.
///
/// A sample is all the games on one opening, since those are not independent. Pairs of games give
/// five counts, and single games three.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts(Vec<u64>);

impl Counts {
    /// Losses, draws and wins.
    pub fn games(counts: [u64; 3]) -> Self {
        Self(counts.into())
    }

    /// The pairs of games that scored 0, ½, 1, 1½ and 2 points.
    pub fn pairs(counts: [u64; 5]) -> Self {
        Self(counts.into())
    }

    /// The counts, from the worst score to the best.
    pub fn as_slice(&self) -> &[u64] {
        &self.0
    }

    /// How many games make a sample.
    pub fn games_per_sample(&self) -> usize {
        self.0.len() / 2
    }

    /// How many samples there are.
    pub fn samples(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The mean score, from 0 to 1, if there are samples.
    pub fn score(&self) -> Option<f64> {
        self.moments().map(|moments| moments.mean)
    }

    /// The difference in logistic Elo, if there are samples.
    ///
    /// A score of 0% or 100% has no finite Elo, so it is rated as if one game had been drawn.
    pub fn elo(&self) -> Option<Estimate> {
        let Moments { mean, deviation } = self.moments()?;
        let one_draw = 0.5 / (self.samples() as f64 * self.games_per_sample() as f64);
        let reach = Z_95 * deviation / (self.samples() as f64).sqrt();
        let margin = if mean - reach > 0.0 && mean + reach < 1.0 {
            (elo_of(mean + reach) - elo_of(mean - reach)) / 2.0
        } else {
            // One end of the interval is infinite, so the slope at the mean stands in.
            reach * 400.0 / (LN_10 * mean * (1.0 - mean))
        };
        let value = elo_of(mean.clamp(one_draw, 1.0 - one_draw));
        Some(Estimate { value, margin: (deviation > 0.0).then_some(margin) })
    }

    /// The difference in normalised Elo, unless all samples are alike.
    pub fn normalised_elo(&self) -> Option<Estimate> {
        let unit = self.normalised_unit();
        let margin = Z_95 / (self.samples() as f64).sqrt() / unit;
        Some(Estimate { value: self.lead()? / unit, margin: Some(margin) })
    }

    /// The likelihood of superiority, from 0 to 1, unless all samples are alike.
    pub fn superiority(&self) -> Option<f64> {
        let z = self.lead()? * (self.samples() as f64).sqrt();
        Some(f64::midpoint(1.0, libm::erf(z / SQRT_2)))
    }

    /// No samples yet, of this many games each.
    pub(crate) fn for_samples_of(games: usize) -> Self {
        Self(vec![0; 2 * games + 1])
    }

    pub(crate) fn add(&mut self, half_points: usize) {
        self.0[half_points] += 1;
    }

    /// The [lead](Moments::lead) that one point of normalised Elo stands for.
    pub(super) fn normalised_unit(&self) -> f64 {
        LN_10 / 800.0 * (self.games_per_sample() as f64).sqrt()
    }

    fn lead(&self) -> Option<f64> {
        self.moments().filter(|moments| moments.deviation > 0.0).map(Moments::lead)
    }

    fn moments(&self) -> Option<Moments> {
        let total = self.samples() as f64;
        let shares: Vec<f64> = self.0.iter().map(|&count| count as f64 / total).collect();
        (total > 0.0).then(|| Moments::of(&shares))
    }
}

impl FromStr for Counts {
    type Err = Error;

    /// Reads three or five numbers below 2³², joined by commas.
    fn from_str(text: &str) -> Result<Self, Error> {
        let words = text.split([',', ';', ' ']).filter(|word| !word.is_empty());
        let count = |word: &str| {
            word.parse::<u32>().map(u64::from).map_err(|_| {
                Error::Setting(format!("`{word}` is not a count from 0 to {}", u32::MAX))
            })
        };
        let counts = words.map(count).collect::<Result<Vec<_>, _>>()?;
        match counts.len() {
            3 | 5 => Ok(Self(counts)),
            found => Err(Error::Setting(format!(
                "`{text}` has {found} counts; give three (losses, draws, wins) or five (pairs)"
            ))),
        }
    }
}

/// A measured value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess. It is always finite.
    pub value: f64,
    /// Half the width of the 95% interval, unless all samples were alike.
    pub margin: Option<f64>,
}

impl Estimate {
    /// A value, with half the width of its 95% interval if that is known.
    pub fn new(value: f64, margin: Option<f64>) -> Self {
        Self { value, margin }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = f.precision().unwrap_or(2);
        match self.margin {
            Some(margin) => write!(f, "{:+.digits$} ± {margin:.digits$}", self.value),
            None => write!(f, "{:+.digits$} ± ?", self.value),
        }
    }
}

/// The mean and standard deviation of a distribution over [`scores`].
#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub mean: f64,
    pub deviation: f64,
}

impl Moments {
    pub fn of(shares: &[f64]) -> Self {
        let weighted = || scores(shares.len()).zip(shares);
        let mean: f64 = weighted().map(|(score, share)| score * share).sum();
        let variance: f64 = weighted().map(|(score, share)| (score - mean).powi(2) * share).sum();
        Self { mean, deviation: variance.sqrt() }
    }

    /// How far the mean is above an even score, in standard deviations.
    fn lead(self) -> f64 {
        (self.mean - 0.5) / self.deviation
    }
}

/// The score that each count stands for: even steps from 0 to 1.
pub(super) fn scores(bins: usize) -> impl Iterator<Item = f64> {
    (0..bins).map(move |bin| bin as f64 / (bins - 1) as f64)
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}
