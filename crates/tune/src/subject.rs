//! The things that can be tuned: named terms, and learned tables.

use std::sync::Arc;

use tilewright::learning::{Features, Network, SCORE_PER_LOGIT, Table};
use tilewright::search::SearcherBuilder;
use tilewright::{Linear, Notation, Player, PlayerError, Terms, TwoPlayer, Weights};
use tilewright_arena::{Contest, Duel, Entrant};

use crate::{BestMoves, Curve, Epoch, Error, Examples, Fit, LinearModel, NetworkModel, Results};

/// Tuning's searches are short, and a table is cleared for every game.
const TABLE_MEGABYTES: usize = 2;

type Built<G> = Result<Box<dyn Player<G>>, PlayerError>;
type Build<G> = Box<dyn Fn(&Weights, SearcherBuilder) -> Built<G> + Send + Sync>;

/// An evaluation that can be played with and fitted.
pub trait Subject<C: Contest>: Send + Sync + 'static {
    /// What is fitted, in a word that tells it from the game's other subjects.
    fn kind(&self) -> &'static str;

    /// The names of the terms in its weights files.
    fn term_names(&self) -> Vec<String>;

    /// Whether its player heeds the weights' [`selectivity`](Weights::selectivity).
    fn is_selective(&self) -> bool {
        true
    }

    /// A player with these weights.
    ///
    /// # Errors
    ///
    /// The weights are for something else, or the search cannot be set up.
    fn player(&self, weights: &Weights, search: SearcherBuilder) -> Built<C::View>;

    /// Fits `weights` to the games of `fit`.
    ///
    /// # Errors
    ///
    /// As for [`Fit::run`].
    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Vec<Curve>, Error>;
}

/// Enters a subject's player in the arena.
pub(crate) fn entrant<C: Contest>(
    subject: &Arc<dyn Subject<C>>,
    name: &str,
    weights: &Weights,
) -> Result<Entrant<C::View>, Error> {
    // A trial with no table to speak of finds whatever is wrong with the weights.
    subject.player(weights, SearcherBuilder::new().table_megabytes(0))?;
    let (subject, own_weights) = (Arc::clone(subject), weights.clone());
    let entrant = Entrant::new(name, move || {
        let search = SearcherBuilder::new().table_megabytes(TABLE_MEGABYTES);
        subject.player(&own_weights, search).expect("the same weights gave a player before")
    });
    Ok(entrant.fingerprint(crate::files::fingerprint(weights)))
}

/// A weighted sum of named terms, dense or sparse.
pub struct Named<C: Contest, T> {
    terms: T,
    build: Build<C::View>,
    is_selective: bool,
}

impl<G: TwoPlayer + Notation, T: Terms<G>> Named<Duel<G>, T> {
    /// These terms, played by a selective search over [`Linear`].
    pub fn new(terms: T) -> Self {
        Self::played_by(terms.clone(), move |weights, search| {
            let evaluator = Linear::new(terms.clone(), weights);
            Ok(Box::new(search.selectivity(weights.selectivity.clone()).build(evaluator)?))
        })
    }
}

impl<C: Contest, T: Terms<C::View>> Named<C, T> {
    /// These terms, played by a faster evaluator of your own or by another kind of search.
    pub fn played_by(
        terms: T,
        build: impl Fn(&Weights, SearcherBuilder) -> Built<C::View> + Send + Sync + 'static,
    ) -> Self {
        Self { terms, build: Box::new(build), is_selective: true }
    }

    /// Says that the player has no use for the weights' [`selectivity`](Weights::selectivity).
    #[must_use]
    pub fn unselective(self) -> Self {
        Self { is_selective: false, ..self }
    }
}

impl<C: Contest, T: Terms<C::View>> Subject<C> for Named<C, T> {
    fn kind(&self) -> &'static str {
        "terms"
    }

    fn term_names(&self) -> Vec<String> {
        self.terms.names()
    }

    fn is_selective(&self) -> bool {
        self.is_selective
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> Built<C::View> {
        (self.build)(weights, search)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Vec<Curve>, Error> {
        let names = self.terms.names();
        let mut logits: Vec<_> =
            weights.values_of(&names).iter().map(|weight| weight / SCORE_PER_LOGIT).collect();
        let measure = |position: &C::View, out: &mut Examples| {
            self.terms.measure(position, |index, value| out.input(index, value));
        };
        let objective = Results::<C, _>::new(measure, fit.lambda);
        let curve = fit.run("evaluation", &objective, &LinearModel, &mut logits, progress)?;
        weights.terms = names.into_iter().zip(logits.iter().map(|l| l * SCORE_PER_LOGIT)).collect();
        weights.table = None;
        Ok(vec![curve])
    }
}

/// A network that evaluates and a ranking that orders moves, over a game's [`Features`].
pub struct Learned<C, F> {
    features: F,
    teacher: Box<dyn Subject<C>>,
}

impl<C: Contest, F: Features<C::View>> Learned<C, F> {
    /// `teacher` makes the players, with a table and without: before there is one, its terms play
    /// the first games.
    pub fn new(features: F, teacher: impl Subject<C>) -> Self {
        Self { features, teacher: Box::new(teacher) }
    }
}

impl<C: Contest, F: Features<C::View>> Subject<C> for Learned<C, F> {
    fn kind(&self) -> &'static str {
        F::LAYOUT
    }

    fn term_names(&self) -> Vec<String> {
        self.teacher.term_names()
    }

    fn is_selective(&self) -> bool {
        self.teacher.is_selective()
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> Built<C::View> {
        self.teacher.player(weights, search)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Vec<Curve>, Error> {
        let (mut network, mut ranking) =
            match weights.table.as_ref().and_then(Table::parts::<C::View, F>) {
                Some((network, ranking)) => (network.to_vec(), ranking.to_vec()),
                None if weights.table.is_some() => {
                    return Err(PlayerError::WrongTable(F::LAYOUT).into());
                }
                None => (
                    Network::random_parameters(F::POSITION_INPUTS, fit.seed),
                    vec![0.0; F::MOVE_INPUTS],
                ),
            };
        let measure = |position: &C::View, out: &mut Examples| {
            let mut row = 0;
            self.features.of_position(position, |part, index, value| {
                (std::mem::replace(&mut row, part)..part).for_each(|_| out.end_row());
                out.input(index, value);
            });
        };
        let results = Results::<C, _>::new(measure, fit.lambda);
        let best_moves = BestMoves::<C, _>::new(self.features.clone(), &ranking);
        let curves = vec![
            fit.run("evaluation", &results, &NetworkModel, &mut network, progress)?,
            fit.clone().epochs(fit.epochs.div_ceil(2)).run(
                "move order",
                &best_moves,
                &LinearModel,
                &mut ranking,
                progress,
            )?,
        ];
        weights.terms.clear();
        weights.table = Some(Table::new::<C::View, F>(&network, &ranking));
        Ok(curves)
    }
}
