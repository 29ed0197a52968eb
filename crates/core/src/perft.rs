//! Counting move paths, the standard check and benchmark of a move generator.

use crate::Game;

/// The number of move sequences of exactly `depth` moves, with no hashing or symmetry.
///
/// The last moves are counted, not played.
pub fn perft<G: Game>(position: &G, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        2 => position.count_replies(),
        3 => position.count_three_plies(),
        _ => {
            let mut paths = 0;
            position.for_each_move(|mv| paths += perft(&position.after(mv), depth - 1));
            paths
        }
    }
}
