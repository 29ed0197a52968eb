//! The engine's side of each protocol.

#[cfg(feature = "blokus")]
pub(crate) mod blokus_hacker;
#[cfg(feature = "tetris2")]
pub(crate) mod botzone;
#[cfg(feature = "samegame")]
pub(crate) mod codingame;
pub(crate) mod error;
#[cfg(feature = "blokus")]
pub(crate) mod gtp;
mod lines;
pub(crate) mod ugi;

use tilewright::Budget;

/// `budget`, with no limit on a move looser than in `cap`.
fn capped(budget: Budget, cap: Budget) -> Budget {
    fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
        one.into_iter().chain(other).min()
    }
    budget
        .time(tighter(budget.time, cap.time))
        .nodes(tighter(budget.nodes, cap.nodes))
        .depth(tighter(budget.depth, cap.depth))
}
