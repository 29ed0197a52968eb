//! Setting a search up, and deepening it iteration by iteration.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use tilewright_core::{Game, TwoPlayer};

use crate::beam::{Beam, Crew};
use crate::control::{Control, Meter};
use crate::root::{Iteration, Plan, RootMove, Verdict};
use crate::selectivity::{PLY, Tariff};
use crate::table::Table;
use crate::team::{Busy, Team};
use crate::tree::{Guide, TreeSearcher};
use crate::worker::{MAX_PLY, Memory, Shared, Worker};
use crate::{Children, Evaluator, GameOver, Limits, Line, Report, Score, Selectivity};

const MAX_THREADS: usize = 1024;

/// An iteration is shared out only once the search has this many nodes behind it. Before that it
/// is over sooner than another thread wakes, unless it is two plies deeper than the last.
const NODES_WORTH_SHARING: u64 = 2_000;

/// An alpha-beta searcher. It keeps its table from move to move.
///
/// On one thread, under a depth or node limit, a new or [cleared](Self::clear) searcher always
/// gives the same result.
pub struct Searcher<G: TwoPlayer, E> {
    table: Table,
    selectivity: Option<Selectivity>,
    team: Team,
    busy: Busy,
    /// One for each thread.
    memories: Vec<Memory<G, E>>,
}

/// The settings of a [`Searcher`]. Without any, it searches full-width on one thread, with a
/// table of 16 MB.
#[derive(Clone, Debug)]
#[must_use]
pub struct SearcherBuilder {
    table_bytes: usize,
    selectivity: Option<Selectivity>,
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

    /// The settings for two searchers that take turns, each with half of the table.
    pub fn halves(self) -> [Self; 2] {
        let half = Self { table_bytes: self.table_bytes / 2, ..self };
        [half.clone(), half]
    }

    /// Searches selectively.
    pub fn selectivity(self, selectivity: Selectivity) -> Self {
        Self { selectivity: Some(selectivity), ..self }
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
        let threads = self.threads;
        Ok(Searcher {
            team: self.team()?,
            table: Table::new(self.table_bytes)
                .map_err(|_| SetupError::Table(self.table_bytes >> 20))?,
            selectivity: self.selectivity,
            busy: Busy::new(),
            memories: std::iter::repeat_n(evaluator, threads).map(Memory::new).collect(),
        })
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
        Ok(TreeSearcher::new(
            vec![guide; self.threads.min(MAX_THREADS)],
            self.team()?,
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
                    pool: Some(pool.map_err(|error| error.to_string())?),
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

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(|memory| memory.cache.clear());
    }

    /// Finds the best move.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn search(&mut self, root: &G, limits: &Limits) -> Result<Report<G::Move>, GameOver> {
        self.search_with_progress(root, limits, |_| {})
    }

    /// Finds the best move, and calls `progress`, on this thread, after each iteration.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn search_with_progress(
        &mut self,
        root: &G,
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        if root.outcome().is_some() {
            return Err(GameOver);
        }
        self.memories.iter_mut().for_each(|memory| memory.reset(root));
        let control = Control::start(limits, || self.memories[0].evaluator.time_share(root));
        self.table.grow_older();
        let mut moves = self.root_moves(root, &control);
        let first = moves.first().ok_or(GameOver)?;

        let lines = limits.lines.clamp(1, moves.len());
        let forced = moves.len() == 1 && limits.clock.is_some();
        let max_plies =
            if forced { 1 } else { limits.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32) };
        let selectivity = self.selectivity.as_ref();
        let tariff = selectivity.map_or(Tariff::FULL_WIDTH, |s| s.principal_tariff(moves.len()));
        // Scores swing with who moves last, so an iteration expects that of the last but one.
        let mut expected = [first.score; 2];
        let mut report = self.report(root, &moves[..lines], 0, &control);

        // An iteration that ends with the other side's move orders moves poorly for the last one,
        // so it is left out when nothing but the last one is asked for.
        let stride = if selectivity.is_none() && limits.is_depth_alone() { 2 } else { 1 };

        for plies in (1..=max_plies).filter(|plies| (max_plies - plies).is_multiple_of(stride)) {
            let plan = Plan { depth: plies as i32 * PLY, tariff, lines, expected: expected[0] };
            let is_small = control.nodes().saturating_pow(stride) < NODES_WORTH_SHARING;
            let threads = if is_small { 1 } else { self.memories.len() };
            let verdict = self.iterate(root, &mut moves, plan, threads, &control);
            let depth = if verdict.deepened { plies } else { report.depth };
            report = self.report(root, &moves[..lines], depth, &control);
            report.proven |= verdict.solved;
            expected = [if stride == 1 { expected[1] } else { report.score }, report.score];
            if verdict.deepened {
                progress(&report);
            }
            let decided = moves[..lines].iter().all(|mv| mv.score.is_decisive());
            if verdict.solved || decided || !control.may_deepen() {
                break;
            }
        }
        Ok(report)
    }

    /// One move of each symmetric set, in the order of the evaluator's scores.
    fn root_moves(&mut self, root: &G, control: &Control) -> Vec<RootMove<G::Move>> {
        let mut children = Children::default();
        self.memories[0].evaluator.score_children(root, &mut children);
        let mut meter = Meter::default();
        meter.count(children.nodes());
        meter.hand_in(control);

        let mut scored: Vec<_> = children.iter().collect();
        let mut distinct: Vec<_> = root.distinct_moves().into_iter().map(G::move_index).collect();
        if distinct.len() < scored.len() {
            distinct.sort_unstable();
            scored.retain(|&(mv, _)| distinct.binary_search(&G::move_index(mv)).is_ok());
        }
        let known_best = self.table.probe(root.key()).and_then(|entry| entry.best_move);
        scored.sort_by_key(|&(mv, score)| {
            let promoted = Some(G::move_index(mv)) == known_best && !score.is_loss();
            Reverse((score.is_win(), promoted, score))
        });
        // Scores that only order moves are not fit to report, should no iteration finish.
        let fallback = (!E::EXACT_CHILDREN).then(|| self.memories[0].evaluator.evaluate(root));
        let root_move = |(mv, estimate): (_, Score)| {
            RootMove::new(mv, fallback.filter(|_| !estimate.is_decisive()).unwrap_or(estimate))
        };
        scored.into_iter().map(root_move).collect()
    }

    fn iterate(
        &mut self,
        root: &G,
        moves: &mut [RootMove<G::Move>],
        plan: Plan,
        threads: usize,
        control: &Control,
    ) -> Verdict {
        let shared = Shared {
            table: &self.table,
            control,
            selectivity: self.selectivity.as_ref(),
            busy: (threads > 1).then_some(&self.busy),
        };
        let overtaken: Vec<_> = (0..threads).map(|_| AtomicBool::new(false)).collect();
        let iteration = Iteration::new(root, moves, plan, &overtaken);
        self.team.run(&mut self.memories[..threads], |thread, memory| {
            iteration.work(thread, &mut Worker::new(shared, memory, &overtaken[thread]), control);
        });
        iteration.conclude()
    }

    fn report(
        &self,
        root: &G,
        best: &[RootMove<G::Move>],
        depth: u32,
        control: &Control,
    ) -> Report<G::Move> {
        let line = |mv: &RootMove<_>| Line { score: mv.score, moves: self.completed(root, mv) };
        Report {
            best_move: best[0].line[0],
            score: best[0].score,
            proven: best[0].score.is_decisive(),
            depth,
            nodes: control.nodes(),
            elapsed: control.elapsed(),
            lines: Line::descending(best.iter().map(line)),
        }
    }

    /// A move's line, continued from the table where a stored proof cut it short.
    fn completed(&self, root: &G, root_move: &RootMove<G::Move>) -> Vec<G::Move> {
        let mut line = root_move.line.to_vec();
        let mut position = line.iter().fold(root.clone(), |position, &mv| position.after(mv));
        while line.len() < MAX_PLY
            && let Some(entry) = self.table.probe(position.key()).filter(|entry| entry.proven)
            && let Some(mv) = entry.best_move.and_then(G::move_at)
            && position.is_legal(mv)
        {
            line.push(mv);
            position = position.after(mv);
        }
        line
    }
}
