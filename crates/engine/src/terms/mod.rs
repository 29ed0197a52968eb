//! Evaluations that are a weighted sum of named terms.

mod and;
mod corrected;
mod evaluator_term;
mod formulas;

use std::sync::Arc;

use ahash::HashSet;
pub use and::And;
pub use corrected::Corrected;
pub use evaluator_term::EvaluatorTerm;
pub use formulas::Formulas;

use crate::search::{Evaluator, Score};
use crate::{PlayerError, TwoPlayer, Weights};

/// Named measurements of a position, for the side to move. The crate `tilewright-tune` fits a
/// weight to each.
///
/// Ours and one more, as an evaluation:
///
/// ```
/// use tilewright::search::Searcher;
/// use tilewright::tetress::{MobilityTerms, Position};
/// use tilewright::{Formulas, Terms};
///
/// let mine = Formulas::new(["space"], |position: &Position| [position.reach().mover.count() as f32]);
/// let terms = MobilityTerms.and(mine);
/// let mut weights = terms.start();
/// weights.terms.push(("space".to_owned(), 2.0));
/// let searcher = Searcher::new(terms.evaluator(&weights));
/// ```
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

    /// These terms and `more`, whose names must be new. Put first the terms that have a fast
    /// [`evaluator`](Self::evaluator), since it then orders the moves.
    fn and<T: Terms<G>>(self, more: T) -> And<Self, T> {
        And::new(self, more)
    }

    /// The weights to play with and to tune from, until there are better ones. By default, none.
    fn start(&self) -> Weights {
        Weights::default()
    }

    /// The weighted sum of these terms. It is [`Linear`], unless you have a faster way to the same.
    fn evaluator(&self, weights: &Weights) -> impl Evaluator<G> + use<Self, G> + 'static
    where
        G: TwoPlayer,
    {
        Linear::new(self.clone(), weights)
    }
}

impl Weights {
    /// Checks that a player with the terms called `names` would use all of these weights.
    ///
    /// # Errors
    ///
    /// Two names are the same, or the weights have a table, or another term that is not zero.
    pub fn check_terms(&self, names: &[String]) -> Result<(), PlayerError> {
        if self.table.is_some() {
            return Err(PlayerError::UnwantedTable);
        }
        let mut seen = HashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(name.to_lowercase())) {
            return Err(PlayerError::RepeatedTerm(name.clone()));
        }
        let known: HashSet<_> = names.iter().collect();
        match self.terms.iter().find(|(name, weight)| *weight != 0.0 && !known.contains(name)) {
            Some((name, _)) => Err(PlayerError::UnknownTerm(name.clone())),
            None => Ok(()),
        }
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
