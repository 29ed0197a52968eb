//! Training a learned table.

use tilewright_engine::learning::{Features, NetworkEvaluator};
use tilewright_engine::search::SearcherBuilder;
use tilewright_engine::{Contest, Game, PlayerResult, PlayoutGuide, Seats, TwoPlayer, Weights};

use crate::error::Error;
use crate::fit::{Curve, Fit, OnEpoch};
use crate::subject::{Build, Subject};
use crate::trainer;

/// A network that evaluates and a ranking that orders moves, over a game's [`Features`].
///
/// This one is trained like any other, and played by an evaluator that was written for speed.
///
/// ```
/// use tilewright::Duel;
/// use tilewright::search::{Limits, SearcherBuilder};
/// use tilewright::tetress::{LearnedEvaluator, LearnedFeatures, Position};
/// use tilewright_tune::{Learned, Subject};
///
/// let subject = Learned::<Duel<Position>, _>::alpha_beta(LearnedFeatures)
///     .played_by(|weights, search| Ok(Box::new(search.build(LearnedEvaluator::new(weights)?)?)));
/// let mut player = subject.player(&LearnedEvaluator::weights(), SearcherBuilder::new())?;
/// assert_eq!(player.choose(&Position::default(), &Limits::new().depth(1)).unwrap().depth, 1);
/// # Ok::<(), tilewright::PlayerError>(())
/// ```
pub struct Learned<C: Contest, F> {
    features: F,
    teacher: Teacher<C>,
    play: Build<C::View>,
    /// Alpha-beta asks for no ranking in a game that orders its own moves.
    ranks_moves: bool,
}

/// What plays until there is a table.
enum Teacher<C: Contest> {
    Subject(Box<dyn Subject<C>>),
    /// Random playouts, and the search that the table will get.
    Playouts(Build<C::View>, Search),
}

#[derive(Clone, Copy, PartialEq)]
enum Search {
    AlphaBeta,
    Tree,
}

impl<C: Contest, F: Features<C::View>> Learned<C, F> {
    /// The table is played by a selective alpha-beta. Random playouts play the first games.
    pub fn alpha_beta(features: F) -> Self
    where
        C::View: TwoPlayer,
    {
        let teacher = Teacher::Playouts(playouts(Seats::default()), Search::AlphaBeta);
        let ranks_moves = !orders_own_moves(&C::View::default());
        Self { play: alpha_beta(features.clone()), features, teacher, ranks_moves }
    }

    /// The table is played by the tree search, which suits many moves or more than two players.
    /// Random playouts play the first games.
    pub fn tree(features: F, seats: Seats<C::View>) -> Self {
        let inputs = features.clone();
        let play: Build<_> = Box::new(move |weights, search| {
            let guide = NetworkEvaluator::new(inputs.clone(), weights)?.guide(seats);
            Ok(Box::new(search.build_tree(guide)?))
        });
        Self {
            features,
            teacher: Teacher::Playouts(playouts(seats), Search::Tree),
            play,
            ranks_moves: true,
        }
    }

    /// The table is played by a selective alpha-beta. The terms of `teacher` play the first games.
    pub fn new(features: F, teacher: impl Subject<C>) -> Self
    where
        C::View: TwoPlayer,
    {
        let ranks_moves = !orders_own_moves(&C::View::default());
        Self { ranks_moves, ..Self::with_teacher(features.clone(), teacher, alpha_beta(features)) }
    }

    /// The table is [played by](Self::played_by) `play`, and the terms of `teacher` play the first
    /// games. The teacher says which search parameters both have a use for.
    pub fn with_teacher(
        features: F,
        teacher: impl Subject<C>,
        play: impl Fn(&Weights, SearcherBuilder) -> PlayerResult<C::View> + Send + Sync + 'static,
    ) -> Self {
        Self {
            features,
            teacher: Teacher::Subject(Box::new(teacher)),
            play: Box::new(play),
            ranks_moves: true,
        }
    }

    /// Has an evaluator or a guide of your own play the table. `play` gets weights that have a
    /// table, and a search with their parameters.
    #[must_use]
    pub fn played_by(
        self,
        play: impl Fn(&Weights, SearcherBuilder) -> PlayerResult<C::View> + Send + Sync + 'static,
    ) -> Self {
        Self { play: Box::new(play), ..self }
    }

    fn terms(&self) -> Option<&dyn Subject<C>> {
        match &self.teacher {
            Teacher::Subject(terms) => Some(&**terms),
            Teacher::Playouts(..) => None,
        }
    }
}

fn orders_own_moves<G: TwoPlayer>(start: &G) -> bool {
    start.move_list().first().is_some_and(|&mv| start.move_priority(mv).is_some())
}

fn alpha_beta<G: TwoPlayer>(features: impl Features<G>) -> Build<G> {
    Box::new(move |weights, search| {
        Ok(Box::new(search.build(NetworkEvaluator::new(features.clone(), weights)?)?))
    })
}

fn playouts<G: Game>(seats: Seats<G>) -> Build<G> {
    Box::new(move |weights, search| {
        weights.check_terms(&[])?;
        Ok(Box::new(weights.configure(search).build_tree(PlayoutGuide::new(seats))?))
    })
}

impl<C: Contest, F: Features<C::View>> Subject<C> for Learned<C, F> {
    fn kind(&self) -> &'static str {
        F::LAYOUT
    }

    fn trains_table(&self) -> bool {
        true
    }

    fn term_names(&self) -> Vec<String> {
        self.terms().map(Subject::term_names).unwrap_or_default()
    }

    fn read_out(&self, position: &C::View) -> Vec<(String, f32)> {
        self.terms().map(|terms| terms.read_out(position)).unwrap_or_default()
    }

    fn start(&self) -> Weights {
        self.terms().map(Subject::start).unwrap_or_default()
    }

    fn is_selective(&self) -> bool {
        match &self.teacher {
            Teacher::Subject(terms) => terms.is_selective(),
            Teacher::Playouts(_, search) => *search == Search::AlphaBeta,
        }
    }

    fn uses_tree(&self, weights: &Weights) -> bool {
        match &self.teacher {
            Teacher::Subject(terms) => terms.uses_tree(weights),
            Teacher::Playouts(_, search) => *search == Search::Tree,
        }
    }

    fn player(&self, weights: &Weights, search: SearcherBuilder) -> PlayerResult<C::View> {
        if weights.table.is_some() {
            return (self.play)(weights, weights.configure(search));
        }
        match &self.teacher {
            Teacher::Subject(terms) => terms.player(weights, search),
            Teacher::Playouts(play, _) => play(weights, search),
        }
    }

    fn fit(
        &self,
        weights: &mut Weights,
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Vec<Curve>, Error> {
        let (table, curves) =
            trainer::train::<C, F>(&self.features, weights, self.ranks_moves, fit, progress)?;
        weights.terms.clear();
        weights.table = Some(table);
        Ok(curves)
    }
}
