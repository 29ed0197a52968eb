//! Anything that chooses moves.

use crate::search::tree::{Guide, TreeSearcher};
use crate::search::{Evaluator, GameOver, Limits, Report, Score, Searcher, SetupError};
use crate::{BookError, Game, ParameterError, SplitMix, TwoPlayer, WeightsError};

/// Chooses moves in the game `G`. Every [`Searcher`] is one.
pub trait Player<G: Game>: Send {
    /// Chooses a move, and calls `progress` whenever it has a better idea of the position.
    ///
    /// # Errors
    ///
    /// The game is over.
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver>;

    /// Chooses a move.
    ///
    /// # Errors
    ///
    /// The game is over.
    fn choose(&mut self, position: &G, limits: &Limits) -> Result<Report<G::Move>, GameOver> {
        self.think(position, limits, &mut |_| {})
    }

    /// Forgets earlier games. From here on, one thread's play under a depth or node limit depends
    /// only on the player's settings and on `seed`.
    fn new_game(&mut self, seed: u64);

    /// Ends any thinking on the opponent's time, as when the game is over. Only a player that is
    /// [`Pondering`](crate::Pondering), or wraps one, has anything to do here.
    fn stop_pondering(&mut self) {}
}

impl<G: TwoPlayer, E: Evaluator<G>> Player<G> for Searcher<G, E> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.search_with_progress(position, limits, progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.clear();
        self.reseed(seed);
    }
}

impl<G: Game, U: Guide<G>> Player<G> for TreeSearcher<G, U> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.search_with_progress(position, limits, progress)
    }

    fn new_game(&mut self, _seed: u64) {
        self.clear();
    }
}

/// Plays a seeded random legal move.
#[derive(Clone, Debug)]
pub struct RandomPlayer {
    seed: u64,
    pub(crate) random: SplitMix,
}

impl RandomPlayer {
    /// A player whose choices follow from `seed` and from each game's own.
    pub fn new(seed: u64) -> Self {
        Self { seed, random: SplitMix::new(seed) }
    }
}

impl<G: Game> Player<G> for RandomPlayer {
    fn think(
        &mut self,
        position: &G,
        _limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        let moves = position.move_list();
        let mv = moves.get(self.random.below(moves.len())).ok_or(GameOver)?;
        let report = Report::unsearched(*mv, Score::DRAW);
        progress(&report);
        Ok(report)
    }

    fn new_game(&mut self, seed: u64) {
        self.random = SplitMix::new(self.seed ^ SplitMix::new(seed).next_u64());
    }
}

/// A player of the game `G`, or why there is none.
pub type PlayerResult<G> = Result<Box<dyn Player<G>>, PlayerError>;

/// Why a [`PlayerSpec`](crate::PlayerSpec) gives no player.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// None of these [`Players`](crate::Players) has this name.
    #[error("unknown player {name:?}; the players are {known}")]
    Unknown {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// The option would have no effect on this player.
    #[error("player {name} takes no option {option}")]
    UnusedOption {
        /// The player.
        name: String,
        /// The option.
        option: &'static str,
    },
    /// The option is neither one that every player takes, nor one of this player's parameters.
    #[error("unknown player option {name:?}; the options are {known}")]
    UnknownOption {
        /// The name that was given.
        name: String,
        /// The names that there are.
        known: String,
    },
    /// A parameter is declared wrongly, or cannot take a value.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// The weights have no learned table, or one that was made for other inputs.
    #[error("the weights have no table of the layout {0}")]
    WrongTable(&'static str),
    /// The weights are a learned table, and the player has only named terms.
    #[error("the weights are a learned table, but this player takes named terms")]
    UnwantedTable,
    /// The weights have a term that the player lacks, and so would ignore.
    #[error("the weights have the term {0:?}, which this player lacks")]
    UnknownTerm(String),
    /// Two of the player's terms have this name.
    #[error("the player has two terms called {0:?}")]
    RepeatedTerm(String),
    /// The weights file is wrong.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// The book's file is wrong.
    #[error(transparent)]
    Book(#[from] BookError),
    /// A book was asked for, without [`Players::with_books`](crate::Players::with_books).
    #[error("these players take no option book until Players::with_books is called")]
    NoBooks,
    /// The search cannot be set up.
    #[error(transparent)]
    Setup(#[from] SetupError),
}
