//! Setting up a search of any kind.

use tilewright_core::{Game, TwoPlayer};

use crate::alphabeta::{ProofTable, TranspositionTable};
use crate::beam::Beam;
use crate::tree::{Guide, TreeParameters, TreeSearcher};
use crate::{Evaluator, Searcher, Selectivity, Solver, Team};

const MAX_THREADS: usize = 1024;

/// The settings of a [`Searcher`]. Without any, it searches full-width on one thread, with a
/// table of 16 MB.
#[derive(Clone, Debug)]
#[must_use]
pub struct SearcherBuilder {
    table_bytes: usize,
    selectivity: Option<Selectivity>,
    is_varied: bool,
    tree_parameters: TreeParameters,
    threads: usize,
    #[cfg(feature = "threads")]
    pool: Option<std::sync::Arc<rayon::ThreadPool>>,
}

/// Why a [`Searcher`] could not be built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// There is no memory for a table of this many megabytes.
    #[error("there is no memory for a table of {0} MB")]
    Table(usize),
    /// This many threads cannot be had.
    #[error("cannot search on {threads} threads: {cause}")]
    Threads {
        /// How many were asked for.
        threads: usize,
        /// Why not.
        cause: String,
    },
}

impl Default for SearcherBuilder {
    fn default() -> Self {
        Self {
            table_bytes: 16 << 20,
            selectivity: None,
            is_varied: false,
            tree_parameters: TreeParameters::default(),
            threads: 1,
            #[cfg(feature = "threads")]
            pool: None,
        }
    }
}

impl SearcherBuilder {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The table's size. With 0 it holds four positions.
    pub fn table_megabytes(self, megabytes: usize) -> Self {
        Self { table_bytes: megabytes.saturating_mul(1 << 20), ..self }
    }

    /// The table's size in bytes.
    pub fn table_bytes(&self) -> usize {
        self.table_bytes
    }

    /// The settings for two searchers that take turns, each with half of the table.
    ///
    /// ```
    /// use tilewright_search::SearcherBuilder;
    ///
    /// let [middle_game, endgame] = SearcherBuilder::new().table_megabytes(64).halves();
    /// assert_eq!([middle_game.table_bytes(), endgame.table_bytes()], [32 << 20; 2]);
    /// ```
    pub fn halves(self) -> [Self; 2] {
        let half = Self { table_bytes: self.table_bytes / 2, ..self };
        [half.clone(), half]
    }

    /// Searches selectively.
    pub fn selectivity(self, selectivity: Selectivity) -> Self {
        Self { selectivity: Some(selectivity), ..self }
    }

    /// Lets a [seed](Searcher::reseed) choose an alpha-beta search's first moves among near equals.
    pub fn variety(self) -> Self {
        Self { is_varied: true, ..self }
    }

    /// How a [tree search](Self::build_tree) explores.
    pub fn tree_parameters(self, tree_parameters: TreeParameters) -> Self {
        Self { tree_parameters, ..self }
    }

    /// How many threads search, the caller's among them: 1 to 1,024. More than one needs the
    /// feature `threads`.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Takes the other threads from this pool instead of starting them, and searches on as many
    /// threads as it has. A search waits for its turn there, so do not fill it with long jobs.
    #[cfg(feature = "threads")]
    pub fn pool(self, pool: std::sync::Arc<rayon::ThreadPool>) -> Self {
        Self { threads: pool.current_num_threads(), pool: Some(pool), ..self }
    }

    /// A searcher that judges positions by `evaluator`.
    ///
    /// # Errors
    ///
    /// The table's memory or the threads cannot be had.
    pub fn build<G: TwoPlayer, E: Evaluator<G>>(
        self,
        evaluator: E,
    ) -> Result<Searcher<G, E>, SetupError> {
        const { assert_moves_fit::<G>() };
        let team = self.team()?;
        let table = TranspositionTable::new(self.table_bytes)
            .map_err(|_| SetupError::Table(self.table_bytes >> 20))?;
        let searcher = Searcher::of_parts(evaluator, table, self.selectivity, team);
        Ok(if self.is_varied { searcher.varied() } else { searcher })
    }

    /// A solver. `evaluator` orders the moves, unless the game has an
    /// [order of its own](TwoPlayer::move_priority); [`NoEvaluation`](crate::NoEvaluation) will do.
    /// Its estimates may be rough, but its scores of finished games, its
    /// [`proven_bounds`](Evaluator::proven_bounds) and its
    /// [`margin_bound`](Evaluator::margin_bound) go into the proof.
    ///
    /// # Errors
    ///
    /// The table's memory or the threads cannot be had.
    pub fn build_solver<G: TwoPlayer, E: Evaluator<G>>(
        self,
        evaluator: E,
    ) -> Result<Solver<G, E>, SetupError> {
        const { assert_moves_fit::<G>() };
        let team = self.team()?;
        let table = ProofTable::new(self.table_bytes)
            .map_err(|_| SetupError::Table(self.table_bytes >> 20))?;
        Ok(Solver::of_parts(evaluator, table, team))
    }

    /// A Monte Carlo tree search that follows `guide`. Its tree takes the table's memory.
    ///
    /// # Errors
    ///
    /// The threads cannot be had.
    pub fn build_tree<G: Game, U: Guide<G>>(
        self,
        guide: U,
    ) -> Result<TreeSearcher<G, U>, SetupError> {
        const { assert_moves_fit::<G>() };
        Ok(TreeSearcher::new(
            vec![guide; self.threads.min(MAX_THREADS)],
            self.team()?,
            &self.tree_parameters,
            self.table_bytes,
        ))
    }

    /// A beam search's limit on memory, which is the table's, and its threads.
    ///
    /// # Errors
    ///
    /// The threads cannot be had.
    pub fn build_beam(self) -> Result<(Beam, Team), SetupError> {
        Ok((Beam::new().megabytes(self.table_bytes >> 20), self.team()?))
    }

    fn team(&self) -> Result<Team, SetupError> {
        self.start_threads().map_err(|cause| SetupError::Threads { threads: self.threads, cause })
    }

    fn start_threads(&self) -> Result<Team, String> {
        match self.threads {
            1 => Ok(Team::default()),
            #[cfg(feature = "threads")]
            2..=MAX_THREADS => {
                let start =
                    || rayon::ThreadPoolBuilder::new().num_threads(self.threads - 1).build();
                let pool = self.pool.clone().map_or_else(|| start().map(Into::into), Ok);
                Ok(Team {
                    size: self.threads,
                    pool: Some(crate::pool::Pool::new(pool.map_err(|error| error.to_string())?)),
                })
            }
            #[cfg(not(feature = "threads"))]
            2..=MAX_THREADS => Err("this build lacks the feature `threads`".to_owned()),
            _ => Err(format!("the number must be from 1 to {MAX_THREADS}")),
        }
    }
}

impl<G: TwoPlayer, E: Evaluator<G>> Searcher<G, E> {
    /// A searcher with the default settings of [`SearcherBuilder`].
    ///
    /// # Panics
    ///
    /// If there is no memory for its table.
    pub fn new(evaluator: E) -> Self {
        SearcherBuilder::new().build(evaluator).expect("16 MB of memory are free")
    }
}

/// Tables store a move in 16 bits, of which one value stands for none.
const fn assert_moves_fit<G: Game>() {
    assert!(G::MOVE_INDICES <= u16::MAX as usize, "a game's MOVE_INDICES may be at most 65,535");
}
