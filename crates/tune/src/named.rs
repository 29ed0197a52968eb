//! Tuning the weights of named terms.

use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{Contest, Duel, Notation, PlayerResult, Terms, TwoPlayer, Weights};

use crate::error::Error;
use crate::examples::Examples;
use crate::fit::{Curve, Fit, OnEpoch};
use crate::model::PartlyFrozen;
use crate::objective::Results;
use crate::subject::{Build, Subject};

/// A weighted sum of named terms, dense or sparse.
///
/// ```
/// use tilewright::tetress::{MobilityTerms, Position};
/// use tilewright::{Formulas, Terms};
/// use tilewright_tune::{Named, Subject};
///
/// let mine = Formulas::new(["empty"], |position: &Position| [position.empty_cells().count() as f32]);
/// let subject = Named::new(MobilityTerms.and(mine));
/// assert_eq!(subject.term_names().last().unwrap(), "empty");
/// ```
pub struct Named<C: Contest, T> {
    terms: T,
    start: Option<Weights>,
    build: Build<C::View>,
    is_selective: bool,
    has_tree_for_tables: bool,
}

impl<G: TwoPlayer + Notation, T: Terms<G>> Named<Duel<G>, T> {
    /// These terms, played by a selective alpha-beta over their [evaluator](Terms::evaluator).
    pub fn new(terms: T) -> Self {
        Self::alpha_beta(terms)
    }
}

impl<C: Contest, T: Terms<C::View>> Named<C, T> {
    /// The same as [`new`](Named::new), for a game of two that is not a [`Duel`], such as Blokus Duo.
    pub fn alpha_beta(terms: T) -> Self
    where
        C::View: TwoPlayer,
    {
        Self::played_by(terms.clone(), move |weights, search| {
            weights.check_terms(&terms.names())?;
            let search = search.selectivity(weights.selectivity.clone());
            Ok(Box::new(search.build(terms.evaluator(weights))?))
        })
    }

    /// These terms, played by another kind of search. `build` should refuse weights that have a
    /// table, unless it plays them.
    pub fn played_by(
        terms: T,
        build: impl Fn(&Weights, SearcherBuilder) -> PlayerResult<C::View> + Send + Sync + 'static,
    ) -> Self {
        Self {
            terms,
            start: None,
            build: Box::new(build),
            is_selective: true,
            has_tree_for_tables: false,
        }
    }

    /// Has a fit start from these weights, and not from the terms' [own](Terms::start).
    #[must_use]
    pub fn starting_from(self, start: Weights) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Says that the player has no use for the weights' [`selectivity`](Weights::selectivity).
    #[must_use]
    pub fn unselective(self) -> Self {
        Self { is_selective: false, ..self }
    }

    /// Says that it plays weights that have a table with their [tree parameters](Weights::tree).
    #[must_use]
    pub fn with_tree_for_tables(self) -> Self {
        Self { has_tree_for_tables: true, ..self }
    }
}

impl<C: Contest, T: Terms<C::View>> Subject<C> for Named<C, T> {
    fn kind(&self) -> &'static str {
        "terms"
    }

    fn fits_terms(&self) -> bool {
        true
    }

    fn term_names(&self) -> Vec<String> {
        self.terms.names()
    }

    fn read_out(&self, position: &C::View) -> Vec<(String, f32)> {
        self.terms.read_out(position)
    }

    fn start(&self) -> Weights {
        self.start.clone().unwrap_or_else(|| self.terms.start())
    }

    fn is_selective(&self) -> bool {
        self.is_selective
    }

    fn uses_tree(&self, weights: &Weights) -> bool {
        self.has_tree_for_tables && weights.table.is_some()
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> PlayerResult<C::View> {
        if weights.table.is_none() {
            weights.check_terms(&self.terms.names())?;
        }
        (self.build)(weights, search)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Vec<Curve>, Error> {
        let names = self.terms.names();
        let (start, model) = (weights.values_of(&names), PartlyFrozen(fit.fitted_among(&names)?));
        let mut logits: Vec<_> = start.iter().map(|weight| weight / SCORE_PER_LOGIT).collect();
        let measure = |position: &C::View, out: &mut Examples| {
            self.terms.measure(position, |index, value| out.input(index, value));
        };
        let objective = Results::<C, _>::new(measure, fit.lambda);
        let curve = fit.run("evaluation", &objective, &model, &mut logits, progress)?;
        let weight = |it: usize| if model.0[it] { logits[it] * SCORE_PER_LOGIT } else { start[it] };
        weights.terms = names.into_iter().zip((0..).map(weight)).collect();
        weights.table = None;
        Ok(vec![curve])
    }
}
