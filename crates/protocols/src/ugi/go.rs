//! The limits that `go` sets.

use std::time::Duration;

use tilewright_engine::search::{Clock, StopHandle};
use tilewright_engine::{Budget, Side};

/// The longest time that is taken at its word: a year, in milliseconds.
const LONGEST_TIME: u64 = 365 * 24 * 60 * 60 * 1000;

/// A request to search.
#[derive(Clone)]
pub(super) struct Go {
    /// Whether `bestmove` must wait for `stop`.
    pub infinite: bool,
    /// Ends this search, even before it has begun.
    pub stop: StopHandle,
    budget: Budget,
    remaining: [Option<Duration>; 2],
    increment: [Duration; 2],
}

impl Go {
    /// Reads what follows `go`, or says what is wrong with it.
    pub fn parse(arguments: &str) -> Result<Self, String> {
        let mut go = Self {
            infinite: false,
            stop: StopHandle::new(),
            budget: Budget::default(),
            remaining: [None; 2],
            increment: [Duration::ZERO; 2],
        };
        let mut words = arguments.split_whitespace();
        while let Some(word) = words.next() {
            let mut next = || words.next().unwrap_or_default();
            match word.to_ascii_lowercase().as_str() {
                "infinite" => go.infinite = true,
                "depth" => {
                    go.budget.depth = Some(count(word, next())?.try_into().unwrap_or(u32::MAX));
                }
                "nodes" => go.budget.nodes = Some(count(word, next())?),
                "movetime" => go.budget.time = Some(time(word, next())?),
                "p1time" => go.remaining[0] = Some(time(word, next())?),
                "p2time" => go.remaining[1] = Some(time(word, next())?),
                "p1inc" => go.increment[0] = time(word, next())?,
                "p2inc" => go.increment[1] = time(word, next())?,
                // Match runners send it, but the player knows better how long its game lasts.
                "movestogo" => _ = count(word, next())?,
                _ => return Err(format!("go has no limit called {}", quoted(word))),
            }
        }
        Ok(go)
    }

    /// The limits for this mover, none of them looser than in `cap`.
    pub fn budget(&self, mover: Side, cap: Budget) -> Budget {
        let mut budget = self.budget;
        budget.clock = self.remaining[mover.index()]
            .map(|remaining| Clock::new(remaining, self.increment[mover.index()]));
        budget.capped_by(cap)
    }
}

fn count(limit: &str, word: &str) -> Result<u64, String> {
    word.parse().map_err(|_| format!("go {limit} needs a whole number, not {}", quoted(word)))
}

/// Clients report an overdrawn clock as negative, and still expect a move.
fn time(limit: &str, word: &str) -> Result<Duration, String> {
    match word.parse::<f64>() {
        Ok(millis) if millis.is_finite() => {
            Ok(Duration::from_millis((millis as u64).min(LONGEST_TIME)))
        }
        _ => Err(format!("go {limit} needs a number of milliseconds, not {}", quoted(word))),
    }
}

/// The start of a client's word, safe to send back.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", tilewright_engine::phrases::excerpt(word))
}
