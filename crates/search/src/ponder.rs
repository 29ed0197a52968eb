//! Searching on the opponent's time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::{Clock, Limits};

/// About half of all guesses are right, and each of those moves costs next to nothing.
const PACE_WITH_HITS: f64 = 1.5;

/// Tells a search that [ponders](Limits::ponder) that its guess was right. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct PonderHandle(Arc<AtomicBool>);

impl PonderHandle {
    /// A handle that has had no hit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the opponent has played the expected move, so that the limits on time now hold.
    pub fn hit(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`hit`](Self::hit) has been called.
    pub fn is_hit(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Limits {
    /// Holds off the limits on time until `handle` is hit. What was spent before the hit counts
    /// towards the move's part of a [`clock`](Self::clock), whereas a fixed [`time`](Self::time)
    /// runs from the hit. After a wrong guess, [`stop`](Self::stop) the search.
    pub fn ponder(self, handle: PonderHandle) -> Self {
        Self { ponder: Some(handle), ..self }
    }

    /// Gives the move a larger part of the clock, as suits a player whose pondering saves time.
    pub fn expecting_hits(self) -> Self {
        Self { expects_hits: true, ..self }
    }

    /// The limits that the mover can expect on its next turn, if this one took `spent` and the game
    /// goes through the positions with the keys `passed`.
    pub fn next_turn(self, spent: Duration, passed: &[u64]) -> Self {
        let pressed = |Clock { remaining, increment }| {
            Clock::new(remaining.saturating_sub(spent).saturating_add(increment), increment)
        };
        Self {
            clock: self.clock.map(pressed),
            history: self.history.map(|history| history.followed_by(passed)),
            ..self
        }
    }

    /// Whether a search within these limits does for `other` too. Their clocks may differ by an
    /// eighth, since no clock can be foreseen exactly.
    pub fn resembles(&self, other: &Self) -> bool {
        let exact = |limits: &Self| {
            let history = limits.history.as_ref().map(|history| history.digest);
            (limits.depth, limits.nodes, limits.time, limits.lines.max(1), history)
        };
        let clocks_agree = match (self.clock, other.clock) {
            (Some(own), Some(other)) => {
                own.increment == other.increment
                    && own.remaining.abs_diff(other.remaining) <= other.remaining / 8
            }
            (own, other) => own == other,
        };
        clocks_agree && exact(self) == exact(other)
    }

    /// What a move's usual share of the clock is multiplied by.
    pub(crate) fn pace(&self) -> f64 {
        if self.expects_hits { PACE_WITH_HITS } else { 1.0 }
    }
}
