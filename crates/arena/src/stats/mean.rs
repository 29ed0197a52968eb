//! The mean of a player's points or margins, and its error.

use super::Estimate;
use super::counts::Z_95;

/// Samples are held in these parts of a point. As whole numbers, they add up alike in any order.
const PARTS: f64 = 4_800.0;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mean {
    count: u64,
    sum: i128,
    sum_of_squares: i128,
}

impl Mean {
    /// Counts a sample, unless it is not finite.
    pub fn add(&mut self, points: f64) {
        if points.is_finite() {
            let parts = i128::from((points * PARTS).round() as i64);
            (self.count, self.sum) = (self.count + 1, self.sum + parts);
            self.sum_of_squares = self.sum_of_squares.saturating_add(parts * parts);
        }
    }

    pub fn estimate(&self) -> Option<Estimate> {
        let count = (self.count > 0).then_some(self.count as f64)?;
        let mean = self.sum as f64 / count;
        let variance = (self.sum_of_squares as f64 - count * mean * mean) / (count - 1.0);
        let margin =
            (self.count > 1 && variance > 0.5).then(|| Z_95 * (variance / count).sqrt() / PARTS);
        Some(Estimate { value: mean / PARTS, margin })
    }
}

#[test]
fn the_error_is_that_of_a_sample_mean() {
    let mut margins = Mean::default();
    for margin in [2.0, -1.5, f64::NEG_INFINITY, 7.0, 0.5] {
        margins.add(margin);
    }
    assert_eq!(margins.estimate().unwrap().to_string(), "+2.00 ± 3.56");
}
