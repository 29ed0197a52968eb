//! Two sets of terms as one.

use super::{Corrected, Terms};
use crate::search::Evaluator;
use crate::{TwoPlayer, Weights};

/// Two sets of terms, from [`Terms::and`]. Each is played by its own evaluator.
#[derive(Clone, Debug)]
pub struct And<A, B> {
    first: A,
    second: B,
    /// The index of the second set's first term.
    offset: usize,
}

impl<A, B> And<A, B> {
    pub(super) fn new<G>(first: A, second: B) -> Self
    where
        A: Terms<G>,
    {
        Self { offset: first.names().len(), first, second }
    }
}

impl<G, A: Terms<G>, B: Terms<G>> Terms<G> for And<A, B> {
    fn names(&self) -> Vec<String> {
        [self.first.names(), self.second.names()].concat()
    }

    fn measure(&self, position: &G, mut add: impl FnMut(usize, f32)) {
        self.first.measure(position, &mut add);
        self.second.measure(position, |index, value| add(self.offset + index, value));
    }

    fn start(&self) -> Weights {
        let mut weights = self.first.start();
        weights.terms.extend(self.second.start().terms);
        weights
    }

    fn evaluator(&self, weights: &Weights) -> impl Evaluator<G> + use<G, A, B> + 'static
    where
        G: TwoPlayer,
    {
        Corrected::new(self.first.evaluator(weights), self.second.evaluator(weights))
    }
}
