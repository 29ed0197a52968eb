//! Chooses the beam's width so that the sweep and its limits end together.

use tilewright_core::Stopwatch;

use super::Beam;

/// The width that a search finishes with once it is told to stop.
const HURRIED_WIDTH: usize = 32;

pub(super) struct WidthControl {
    limits: Beam,
    began: Stopwatch,
    widest: usize,
    pub(super) nodes: u64,
    /// The share of the limits that was spent when the last level ended.
    spent: f64,
    /// The share that recent levels took, and their states; the older count for less.
    recent: (f64, f64),
    hurried: bool,
}

impl WidthControl {
    pub(super) fn new(limits: Beam, bytes_per_width: usize) -> Self {
        let widest = (limits.bytes / bytes_per_width).min(limits.width).max(1);
        let began = Stopwatch::start();
        Self { limits, began, widest, nodes: 0, spent: 0.0, recent: (0.0, 0.0), hurried: false }
    }

    fn share_spent(&self) -> f64 {
        self.limits.share_spent(self.began.elapsed(), self.nodes)
    }

    pub(super) fn hurry(&mut self) {
        self.hurried = true;
    }

    /// Whether the rest of a level should be dropped.
    pub(super) fn is_overdue(&self) -> bool {
        self.hurried || self.share_spent() >= 1.0
    }

    /// A level of this many states is done.
    pub(super) fn end_level(&mut self, states: usize) {
        let spent = self.share_spent();
        let (share, count) = self.recent;
        self.recent = (0.8 * share + spent - self.spent, 0.8 * count + states as f64);
        self.spent = spent;
    }

    pub(super) fn width(&self, level: u32) -> usize {
        // A state has fewer moves on a lower level, so the rest cost about two thirds as much each.
        let (share, count) = self.recent;
        let for_each_state = share / count * (0.65 * f64::from(level) + 2.0);
        let affordable = ((1.0 - self.spent) / for_each_state).min(self.widest as f64) as usize;
        match (self.spent >= 1.0, self.hurried) {
            (true, _) => 1,
            (false, true) => affordable.clamp(1, HURRIED_WIDTH),
            (false, false) => affordable.max(1),
        }
    }
}
