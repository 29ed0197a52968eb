//! The fixed search whose node count is a version's signature.

use std::time::Duration;

use crate::search::{Limits, Report};
use crate::{Game, Player, SplitMix};

/// What a fixed search on one thread came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bench {
    /// The signature: the same on every machine and vector path, until the search changes.
    pub nodes: u64,
    /// The [positions searched](Report::positions), without the moves that were only ranked.
    pub positions: u64,
    /// A digest of the moves and the scores. It notices a new evaluation where the nodes cannot,
    /// as in a tree search.
    pub choices: u32,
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
                self.add(G::move_index(report.best_move), &report);
            }
        }
        self
    }

    /// Adds one search, whose move has this index.
    pub fn add<M>(&mut self, move_index: u16, report: &Report<M>) {
        let choice = u64::from(move_index) << 16 | u64::from(report.score.value() as u16);
        self.choices = SplitMix::new(u64::from(self.choices) << 32 | choice).next_u64() as u32;
        self.nodes += report.nodes;
        self.positions += report.positions;
        self.elapsed += report.elapsed;
    }
}
