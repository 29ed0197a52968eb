//! The limits that `go` sets.

use std::time::Duration;

use tilewright_engine::search::{Clock, PonderHandle, StopHandle};
use tilewright_engine::{Budget, Side};

use crate::Dialect;

/// The longest time that is taken at its word: a year, in milliseconds.
const LONGEST_TIME: u64 = 365 * 24 * 60 * 60 * 1000;

/// A request to search.
#[derive(Clone)]
pub(super) struct Go {
    /// Whether `bestmove` must wait for `stop`.
    pub infinite: bool,
    /// Present if it is on the opponent's time.
    pub ponder: Option<PonderHandle>,
    /// The first word that was passed over. UCI and UAI ask that unknown ones be.
    pub ignored: Option<String>,
    /// Ends this search, even before it has begun.
    pub stop: StopHandle,
    budget: Budget,
    remaining: [Option<Duration>; 2],
    increment: [Duration; 2],
}

impl Go {
    /// Reads what follows `go`, or says what is wrong with it.
    pub fn parse(arguments: &str, dialect: Dialect) -> Result<Self, String> {
        let mut go = Self {
            infinite: false,
            ponder: None,
            ignored: None,
            stop: StopHandle::new(),
            budget: Budget::default(),
            remaining: [None; 2],
            increment: [Duration::ZERO; 2],
        };
        let mut words = arguments.split_whitespace();
        while let Some(word) = words.next() {
            let mut next = || words.next().unwrap_or_default();
            let keyword = word.to_ascii_lowercase();
            let side = |suffix| {
                dialect.sides().iter().position(|&side| keyword.strip_suffix(suffix) == Some(side))
            };
            if let Some(side) = side("time") {
                go.remaining[side] = Some(time(word, next())?);
                continue;
            }
            if let Some(side) = side("inc") {
                go.increment[side] = time(word, next())?;
                continue;
            }
            match keyword.as_str() {
                "infinite" => go.infinite = true,
                "ponder" => go.ponder = Some(PonderHandle::new()),
                "depth" => {
                    go.budget.depth = Some(count(word, next())?.try_into().unwrap_or(u32::MAX));
                }
                "nodes" => go.budget.nodes = Some(count(word, next())?),
                "movetime" => go.budget.time = Some(time(word, next())?),
                // Match runners send it, but the player knows better how long its game lasts.
                "movestogo" => _ = count(word, next())?,
                _ if dialect != Dialect::Ugi => _ = go.ignored.get_or_insert_with(|| quoted(word)),
                _ => return Err(format!("go has no limit called {}", quoted(word))),
            }
        }
        Ok(go)
    }

    /// Whether `bestmove` must wait for a word from the client.
    pub fn is_open_ended(&self) -> bool {
        let is_pondering = self.ponder.as_ref().is_some_and(|ponder| !ponder.is_hit());
        (self.infinite || is_pondering) && !self.stop.is_stopped()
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
