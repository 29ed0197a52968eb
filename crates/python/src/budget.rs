//! Limits, as Python states them.

use std::time::Duration;

use pyo3::prelude::*;
use tilewright::Budget;
use tilewright::search::Clock;

/// A `Limit` of `_limits.py`, which has checked it. Times are seconds.
#[derive(Clone, Copy, FromPyObject)]
pub struct Limit {
    time: Option<f64>,
    clock: Option<f64>,
    increment: f64,
    nodes: Option<u64>,
    depth: Option<u32>,
}

pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

impl From<Limit> for Budget {
    fn from(Limit { time, clock, increment, nodes, depth }: Limit) -> Self {
        let clock = clock.map(|left| Clock::new(duration(left), duration(increment)));
        Self::new().time(time.map(duration)).clock(clock).nodes(nodes).depth(depth)
    }
}
