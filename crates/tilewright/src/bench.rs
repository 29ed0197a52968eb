//! The fixed search whose node count is a version's signature.

use std::time::Duration;

use crate::search::Limits;
use crate::{Game, Player};

/// What a fixed search on one thread came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bench {
    /// The signature: the same on every machine and vector path, until the search changes.
    pub nodes: u64,
    /// How long it took.
    pub elapsed: Duration,
}

impl Bench {
    /// Adds a search of each position, from a fresh start, to `depth`.
    #[must_use]
    pub fn and<G: Game>(mut self, player: &mut dyn Player<G>, positions: &[G], depth: u32) -> Self {
        for position in positions {
            player.new_game(0);
            if let Ok(report) = player.choose(position, &Limits::new().depth(depth)) {
                self.nodes += report.nodes;
                self.elapsed += report.elapsed;
            }
        }
        self
    }
}
