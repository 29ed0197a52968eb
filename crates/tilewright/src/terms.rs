//! Evaluations that are a weighted sum of named terms.

use std::sync::Arc;

use crate::search::{Evaluator, Score};
use crate::{TwoPlayer, Weights};

/// Named measurements of a position, for the side to move. Weigh them with [`Linear`]; the crate
/// `tilewright-tune` fits the weights.
pub trait Terms<G>: Clone + Send + Sync + 'static {
    /// Each term's name in weights files.
    fn names(&self) -> Vec<String>;

    /// Calls `add` with the index and value of each term of an unfinished position. Terms that
    /// are zero may be left out, so there may be very many.
    fn measure(&self, position: &G, add: impl FnMut(usize, f32));

    /// Every term of a position, by name.
    fn read_out(&self, position: &G) -> Vec<(String, f32)> {
        let mut terms: Vec<_> = self.names().into_iter().map(|name| (name, 0.0)).collect();
        self.measure(position, |index, value| terms[index].1 += value);
        terms
    }
}

/// Evaluates a position as the weighted sum of its terms.
#[derive(Clone, Debug)]
pub struct Linear<T> {
    terms: T,
    weights: Arc<[f32]>,
}

impl<T> Linear<T> {
    /// Weighs each term by the weight of its name, or by zero if `weights` has none.
    pub fn new<G>(terms: T, weights: &Weights) -> Self
    where
        T: Terms<G>,
    {
        Self { weights: weights.values_of(&terms.names()).into(), terms }
    }
}

impl<G: TwoPlayer, T: Terms<G>> Evaluator<G> for Linear<T> {
    fn evaluate(&mut self, position: &G) -> Score {
        let mut sum = 0.0;
        self.terms.measure(position, |index, value| sum += self.weights[index] * value);
        Score::from_value(sum as i32)
    }
}
