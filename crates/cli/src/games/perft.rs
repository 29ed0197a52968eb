//! Counting move paths on all of rayon's threads.

use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use tilewright::{Game, perft};

/// The number of paths that begin with each legal move.
pub fn divide<G: Game>(position: &G, depth: u32) -> Vec<(G::Move, u64)> {
    let Some(remaining) = depth.checked_sub(1) else { return Vec::new() };
    let moves = position.move_list();
    let counts = in_parallel(moves.len(), &|index| count(&position.after(moves[index]), remaining));
    moves.into_iter().zip(counts).collect()
}

/// Each branch's count. It is not generic, so that rayon's machinery is compiled once.
pub fn in_parallel(branches: usize, count: &(dyn Fn(usize) -> u64 + Sync)) -> Vec<u64> {
    (0..branches).into_par_iter().map(count).collect()
}

/// Splits deep counts further, since a late position may have fewer moves than there are threads.
fn count<G: Game>(position: &G, depth: u32) -> u64 {
    const DEEPEST_SERIAL: u32 = 3;
    if depth <= DEEPEST_SERIAL {
        return perft(position, depth);
    }
    divide(position, depth).iter().map(|(_, paths)| paths).sum()
}
