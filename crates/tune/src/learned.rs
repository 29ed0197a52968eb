//! Training a learned table.

use tilewright_engine::learning::{Features, NetworkEvaluator};
use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{Contest, Game, PlayerResult, PlayoutGuide, Seats, TwoPlayer, Weights};

use crate::subject::{OnEpoch, TablePlayer};
use crate::{Curve, Error, Fit, Subject, trainer};

/// A network that evaluates and a ranking that orders moves, over a game's [`Features`].
///
/// ```
/// use tilewright::tetress::{LearnedFeatures, Position};
/// use tilewright_arena::Duel;
/// use tilewright_tune::{Learned, Subject};
///
/// let subject = Learned::<Duel<Position>, _>::alpha_beta(LearnedFeatures);
/// assert_eq!(subject.kind(), "tetress-1");
/// ```
pub struct Learned<C, F> {
    features: F,
    teacher: Box<dyn Subject<C>>,
}

impl<C: Contest, F: Features<C::View>> Learned<C, F> {
    /// Before there is a table, the terms of `teacher` play the first games. The table is then
    /// played by the same kind of search.
    pub fn new(features: F, teacher: impl Subject<C>) -> Self {
        Self { features, teacher: Box::new(teacher) }
    }

    /// The table is played by a selective alpha-beta. Random playouts play the first games.
    pub fn alpha_beta(features: F) -> Self
    where
        C::View: TwoPlayer,
    {
        let table_player: Box<TablePlayer<_>> =
            Box::new(|network, search| Ok(Box::new(search.build(network)?)));
        Self::new(features, Playouts { seats: Seats::default(), table_player, is_selective: true })
    }

    /// The table is played by the tree search, which suits many moves or more than two players.
    /// Random playouts play the first games.
    pub fn tree(features: F, seats: Seats<C::View>) -> Self {
        let table_player: Box<TablePlayer<_>> =
            Box::new(move |network, search| Ok(Box::new(search.build_tree(network.guide(seats))?)));
        Self::new(features, Playouts { seats, table_player, is_selective: false })
    }
}

impl<C: Contest, F: Features<C::View>> Subject<C> for Learned<C, F> {
    fn kind(&self) -> &'static str {
        F::LAYOUT
    }

    fn term_names(&self) -> Vec<String> {
        self.teacher.term_names()
    }

    fn read_out(&self, position: &C::View) -> Vec<(String, f32)> {
        self.teacher.read_out(position)
    }

    fn start(&self) -> Weights {
        self.teacher.start()
    }

    fn is_selective(&self) -> bool {
        self.teacher.is_selective()
    }

    fn uses_tree(&self, weights: &Weights) -> bool {
        self.teacher.uses_tree(weights)
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> PlayerResult<C::View> {
        match self.teacher.table_player().filter(|_| weights.table.is_some()) {
            Some(play) => play(
                NetworkEvaluator::new(self.features.clone(), weights)?,
                weights.configure(search),
            ),
            None => self.teacher.player(weights, search),
        }
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Vec<Curve>, Error> {
        let (table, curves) = trainer::train::<C, F>(&self.features, weights, fit, progress)?;
        weights.terms.clear();
        weights.table = Some(table);
        Ok(curves)
    }
}

/// The teacher of a game that has no terms.
struct Playouts<G: Game> {
    seats: Seats<G>,
    table_player: Box<TablePlayer<G>>,
    is_selective: bool,
}

impl<C: Contest> Subject<C> for Playouts<C::View> {
    fn kind(&self) -> &'static str {
        "playouts"
    }

    fn term_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn is_selective(&self) -> bool {
        self.is_selective
    }

    fn uses_tree(&self, _: &Weights) -> bool {
        !self.is_selective
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> PlayerResult<C::View> {
        weights.check_terms(&[])?;
        Ok(Box::new(weights.configure(search).build_tree(PlayoutGuide::new(self.seats))?))
    }

    fn table_player(&self) -> Option<&TablePlayer<C::View>> {
        Some(&self.table_player)
    }

    fn fit(&self, _: &mut Weights, _: &Fit, _: OnEpoch) -> Result<Vec<Curve>, Error> {
        Err(Error::Data("random playouts have no weights to fit"))
    }
}
