//! Counting move paths on several threads.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rayon::ThreadPoolBuilder;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use tilewright::search::StopHandle;
use tilewright::{Game, perft};

use crate::State;

/// Deeper counts are split further, since a late position may have fewer moves than there are
/// threads. That is also where they can be stopped.
pub(crate) const DEEPEST_SERIAL: u32 = 3;

/// A count of paths.
pub struct Paths {
    /// All of them.
    pub total: u64,
    /// Those that begin with each move.
    pub branches: Vec<(String, u64)>,
    /// How long the counting took.
    pub elapsed: Duration,
}

/// Counts the paths of `depth` moves. Once `stop` is used, the count is incomplete.
pub fn count_paths(
    state: &dyn State,
    depth: u32,
    pieces: Option<&str>,
    threads: usize,
    stop: &StopHandle,
) -> Result<Paths> {
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .context("cannot start the threads")?;
    let began = Instant::now();
    let branches = pool.install(|| state.divide(depth, pieces, stop))?;
    let total = if depth == 0 { 1 } else { branches.iter().map(|(_, paths)| paths).sum() };
    Ok(Paths { total, branches, elapsed: began.elapsed() })
}

pub(crate) fn divide<G: Game>(position: &G, depth: u32, stop: &StopHandle) -> Vec<(G::Move, u64)> {
    let Some(remaining) = depth.checked_sub(1) else { return Vec::new() };
    let moves = position.move_list();
    let counts = in_parallel(moves.len(), stop, &|index| {
        let next = position.after(moves[index]);
        if remaining <= DEEPEST_SERIAL {
            return perft(&next, remaining);
        }
        divide(&next, remaining, stop).iter().map(|(_, paths)| paths).sum()
    });
    moves.into_iter().zip(counts).collect()
}

/// Each branch's count. It is not generic, so that rayon's machinery is compiled once.
pub(crate) fn in_parallel(
    branches: usize,
    stop: &StopHandle,
    count: &(dyn Fn(usize) -> u64 + Sync),
) -> Vec<u64> {
    let unless_stopped = |index| if stop.is_stopped() { 0 } else { count(index) };
    (0..branches).into_par_iter().map(unless_stopped).collect()
}
