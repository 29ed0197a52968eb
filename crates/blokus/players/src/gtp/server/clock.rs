//! GTP's clocks: main time, and then periods in which so many moves must be made.

use std::time::Duration;

use tilewright_engine::Budget;
use tilewright_engine::phrases::excerpt;
use tilewright_engine::search::Clock;

/// The longest time that is taken at its word: a year.
const LONGEST_SECONDS: f64 = 365.0 * 24.0 * 3600.0;

/// With overtime to fall back on, a move takes this part of the main time that is left.
const MAIN_TIME_SHARE: u32 = 8;

/// The part of a period that is spent; the rest is for the reply to arrive in.
const PERIOD_SHARE: f64 = 0.9;

/// A time, and how many moves it is for. Main time is for 0 moves.
#[derive(Clone, Copy)]
struct Period {
    time: Duration,
    moves: u32,
}

impl Period {
    fn parse(time: &str, moves: &str) -> Result<Self, String> {
        let not_a_count = |_| format!("{:?} is not a number of moves", excerpt(moves));
        Ok(Self { time: seconds(time)?, moves: moves.parse().map_err(not_a_count)? })
    }

    fn per_move(self) -> Duration {
        self.time.mul_f64(PERIOD_SHARE) / self.moves.max(1)
    }
}

/// Each seat's clock, which all its colours share. The default is to have none.
#[derive(Default)]
pub(super) struct Clocks {
    main: Option<Period>,
    overtime: Option<Period>,
    left: [Option<Period>; 4],
}

impl Clocks {
    /// The clocks that `time_settings` describes.
    pub fn new(main: &str, overtime: &str, moves: &str) -> Result<Self, String> {
        let (main, overtime) = (Period::parse(main, "0")?, Period::parse(overtime, moves)?);
        // Overtime for no moves is how the protocol says that there is no limit.
        if overtime.moves == 0 && !overtime.time.is_zero() {
            return Ok(Self::default());
        }
        let overtime = Some(overtime).filter(|period| !period.time.is_zero());
        Ok(Self { main: Some(main), overtime, left: [Some(main); 4] })
    }

    pub fn reset(&mut self) {
        self.left = [self.main; 4];
    }

    pub fn set_left(&mut self, seat: usize, time: &str, moves: &str) -> Result<(), String> {
        self.left[seat] = Some(Period::parse(time, moves)?);
        Ok(())
    }

    /// What a seat may spend on its next move.
    pub fn budget(&self, seat: usize) -> Budget {
        let mut budget = Budget::default();
        match (self.left[seat], self.overtime) {
            (None, _) => {}
            (Some(Period { time, moves: 0 }), None) => {
                budget.clock = Some(Clock::new(time, Duration::ZERO));
            }
            (Some(Period { time, moves: 0 }), Some(overtime)) => {
                budget.time = Some(time / MAIN_TIME_SHARE + overtime.per_move());
            }
            (Some(period), _) => budget.time = Some(period.per_move()),
        }
        budget
    }

    /// Keeps a seat's time, for controllers that send no `time_left`.
    pub fn charge(&mut self, seat: usize, mut spent: Duration) {
        let Some(left) = &mut self.left[seat] else { return };
        if let Some(overtime) = self.overtime.filter(|_| left.moves == 0 && spent > left.time) {
            spent = spent.saturating_sub(left.time);
            *left = overtime;
        }
        let time = left.time.saturating_sub(spent);
        self.left[seat] = match left.moves {
            1 => self.overtime.or(Some(*left)),
            moves => Some(Period { time, moves: moves.saturating_sub(1) }),
        };
    }
}

/// An overdrawn clock may be reported as negative, and still wants a move.
fn seconds(word: &str) -> Result<Duration, String> {
    match word.parse::<f64>() {
        Ok(time) if time.is_finite() => {
            Ok(Duration::from_secs_f64(time.clamp(0.0, LONGEST_SECONDS)))
        }
        _ => Err(format!("{:?} is not a number of seconds", excerpt(word))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(clocks: &Clocks, seat: usize) -> Option<u128> {
        clocks.budget(seat).time.map(|time| time.as_millis())
    }

    #[test]
    fn main_time_runs_into_periods_that_renew() {
        let mut clocks = Clocks::new("8", "20", "2").unwrap();
        assert_eq!(millis(&clocks, 0), Some(10_000));
        clocks.charge(0, Duration::from_secs(10));
        assert_eq!([millis(&clocks, 0), millis(&clocks, 1)], [Some(16_200), Some(10_000)]);
        clocks.charge(0, Duration::from_secs(16));
        assert_eq!(millis(&clocks, 0), Some(9000));
        clocks.reset();
        assert_eq!(millis(&clocks, 0), Some(10_000));
    }

    #[test]
    fn absolute_time_is_a_game_clock_and_no_moves_is_no_limit() {
        let mut clocks = Clocks::new("60", "0", "0").unwrap();
        clocks.charge(1, Duration::from_secs(15));
        clocks.set_left(0, "-2", "0").unwrap();
        let left = |seat| clocks.budget(seat).clock.unwrap().remaining.as_secs();
        assert_eq!([left(0), left(1)], [0, 45]);
        assert!(Clocks::new("0", "1", "0").unwrap().budget(0).is_empty());
    }
}
