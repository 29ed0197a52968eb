//! Beam search for puzzles in which one player collects points.
//!
//! States are compared only with those on their own level, a measure of how much of the puzzle is
//! left. One sweep goes down the levels, as wide as its time and memory allow. This module uses the
//! standard library alone; [`SearcherBuilder::build_beam`](crate::SearcherBuilder::build_beam)
//! gives it threads.

mod duplicates;
mod gains;
mod level;
mod sweep;
mod width;
mod worker;

use std::ops::ControlFlow;
use std::time::Duration;

pub use crate::team::Team;

/// A puzzle, with an evaluation.
pub trait Puzzle: Sync {
    /// A position.
    type State: Copy + Send + Sync;

    /// A move.
    type Move: Copy + Send + Sync;

    /// How much of the puzzle is left. Every move lowers it, and there is a list for each value.
    fn level(&self, state: &Self::State) -> u32;

    /// A hash of the state, well mixed in all 64 bits.
    fn key(&self, state: &Self::State) -> u64;

    /// Adds each legal move to `offers`. A state with none is finished.
    fn moves(&self, state: &Self::State, offers: &mut Vec<Offer<Self::Move>>);

    /// The state after a legal move, and the points for it. Those of a whole game must stay below
    /// 2²⁴.
    fn play(&self, state: &Self::State, mv: Self::Move) -> (Self::State, u32);

    /// How many more points the state is expected to give.
    fn estimate(&self, state: &Self::State) -> f32;

    /// Runs the search's inner loop. Override it to compile that loop for a vector path.
    #[inline(always)]
    fn vectorized<T>(code: impl FnOnce() -> T) -> T {
        code()
    }
}

/// A move, and what is known of it before it is played.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "CandidateMove")]
pub struct Offer<M> {
    mv: M,
    descent: u32,
    context: u64,
}

impl<M> Offer<M> {
    /// A move that goes down by `descent` levels.
    ///
    /// `context` is a well-mixed hash of the move and of as much of the state as bears on its
    /// merit. A move is skipped if others with its context have done badly. Hash the whole state to
    /// skip none.
    #[inline(always)]
    pub fn new(mv: M, descent: u32, context: u64) -> Self {
        Self { mv, descent, context }
    }
}

/// The limits of a beam search. It sizes itself to use them up, and with none but the default of
/// 512 MB it is as wide as that allows.
///
/// On one thread, without a time, the result is always the same.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Beam {
    time: Option<Duration>,
    nodes: Option<u64>,
    width: usize,
    bytes: usize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The level that it is on. It ends at 0.
    pub level: u32,
    /// How many states it keeps on each level now.
    pub width: usize,
    /// The final score that it expects.
    pub expected: f32,
}

/// The best game that a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<M> {
    /// The moves, to the end of the game.
    pub moves: Vec<M>,
    /// Their points.
    pub score: u32,
    /// Whether no state had to be dropped, so that no game scores more.
    pub exact: bool,
    /// How many moves were played, to rank them.
    pub nodes: u64,
    /// How many states were kept, and had their own moves tried.
    pub positions: u64,
}

impl Default for Beam {
    fn default() -> Self {
        Self { time: None, nodes: None, width: usize::MAX, bytes: 512 << 20 }
    }
}

impl Beam {
    /// The default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after about this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Ends after about this many states.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Keeps at most this many states on a level.
    pub fn width(self, width: usize) -> Self {
        Self { width, ..self }
    }

    /// Uses at most this much memory, or what the narrowest search needs.
    pub fn megabytes(self, megabytes: usize) -> Self {
        Self { bytes: megabytes.saturating_mul(1 << 20), ..self }
    }

    /// The limits for a part of the work, which may take this `share` of each.
    pub fn share(self, share: f64) -> Self {
        let part = |whole: u64| (whole as f64 * share) as u64;
        let part_of_time = |time: Duration| {
            Duration::from_micros(part(time.as_micros().min(u64::MAX.into()) as u64))
        };
        Self {
            time: self.time.map(part_of_time),
            nodes: self.nodes.map(part),
            width: part(self.width as u64) as usize,
            bytes: part(self.bytes as u64) as usize,
        }
    }

    /// The limits for each of this many searches that run at once. Each has all of the time.
    pub fn split(self, searches: usize) -> Self {
        Self { time: self.time, width: self.width, ..self.share(1.0 / searches as f64) }
    }

    /// The same limits with this width, unless theirs is less.
    pub fn narrowed(self, width: usize) -> Self {
        self.width(self.width.min(width))
    }

    /// The share of the time or of the nodes that this much is, whichever is more, up to 1.
    pub fn share_spent(self, time: Duration, nodes: u64) -> f64 {
        let time = self.time.map(|limit| time.div_duration_f64(limit));
        let nodes = self.nodes.map(|limit| nodes as f64 / limit as f64);
        // Nothing out of nothing is not a number, and counts as all.
        time.into_iter().chain(nodes).map(|share| share.min(1.0)).fold(0.0, f64::max)
    }

    /// What is left once this much has been spent, unless that is nothing.
    pub fn less(self, time: Duration, nodes: u64) -> Option<Self> {
        let time = self.time.map(|limit| limit.saturating_sub(time));
        let nodes = self.nodes.map(|limit| limit.saturating_sub(nodes));
        (time != Some(Duration::ZERO) && nodes != Some(0)).then_some(Self { time, nodes, ..self })
    }

    /// Whether a time or a number of nodes is among the limits.
    pub fn has_budget(self) -> bool {
        self.time.is_some() || self.nodes.is_some()
    }

    /// Whether a width is among the limits.
    pub fn has_width(self) -> bool {
        self.width < usize::MAX
    }

    /// Searches on the calling thread.
    pub fn search<P: Puzzle>(self, puzzle: &P, start: &P::State) -> Solution<P::Move> {
        self.search_with(puzzle, start, &Team::default(), &mut |_| ControlFlow::Continue(()))
    }

    /// Searches with `team`, and calls `watch` many times a second. Once that breaks, the search
    /// finishes the best states that it has, within a few tens of milliseconds.
    pub fn search_with<P: Puzzle>(
        self,
        puzzle: &P,
        start: &P::State,
        team: &Team,
        watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Solution<P::Move> {
        sweep::run(self, puzzle, start, team, watch)
    }
}
