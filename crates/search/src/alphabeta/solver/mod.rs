//! Solving a game of two: a search to the end, with no horizon and no estimates.

mod bisection;
mod cycles;
mod forecast;
mod proof;
mod table;
mod worker;

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tilewright_core::TwoPlayer;

use super::busy::BusyNodes;
use super::order::has_fixed_order;
use crate::control::Control;
use crate::game_history::digest;
use crate::{Evaluator, GameOver, Limits, Score, Team};
use bisection::Bisection;
pub use proof::{Goal, Proof};
pub(crate) use table::ProofTable;
use worker::{Abort, Shared, ThreadData, Worker, bounds, can_skip};

/// A solve that expands fewer nodes is over before another thread has woken.
const NODES_WORTH_SHARING: u64 = 250;

/// The evaluator for a game that has none: it knows only how games end, and the margin so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoEvaluation;

impl<G: TwoPlayer> Evaluator<G> for NoEvaluation {
    const SCORE_PER_POINT: Option<i32> = Some(1);

    #[inline]
    fn evaluate(&mut self, position: &G) -> Score {
        Score::from_value(position.margin().unwrap_or_default())
    }
}

/// Finds the true value of positions, from [`SearcherBuilder::build_solver`]. It keeps its table
/// from one to the next.
///
/// [`SearcherBuilder::build_solver`]: crate::SearcherBuilder::build_solver
///
/// ```
/// # include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exact/heap.rs"));
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// use tilewright_search::{Goal, Limits, NoEvaluation, Score, SearcherBuilder};
///
/// // Each side takes one to three of 21 matches, and the last match wins.
/// let mut solver = SearcherBuilder::new().build_solver(NoEvaluation)?;
/// let proof = solver.solve(&Heap(21, Side::First), Goal::Exact, &Limits::new())?;
/// assert_eq!((proof.best_move, proof.score()), (1, Some(Score::win_in(11))));
/// # Ok(())
/// # }
/// ```
pub struct Solver<G: TwoPlayer, E = NoEvaluation> {
    table: ProofTable,
    team: Team,
    busy: BusyNodes,
    thread_data: Vec<ThreadData<G, E>>,
}

impl<G: TwoPlayer, E: Evaluator<G>> Solver<G, E> {
    pub(crate) fn of_parts(evaluator: E, table: ProofTable, team: Team) -> Self {
        let thread_data = std::iter::repeat_n(evaluator, team.size).map(ThreadData::new).collect();
        Self { table, team, busy: BusyNodes::new(), thread_data }
    }

    /// Forgets all earlier solves. It takes a few microseconds, however large the table.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Searches until it reaches the goal or a limit, and gives the bounds that it has proven.
    /// Depth `d` stands for `16 × 2^d` nodes. It follows no line beyond 999 plies.
    ///
    /// # Errors
    ///
    /// The game is over.
    pub fn solve(
        &mut self,
        root: &G,
        goal: Goal,
        limits: &Limits,
    ) -> Result<Proof<G::Move>, GameOver> {
        let repeated = &limits.repeated(root);
        let mut first_move = None;
        root.for_each_move(|mv| {
            first_move = first_move.or(Some(mv).filter(|&mv| !can_skip(root, mv, repeated)));
        });
        let first_move = first_move.ok_or(GameOver)?;
        self.table.clear_if_crowded();
        for data in &mut self.thread_data {
            data.evaluator.reset(root);
            data.history.clear();
            data.forecast.clear();
        }
        let limits = limits.without_iterations(|| self.thread_data[0].evaluator.time_share(root));
        let control = Control::start(&limits, || 1.0);
        let has_margin = root.margin().is_some();
        let bisection = Mutex::new(Bisection::new(
            first_move,
            bounds(root, has_margin, repeated),
            goal.window(),
            has_margin,
            root.plies_left(),
        ));
        let has_fixed_order = has_fixed_order(root);
        let (is_done, expanded) = (AtomicBool::new(false), AtomicU64::new(0));
        while !is_done.load(Relaxed) {
            self.table.grow_if_full();
            let before = expanded.load(Relaxed);
            let is_early = self.team.size > 1 && before < NODES_WORTH_SHARING;
            let threads = if is_early { 1 } else { self.team.size };
            let share = self.table.room().div_ceil(threads as u64);
            let shared = Shared {
                table: &self.table,
                control: &control,
                busy: (threads > 1).then_some(&self.busy),
                probes: &AtomicU32::new(0),
                pause_at: if is_early { share.min(NODES_WORTH_SHARING) } else { share },
                is_paused: &AtomicBool::new(false),
                has_margin,
                has_fixed_order,
                repeated,
                salt: digest(&repeated.0),
            };
            self.team.run(&mut self.thread_data[..threads], |_, data| {
                let mut worker = Worker::new(shared, data);
                is_done.fetch_or(run_probes(root, &bisection, shared, &mut worker), Relaxed);
                expanded.fetch_add(worker.expanded, Relaxed);
            });
            self.table.count(expanded.load(Relaxed) - before);
        }

        let bisection = bisection.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Proof {
            lower: bisection.lower,
            upper: bisection.upper,
            best_move: bisection.best_move,
            complete: bisection.is_complete(),
            nodes: control.nodes(),
            positions: control.positions(),
            elapsed: control.elapsed(),
        })
    }
}

/// One thread's part of a solve. All threads work on the same probe, and the first to answer it
/// moves the rest on. Gives `false` if it has only paused.
fn run_probes<G: TwoPlayer, E: Evaluator<G>>(
    root: &G,
    bisection: &Mutex<Bisection<G::Move>>,
    shared: Shared<'_>,
    worker: &mut Worker<'_, G, E>,
) -> bool {
    let lock = || bisection.lock().unwrap_or_else(PoisonError::into_inner);
    let is_done = loop {
        let (beta, number) = {
            let state = lock();
            (state.next_beta(), shared.probes.load(Relaxed))
        };
        let Some(beta) = beta else { break true };
        match worker.probe(root, beta, number) {
            Ok((score, Some(mv))) => {
                let mut state = lock();
                // A second answer to one probe would lengthen the next step for no reason.
                if shared.probes.load(Relaxed) == number {
                    state.update(beta, score, mv);
                    shared.probes.fetch_add(1, Relaxed);
                }
            }
            Err(Abort::Paused) => break false,
            Err(Abort::Overtaken) => {}
            Err(Abort::TooDeep) if lock().give_up_probe(beta) => {}
            _ => break true,
        }
    };
    worker.flush_nodes();
    is_done
}
