//! When a search ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tilewright_core::TwoPlayer;

use crate::PonderHandle;
use crate::beam::Beam;
use crate::clock::{Clock, allot, due};
use crate::game_history::{GameHistory, Repeated};

/// About half of all guesses are right, and each of those moves costs next to nothing.
const PACE_WITH_HITS: f64 = 1.5;

/// What one search may spend. The first limit that it reaches ends it, and so does a proof.
/// Of two limits on depth, nodes or time, the tighter holds.
///
/// ```
/// use std::time::Duration;
/// use tilewright_search::Limits;
///
/// let limits = Limits::new().depth(6).time(Duration::from_millis(250));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) lines: usize,
    pub(crate) stop: Option<StopHandle>,
    pub(crate) ponder: Option<PonderHandle>,
    pub(crate) expects_hits: bool,
    /// Present in a game that can repeat.
    pub(crate) history: Option<GameHistory>,
}

impl Limits {
    /// No limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after the iteration of this many plies. If that is its only limit, a full-width search
    /// gets there two plies at a time.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(tighter(self.depth, plies)), ..self }
    }

    /// Ends once this many positions have been searched or ranked. A batch that has begun is
    /// finished, and no search does less than it needs for a move: alpha-beta scores all the
    /// root's children, and a beam search plays one whole game.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(tighter(self.nodes, nodes)), ..self }
    }

    /// Ends after this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(tighter(self.time, time)), ..self }
    }

    /// Spends a fair part of the mover's game clock.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Finds this many best moves, each with its score and line, instead of one.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Ends when `handle`, or a clone of it, is stopped.
    pub fn stop(self, handle: StopHandle) -> Self {
        Self { stop: Some(handle), ..self }
    }

    /// Tells the search of the game's positions before the one that it searches, so that it knows
    /// which would come up for the third time and draw. It does nothing unless the game has
    /// [`REPETITION_DRAWS`](TwoPlayer::REPETITION_DRAWS).
    #[doc(alias = "repetition")]
    pub fn history<G: TwoPlayer>(self, earlier: &[G]) -> Self {
        if G::REPETITION_DRAWS { self.history_keys(earlier.iter().map(G::key)) } else { self }
    }

    /// The same by the positions' [keys](tilewright_core::Game::key), for any game that a third
    /// repetition draws.
    pub fn history_keys(self, earlier: impl IntoIterator<Item = u64>) -> Self {
        Self { history: Some(GameHistory::new(earlier)), ..self }
    }

    /// How often the position with this key came up earlier in the game, for a search of your own.
    pub fn occurrences(&self, key: u64) -> usize {
        self.history.as_ref().map_or(0, |history| history.occurrences(key))
    }

    /// The positions that draw the game if they come up again after `root`.
    pub(crate) fn repeated<G: TwoPlayer>(&self, root: &G) -> Repeated {
        let history = self.history.as_ref().filter(|_| G::REPETITION_DRAWS);
        history.map(|history| history.repeated(root.key())).unwrap_or_default()
    }

    /// The limits for a part of the work, which may take this `share` of the time and the nodes.
    ///
    /// A player that runs two searches for a move gives the first a share, and the second
    /// [what is left](Self::less):
    ///
    /// ```
    /// use std::time::Duration;
    /// use tilewright_search::Limits;
    ///
    /// let limits = Limits::new().nodes(1000);
    /// assert_eq!(limits.clone().share(0.25).node_limit(), Some(250));
    /// // The first search ended early, after 100 nodes.
    /// assert_eq!(limits.less(Duration::from_millis(1), 100).node_limit(), Some(900));
    /// ```
    pub fn share(self, share: f64) -> Self {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        let part = |time: Duration| {
            Duration::try_from_secs_f64(time.as_secs_f64() * share).unwrap_or(time)
        };
        Self {
            nodes: self.nodes.map(|nodes| (nodes as f64 * share) as u64),
            time: self.time.map(part),
            clock: self.clock.map(|clock| Clock::new(part(clock.remaining), part(clock.increment))),
            // Or else this part would take all of the opponent's time, and leave the rest none.
            ponder: None,
            ..self
        }
    }

    /// Turns a game clock into the time for one move, which deserves this `share` of it.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tilewright_search::{Clock, Limits};
    ///
    /// let clock = Clock::new(Duration::from_secs(60), Duration::ZERO);
    /// let limits = Limits::new().clock(clock).one_move(0.1);
    /// assert_eq!(limits.time_limit().map(|time| time.as_secs()), Some(5));
    /// ```
    pub fn one_move(self, share: f64) -> Self {
        let Some(clock) = self.clock else { return self };
        Self { clock: None, ..self }.time(due(allot(clock, share)))
    }

    /// What is left once this much has been spent. [`share`](Self::share) has an example.
    pub fn less(self, time: Duration, nodes: u64) -> Self {
        let charged =
            |clock: Clock| Clock::new(clock.remaining.saturating_sub(time), clock.increment);
        Self {
            nodes: self.nodes.map(|limit| limit.saturating_sub(nodes)),
            time: self.time.map(|limit| limit.saturating_sub(time)),
            clock: self.clock.map(charged),
            ..self
        }
    }

    /// Adds the time and the nodes to a beam search's limits. Depth `d` stands for a width of
    /// `2^(d - 1)`. Turn a clock into time first, with [`one_move`](Self::one_move).
    pub fn limit_beam(&self, mut beam: Beam) -> Beam {
        if let Some(time) = self.time {
            beam = beam.time(time);
        }
        if let Some(nodes) = self.nodes {
            beam = beam.nodes(nodes);
        }
        if let Some(depth) = self.depth {
            beam = beam.width(1 << (depth.clamp(1, 31) - 1));
        }
        beam
    }

    /// Whether their [`stop`](Self::stop) handle has been used.
    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(StopHandle::is_stopped)
    }

    /// The limit on depth, if there is one.
    pub fn depth_limit(&self) -> Option<u32> {
        self.depth
    }

    /// The limit on nodes, if there is one.
    pub fn node_limit(&self) -> Option<u64> {
        self.nodes
    }

    /// The limit on time, if there is one. A clock is none until [`one_move`](Self::one_move).
    pub fn time_limit(&self) -> Option<Duration> {
        self.time
    }

    /// Whether they ask for more than one line.
    pub fn wants_several_lines(&self) -> bool {
        self.lines > 1
    }

    /// The same limits as time and nodes alone, for a solver, which has no iterations.
    pub(crate) fn without_iterations(&self, time_share: impl FnOnce() -> f64) -> Self {
        let limits = self.clone().one_move(self.clock.map_or(0.0, |_| time_share()));
        match self.depth {
            Some(depth) => limits.nodes(16 << depth.min(59)),
            None => limits,
        }
    }

    pub(crate) fn is_depth_alone(&self) -> bool {
        self.depth.is_some() && self.nodes.is_none() && self.time.is_none() && self.clock.is_none()
    }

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

fn tighter<T: Ord + Copy>(old: Option<T>, new: T) -> T {
    old.map_or(new, |old| old.min(new))
}

/// Ends searches from another thread. Clones share one flag, which stays set.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<AtomicBool>);

impl From<Arc<AtomicBool>> for StopHandle {
    /// A handle that is stopped once the flag is set, as by a signal handler.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that holds this handle to return what it has.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`stop`](Self::stop) has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
