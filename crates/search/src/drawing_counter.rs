//! A counter that draws the game is not in a position's key, but a proof may depend on it.

use tilewright_core::{Game, SplitMix};

/// A key of `position`, with any [counter](Game::plies_to_draw) mixed in.
#[inline(always)]
pub(crate) fn with_counter(key: u64, position: &impl Game) -> u64 {
    key ^ position.plies_to_draw().map_or(0, |plies| SplitMix::new(plies.into()).next_u64())
}
