//! How to spread a game clock over a game of Tetress.

use crate::{ACTION_LIMIT, Position};

/// The share of the remaining time that this move deserves.
///
/// A game may be decided by a block at action 25, or run to 150. So the clock is spent as if
/// little more than half the remaining moves will be needed, which favours the moves that are
/// sure to be played and still leaves some time for the last.
pub(crate) fn time_share(position: &Position) -> f64 {
    let own_moves_left = f64::from(ACTION_LIMIT.saturating_sub(position.actions()).div_ceil(2));
    1.0 / (0.55 * own_moves_left + 1.0)
}
