//! Holds a running search to its limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tilewright_core::Stopwatch;

use crate::clock::{allot, due};
use crate::{Limits, PonderHandle, StopHandle};

/// How often a thread looks at the limits.
const POLL_PERIOD: Duration = Duration::from_micros(25);

/// A limit was reached, or another thread finished the same work first.
#[derive(Debug)]
pub(crate) struct Interrupted;

/// The limits of one search, shared by its threads.
pub(crate) struct Control {
    start: Stopwatch,
    /// After this, no new iteration begins.
    soft_limit: Duration,
    hard_limit: Duration,
    /// Unlike the other two, it runs from the end of pondering.
    move_time: Duration,
    node_limit: u64,
    ponder: Option<PonderHandle>,
    /// When the search was last seen to ponder, in nanoseconds from its start.
    pondered: AtomicU64,
    /// Whether it would have ended by now, had it not been pondering.
    is_overdue: AtomicBool,
    handle: Option<StopHandle>,
    nodes: AtomicU64,
    positions: AtomicU64,
    stopped: AtomicBool,
}

impl Control {
    /// Starts the time. `time_share` is asked for only under a game clock.
    pub(crate) fn start(limits: &Limits, time_share: impl FnOnce() -> f64) -> Self {
        let start = Stopwatch::start();
        let no_clock = (Duration::MAX, Duration::MAX);
        let (soft_limit, hard_limit) =
            limits.clock.map_or(no_clock, |clock| allot(clock, time_share() * limits.pace()));
        Self {
            start,
            soft_limit,
            hard_limit,
            move_time: limits.time.unwrap_or(Duration::MAX),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            ponder: limits.ponder.clone(),
            pondered: AtomicU64::new(0),
            is_overdue: AtomicBool::new(false),
            handle: limits.stop.clone(),
            nodes: AtomicU64::new(0),
            positions: AtomicU64::new(0),
            stopped: AtomicBool::new(false),
        }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(crate) fn positions(&self) -> u64 {
        self.positions.load(Relaxed)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    fn is_told_to_stop(&self) -> bool {
        self.handle.as_ref().is_some_and(StopHandle::is_stopped)
    }

    fn is_pondering(&self) -> bool {
        self.ponder.as_ref().is_some_and(|handle| !handle.is_hit())
    }

    /// When the search must end, as things stand `now`, if the clock lets it run until `limit`.
    fn deadline(&self, now: Duration, limit: Duration) -> Duration {
        if self.is_pondering() {
            self.pondered.store(now.as_nanos() as u64, Relaxed);
            return Duration::MAX;
        }
        if self.is_overdue.load(Relaxed) {
            return now;
        }
        limit.min(self.move_time.saturating_add(Duration::from_nanos(self.pondered.load(Relaxed))))
    }

    /// For a search without iterations: whether it has had its due.
    pub(crate) fn is_spent(&self, nodes: u64) -> bool {
        let (now, due) = (self.elapsed(), due((self.soft_limit, self.hard_limit)));
        nodes >= self.node_limit || self.is_told_to_stop() || now >= self.deadline(now, due)
    }

    /// For the same: what is left of the nearest limit, as a multiple of what has been spent.
    pub(crate) fn left_for_each_spent(&self, nodes: u64) -> f64 {
        let (now, due) = (self.elapsed(), due((self.soft_limit, self.hard_limit)));
        let time = self.deadline(now, due).div_duration_f64(now);
        time.min(self.node_limit as f64 / nodes as f64) - 1.0
    }

    /// Whether to begin another iteration.
    pub(crate) fn may_deepen(&self) -> bool {
        let has_time = self.elapsed() < self.soft_limit;
        self.is_overdue.store(!has_time, Relaxed);
        !self.is_stopped() && !self.is_told_to_stop() && (has_time || self.is_pondering())
    }
}

/// One thread's count of nodes, which it adds to the total whenever it looks at the limits.
#[derive(Default)]
pub(crate) struct NodeCounter {
    nodes: u64,
    positions: u64,
    next_poll: u64,
    /// Nodes between polls. It adapts, since an evaluation may take nanoseconds or milliseconds.
    stride: u64,
    last_poll: Duration,
}

impl NodeCounter {
    #[inline]
    pub(crate) fn count(&mut self, nodes: usize) {
        self.nodes += nodes as u64;
    }

    /// Notes that the search has stepped into a position. No limit rests on that count.
    #[inline]
    pub(crate) fn note_position(&mut self) {
        self.positions += 1;
    }

    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.nodes >= self.next_poll
    }

    pub(crate) fn flush(&mut self, control: &Control) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.next_poll = 0;
        control.positions.fetch_add(std::mem::take(&mut self.positions), Relaxed);
        control.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    #[cold]
    pub(crate) fn poll(&mut self, control: &Control) -> Result<(), Interrupted> {
        let (total, now) = (self.flush(control), control.elapsed());
        let is_late = now >= control.deadline(now, control.hard_limit);
        if control.is_told_to_stop() || total >= control.node_limit || is_late {
            control.stopped.store(true, Relaxed);
        }
        if control.is_stopped() {
            return Err(Interrupted);
        }
        let early = now.saturating_sub(self.last_poll) < POLL_PERIOD;
        self.stride = if early { self.stride * 2 } else { self.stride / 2 }.clamp(1, 8192);
        self.last_poll = now;
        // Landing on the node limit whatever the stride is what makes that limit reproducible.
        self.next_poll = self.stride.min(control.node_limit - total);
        Ok(())
    }
}
