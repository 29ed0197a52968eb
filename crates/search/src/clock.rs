//! A game clock, and how much of it a move gets.

use std::time::Duration;

/// No search plans to spend this last part of a game clock. It pays for the time that passes outside
/// the search, and for the least that each remaining move costs.
const CLOCK_RESERVE: Duration = Duration::from_millis(30);

/// One side's time for the rest of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What is left now.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
}

impl Clock {
    /// A clock with `remaining` left, which gains `increment` after each move.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment }
    }
}

/// The time for a search that has no iterations to stop between, from its soft and hard limits.
pub(crate) fn due((soft, hard): (Duration, Duration)) -> Duration {
    soft.saturating_add(soft / 2).min(hard)
}

/// The soft and hard limits for a move that deserves `share` of the clock.
pub(crate) fn allot(clock: Clock, share: f64) -> (Duration, Duration) {
    let usable = clock.remaining.saturating_sub(CLOCK_RESERVE).as_secs_f64();
    let target = usable * share + clock.increment.as_secs_f64() * 0.9;
    let seconds = |seconds: f64| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    // An iteration takes about as long again as all before it, so these average out at the target.
    let hard = (target * 2.5).min(usable * 0.6);
    (seconds((target * 0.65).min(hard)), seconds(hard))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_never_gets_the_whole_clock() {
        let times = [0, 1, 30, 5_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.into_iter().flat_map(|a| times.map(|b| (a, b))) {
            for share in [0.0, 0.02, 1.0, 7.0, -1.0, f64::NAN] {
                let (soft, hard) = allot(Clock::new(remaining, increment), share);
                assert!(soft <= hard && hard <= remaining.mul_f64(0.61), "{remaining:?} {share}");
            }
        }
    }

    #[test]
    fn no_number_of_moves_eats_into_the_reserve() {
        let mut remaining = Duration::from_secs(1);
        for _ in 0..200 {
            let (_, hard) = allot(Clock::new(remaining, Duration::ZERO), 0.25);
            remaining = remaining.saturating_sub(hard);
        }
        assert_eq!(remaining.as_millis(), CLOCK_RESERVE.as_millis());
    }
}
