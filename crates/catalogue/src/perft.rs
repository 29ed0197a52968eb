//! Counting move paths on several threads.

use std::fmt::Display;
use std::hint::black_box;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tilewright_engine::Game;
use tilewright_engine::movegen::Counting;
use tilewright_engine::search::StopHandle;
use tilewright_engine::timing::repeat;

/// Deeper counts are split further, since a late position may have fewer moves than there are
/// threads. That is also where they can be stopped.
const DEEPEST_SERIAL: u32 = 3;

/// The tree of moves that `perft` counts, from one of its positions.
#[derive(Clone)]
pub struct PerftTree(Arc<dyn Node>);

trait Node: Send + Sync {
    fn texts(&self) -> (String, String);
    fn canonical_word(&self, word: &str) -> Option<String>;
    fn after(&self, word: &str) -> Option<PerftTree>;
    fn divide(&self, depth: u32, counting: Counting, stop: &StopHandle) -> Vec<(String, u64)>;
    fn paths(&self, depth: u32, counting: Counting) -> u64;
    fn branches(&self, depth: u32, counting: Counting, stop: &StopHandle) -> Vec<u64>;
}

impl PerftTree {
    /// The tree below `position`, which `diagram` draws.
    pub fn new<G: Game<Move: Display + FromStr> + Display>(
        position: G,
        diagram: fn(&G) -> String,
    ) -> Self {
        Self(Arc::new((position, diagram)))
    }

    /// The position on one line, and in several.
    pub fn texts(&self) -> (String, String) {
        self.0.texts()
    }

    /// A move as we write it, if the word is one.
    pub fn canonical_word(&self, word: &str) -> Option<String> {
        self.0.canonical_word(word)
    }

    /// The tree after a legal move.
    pub fn after(&self, word: &str) -> Option<Self> {
        self.0.after(word)
    }

    /// Each move, with the paths of `depth` moves that it begins. Once `stop` is used, the counts
    /// are incomplete.
    pub fn divide(
        &self,
        depth: u32,
        counting: Counting,
        threads: usize,
        stop: &StopHandle,
    ) -> Result<Vec<(String, u64)>> {
        Ok(pool(threads)?.install(|| self.0.divide(depth, counting, stop)))
    }

    /// A function that counts the paths of all these trees so many times, and says how long that
    /// took. Its threads are started beforehand, and it writes no moves.
    pub fn repeater(
        trees: &[Self],
        depth: u32,
        counting: Counting,
        threads: usize,
    ) -> Result<impl Fn(u64) -> Duration> {
        let (pool, stop) = ((threads > 1).then(|| pool(threads)).transpose()?, StopHandle::new());
        Ok(move |runs| {
            let count_all = |count: &dyn Fn(&dyn Node) -> u64| {
                repeat(runs, || trees.iter().map(|tree| count(black_box(&*tree.0))).sum::<u64>())
            };
            match &pool {
                Some(pool) => pool.install(|| {
                    count_all(&|tree| tree.branches(depth, counting, &stop).iter().sum())
                }),
                None => count_all(&|tree| tree.paths(depth, counting)),
            }
        })
    }
}

fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().context("cannot start the threads")
}

impl<G: Game<Move: Display + FromStr> + Display> Node for (G, fn(&G) -> String) {
    fn texts(&self) -> (String, String) {
        (self.0.to_string(), self.1(&self.0))
    }

    fn canonical_word(&self, word: &str) -> Option<String> {
        word.parse::<G::Move>().ok().map(|mv| mv.to_string())
    }

    fn after(&self, word: &str) -> Option<PerftTree> {
        Some(PerftTree::new(self.0.after(word.parse().ok()?), self.1))
    }

    fn divide(&self, depth: u32, counting: Counting, stop: &StopHandle) -> Vec<(String, u64)> {
        let words = self.0.move_list().into_iter().map(|mv| mv.to_string());
        words.zip(branches(&self.0, depth, counting, stop)).collect()
    }

    fn paths(&self, depth: u32, counting: Counting) -> u64 {
        counting.perft(&self.0, depth)
    }

    fn branches(&self, depth: u32, counting: Counting, stop: &StopHandle) -> Vec<u64> {
        branches(&self.0, depth, counting, stop)
    }
}

fn branches<G: Game>(position: &G, depth: u32, counting: Counting, stop: &StopHandle) -> Vec<u64> {
    let Some(remaining) = depth.checked_sub(1) else { return Vec::new() };
    let moves = position.move_list();
    in_parallel(moves.len(), stop, &|index| {
        let next = position.after(moves[index]);
        if remaining <= DEEPEST_SERIAL {
            return counting.perft(&next, remaining);
        }
        branches(&next, remaining, counting, stop).iter().sum()
    })
}

/// Each branch's count. It is not generic, so that rayon's machinery is compiled once.
fn in_parallel(
    branches: usize,
    stop: &StopHandle,
    count: &(dyn Fn(usize) -> u64 + Sync),
) -> Vec<u64> {
    let unless_stopped = |index| if stop.is_stopped() { 0 } else { count(index) };
    (0..branches).into_par_iter().map(unless_stopped).collect()
}
