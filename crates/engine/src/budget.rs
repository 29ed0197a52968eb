//! What a player may spend, as people write it.

use std::fmt;
use std::time::Duration;

use crate::search::{Clock, Limits};

/// Longer times are refused, so that sums of them never overflow.
const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);

/// What a player may spend on a move or a game. The first limit that it reaches ends its turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// Time for each move.
    pub time: Option<Duration>,
    /// Time for the game.
    pub clock: Option<Clock>,
    /// Nodes for each move.
    pub nodes: Option<u64>,
    /// Depth for each move.
    pub depth: Option<u32>,
}

impl Budget {
    /// No limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets or lifts the time for each move.
    #[must_use]
    pub fn time(self, time: impl Into<Option<Duration>>) -> Self {
        Self { time: time.into(), ..self }
    }

    /// Sets or lifts the time for the game.
    #[must_use]
    pub fn clock(self, clock: impl Into<Option<Clock>>) -> Self {
        Self { clock: clock.into(), ..self }
    }

    /// Sets or lifts the nodes for each move.
    #[must_use]
    pub fn nodes(self, nodes: impl Into<Option<u64>>) -> Self {
        Self { nodes: nodes.into(), ..self }
    }

    /// Sets or lifts the depth for each move.
    #[must_use]
    pub fn depth(self, depth: impl Into<Option<u32>>) -> Self {
        Self { depth: depth.into(), ..self }
    }

    /// Whether there is no limit at all.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// This budget, or `fallback` if this is empty.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        if self.is_empty() { fallback } else { self }
    }

    /// This budget, with each limit that `other` has in place of its own.
    #[must_use]
    pub fn overruled_by(self, other: Self) -> Self {
        Self {
            time: other.time.or(self.time),
            clock: other.clock.or(self.clock),
            nodes: other.nodes.or(self.nodes),
            depth: other.depth.or(self.depth),
        }
    }

    /// This budget, with no limit on a move looser than in `cap`.
    #[must_use]
    pub fn capped_by(self, cap: Self) -> Self {
        fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
            one.into_iter().chain(other).min()
        }
        self.time(tighter(self.time, cap.time))
            .nodes(tighter(self.nodes, cap.nodes))
            .depth(tighter(self.depth, cap.depth))
    }

    /// The limits for one search.
    pub fn limits(&self) -> Limits {
        let mut limits = Limits::new();
        if let Some(time) = self.time {
            limits = limits.time(time);
        }
        if let Some(clock) = self.clock {
            limits = limits.clock(clock);
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(depth) = self.depth {
            limits = limits.depth(depth);
        }
        limits
    }
}

impl fmt::Display for Budget {
    /// As the options of a player: `time=20ms,depth=6`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |time| humantime::format_duration(time).to_string().replace(' ', "");
        let clock = |clock: Clock| format!("{}+{}", word(clock.remaining), word(clock.increment));
        let options = [
            self.time.map(|time| format!("time={}", word(time))),
            self.clock.map(|game| format!("clock={}", clock(game))),
            self.nodes.map(|nodes| format!("nodes={nodes}")),
            self.depth.map(|depth| format!("depth={depth}")),
        ];
        f.pad(&options.into_iter().flatten().collect::<Vec<_>>().join(","))
    }
}

/// Text that is no duration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a duration like 250ms, 20s or 1h: {cause}")]
pub struct InvalidTime {
    text: String,
    cause: String,
}

/// Reads a duration like `250ms`, `1.5s` or `1h`, of at most a year.
///
/// # Errors
///
/// Quotes text that is none.
pub fn parse_duration(text: &str) -> Result<Duration, InvalidTime> {
    let invalid = |cause| InvalidTime { text: text.to_owned(), cause };
    match humantime::parse_duration(&text.trim().to_ascii_lowercase()) {
        Ok(time) if time <= LONGEST => Ok(time),
        Ok(_) => Err(invalid("it is longer than a year".to_owned())),
        Err(error) => Err(invalid(error.to_string())),
    }
}

/// Reads a game clock like `180s+2s`; the increment may be left out.
///
/// # Errors
///
/// Quotes a part that is no duration.
pub fn parse_clock(text: &str) -> Result<Clock, InvalidTime> {
    let (remaining, increment) = text.split_once('+').unwrap_or((text, "0s"));
    Ok(Clock::new(parse_duration(remaining)?, parse_duration(increment)?))
}
