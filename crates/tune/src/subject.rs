//! What can be tuned.

use std::sync::Arc;

use tilewright_arena::any::{AnyEntrant, AnyPlayer, erase_player};
use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{Contest, PlayerError, PlayerResult, RandomPlayer, Weights};

use crate::error::Error;
use crate::files;
use crate::fit::{Curve, Fit, OnEpoch};

/// Tuning's searches are short, and a table is cleared for every game.
const TABLE_MEGABYTES: usize = 2;

/// A tree takes only what it needs.
const TREE_MEGABYTES: usize = 16;

/// Makes the player of some weights.
pub(crate) type Build<G> = Box<dyn Fn(&Weights, SearcherBuilder) -> PlayerResult<G> + Send + Sync>;

/// An evaluation that can be played with and fitted. [`Named`](crate::Named) and
/// [`Learned`](crate::Learned) are ready ones.
pub trait Subject<C: Contest>: Send + Sync + 'static {
    /// What is fitted, in a word that tells it from the game's other subjects. A tuning's folder
    /// stores it.
    fn kind(&self) -> &'static str;

    /// Whether its fit gives named terms, so that it can neither start from a table nor grow one.
    fn fits_terms(&self) -> bool {
        false
    }

    /// Whether its fit trains a table on the results and scores of self-play, as
    /// [`Learned`](crate::Learned) does. A run [for a time](crate::Tuning::duration) is then planned.
    fn trains_table(&self) -> bool {
        false
    }

    /// The names of the terms in its weights files.
    fn term_names(&self) -> Vec<String>;

    /// What it measures in a position, by name, for people to look at.
    fn read_out(&self, position: &C::View) -> Vec<(String, f32)> {
        let _ = position;
        Vec::new()
    }

    /// The weights to play with and to tune from, until there are better ones.
    fn start(&self) -> Weights {
        Weights::default()
    }

    /// Whether its player uses the weights' [`selectivity`](Weights::selectivity).
    fn is_selective(&self) -> bool {
        true
    }

    /// Whether the player of these weights uses their [`tree`](Weights::tree) parameters.
    fn uses_tree(&self, weights: &Weights) -> bool {
        let _ = weights;
        false
    }

    /// A player with these weights.
    ///
    /// # Errors
    ///
    /// The weights are for something else, or the search cannot be set up.
    fn player(&self, weights: &Weights, search: SearcherBuilder) -> PlayerResult<C::View>;

    /// Fits `weights` to the games of `fit`.
    ///
    /// # Errors
    ///
    /// As for [`Fit::train`].
    fn fit(&self, weights: &mut Weights, fit: &Fit, progress: OnEpoch)
    -> Result<Vec<Curve>, Error>;
}

/// A [`Subject`] whose game's type is hidden, so that the tuner is compiled once.
pub(crate) trait AnySubject: Send + Sync {
    fn kind(&self) -> &'static str;
    fn fits_terms(&self) -> bool;
    fn trains_table(&self) -> bool;
    fn random_player(&self) -> Box<dyn AnyPlayer>;
    fn term_names(&self) -> Vec<String>;
    fn is_selective(&self) -> bool;
    fn uses_tree(&self, weights: &Weights) -> bool;
    fn player(
        &self,
        weights: &Weights,
        megabytes: usize,
    ) -> Result<Box<dyn AnyPlayer>, PlayerError>;
    fn fit(&self, weights: &mut Weights, fit: &Fit, progress: OnEpoch)
    -> Result<Vec<Curve>, Error>;
}

pub(crate) struct Erased<C>(pub Arc<dyn Subject<C>>);

impl<C: Contest> AnySubject for Erased<C> {
    fn kind(&self) -> &'static str {
        self.0.kind()
    }

    fn fits_terms(&self) -> bool {
        self.0.fits_terms()
    }

    fn trains_table(&self) -> bool {
        self.0.trains_table()
    }

    fn random_player(&self) -> Box<dyn AnyPlayer> {
        erase_player::<C::View>(Box::new(RandomPlayer::new(0)))
    }

    fn term_names(&self) -> Vec<String> {
        self.0.term_names()
    }

    fn is_selective(&self) -> bool {
        self.0.is_selective()
    }

    fn uses_tree(&self, weights: &Weights) -> bool {
        self.0.uses_tree(weights)
    }

    fn player(
        &self,
        weights: &Weights,
        megabytes: usize,
    ) -> Result<Box<dyn AnyPlayer>, PlayerError> {
        self.0.player(weights, SearcherBuilder::new().table_megabytes(megabytes)).map(erase_player)
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Vec<Curve>, Error> {
        self.0.fit(weights, fit, progress)
    }
}

pub(crate) fn random_entrant(subject: &Arc<dyn AnySubject>) -> AnyEntrant {
    let subject = Arc::clone(subject);
    AnyEntrant::new("random".into(), move |_| Ok(subject.random_player()))
}

/// Enters a subject's player in the arena.
pub(crate) fn entrant(
    subject: &Arc<dyn AnySubject>,
    name: &str,
    weights: &Weights,
) -> Result<AnyEntrant, Error> {
    // A trial with no table to speak of finds whatever is wrong with the weights.
    subject.player(weights, 0)?;
    let megabytes = if subject.uses_tree(weights) { TREE_MEGABYTES } else { TABLE_MEGABYTES };
    let (subject, own_weights) = (Arc::clone(subject), weights.clone());
    let mut entrant = AnyEntrant::new(name.to_owned(), move |_| {
        subject.player(&own_weights, megabytes).map_err(|cause| cause.to_string())
    });
    entrant.fingerprint = Some(files::fingerprint(weights));
    Ok(entrant)
}
