//! Timing work on a machine that is not quiet.
//!
//! ```
//! use std::convert::Infallible;
//! use std::hint::black_box;
//! use std::time::Duration;
//!
//! use tilewright::timing::{by_turns, repeat};
//! use tilewright::{Game, tetress::Position};
//!
//! let start = Position::default();
//! let mut list = |runs| Ok::<_, Infallible>(repeat(runs, || black_box(&start).move_list()));
//! let mut count = |runs| Ok(repeat(runs, || black_box(&start).count_moves()));
//! let timings = by_turns(&mut [&mut list, &mut count], Duration::from_millis(20))?;
//! println!("listing takes {}, and counting {}", timings[0], timings[1]);
//! # Ok::<(), Infallible>(())
//! ```

use std::fmt::{self, Display};
use std::hint::black_box;
use std::time::Duration;

use tilewright_core::Stopwatch;

use crate::phrases::grouped;

/// A batch is long enough for the clock to measure, and seldom long enough to be interrupted.
const SHORTEST_BATCH: Duration = Duration::from_micros(200);

/// Quick work is batched to take as long as the slowest beside it, up to this, so that both are
/// interrupted alike.
const LONGEST_BATCH: Duration = Duration::from_millis(20);

/// A round is the fastest of this many batches.
const BATCHES_TO_A_ROUND: usize = 5;

/// The fewest rounds that have a median between two others.
const FEWEST_ROUNDS: usize = 3;

/// Does some work this many times, and says how long that took without its set-up.
pub type Work<'a, E> = &'a mut dyn FnMut(u64) -> Result<Duration, E>;

/// How long one run of some work takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The median of the rounds. A round is the fastest of five batches that are far apart in time.
    pub seconds: f64,
    /// Half the distance between the rounds' quartiles, as a share of the median. One run has none.
    pub spread: Option<f64>,
    /// How many runs were timed.
    pub runs: u64,
}

impl Timing {
    /// The timing of a single run.
    pub fn once(elapsed: Duration) -> Self {
        Self { seconds: elapsed.as_secs_f64(), spread: None, runs: 1 }
    }

    /// The rate of something that one run does `count` times.
    pub fn per_second(&self, count: u64) -> u64 {
        (count as f64 / self.seconds.max(1e-10)) as u64
    }

    /// The median, to the nanosecond.
    pub fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    /// Other programs only ever slow a batch down, and they come in spells. So each round takes its
    /// batches from the whole of the time, and keeps the fastest.
    fn of(batches: &[f64], runs: u64) -> Self {
        let count = (batches.len() / BATCHES_TO_A_ROUND).max(FEWEST_ROUNDS).min(batches.len());
        let fastest =
            |round| batches[round..].iter().step_by(count).fold(f64::INFINITY, |a, &b| a.min(b));
        let mut rounds: Vec<_> = (0..count).map(fastest).collect();
        rounds.sort_by(f64::total_cmp);
        let seconds = rounds[(count - 1) / 2].midpoint(rounds[count / 2]);
        let between_quartiles = rounds[count - 1 - count / 4] - rounds[count / 4];
        let spread = (count > 1 && seconds > 0.0).then(|| between_quartiles / 2.0 / seconds);
        Self { seconds, spread, runs }
    }
}

impl Display for Timing {
    /// As in `1.25ms ± 0.4% over 380 runs`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2?}", self.duration())?;
        match self.spread {
            Some(spread) => write!(f, " ± {:.1}% over {} runs", 100.0 * spread, grouped(self.runs)),
            None => f.write_str(" in one run"),
        }
    }
}

/// How long `runs` calls of `work` take. The optimiser cannot drop what they give.
pub fn repeat<T>(runs: u64, mut work: impl FnMut() -> T) -> Duration {
    let began = Stopwatch::start();
    for _ in 0..runs {
        black_box(work());
    }
    began.elapsed()
}

/// Warms up each piece of work, and then times them by turns until `budget` is spent, so that the
/// machine's changes of pace touch all alike.
///
/// Work that takes a quarter of the budget needs no warming up, and work that takes all of it is
/// done only once.
///
/// # Errors
///
/// The first that any of the work gives.
pub fn by_turns<E>(works: &mut [Work<E>], budget: Duration) -> Result<Vec<Timing>, E> {
    let mut all = vec![Series::default(); works.len()];
    for (work, series) in works.iter_mut().zip(&mut all) {
        series.run(work, Duration::ZERO)?;
        series.is_long = series.spent >= budget / 4;
        while series.spent < budget / 20 {
            series.run(work, SHORTEST_BATCH)?;
        }
        if !series.is_long {
            (series.batches, series.runs) = (Vec::new(), 0);
        }
    }

    let slowest = all.iter().filter_map(|series| series.quickest).fold(0.0, f64::max);
    let length = Duration::from_secs_f64(slowest).clamp(SHORTEST_BATCH, LONGEST_BATCH);
    for turn in 0.. {
        let is_spent = all.iter().map(|series| series.spent).sum::<Duration>() >= budget;
        if works.is_empty() || (is_spent && turn >= FEWEST_ROUNDS) {
            break;
        }
        for (work, series) in works.iter_mut().zip(&mut all) {
            if !(is_spent && series.is_long) {
                series.run(work, length)?;
            }
        }
    }
    Ok(all.iter().map(|series| Timing::of(&series.batches, series.runs)).collect())
}

/// What is known of one piece of work.
#[derive(Clone, Default)]
struct Series {
    /// The seconds of a run, in each batch.
    batches: Vec<f64>,
    runs: u64,
    /// The fewest seconds that a run has cost, with its set-up.
    quickest: Option<f64>,
    spent: Duration,
    is_long: bool,
}

impl Series {
    /// Runs a batch of about this length, or else one run.
    fn run<E>(&mut self, work: &mut Work<E>, length: Duration) -> Result<(), E> {
        let runs = self.quickest.map_or(1, |run| ((length.as_secs_f64() / run) as u64).max(1));
        let began = Stopwatch::start();
        let timed = work(runs)?;
        // A coarse clock may see no time pass, and the budget must still run out.
        let cost = began.elapsed().max(timed).max(Duration::from_micros(1));
        // Work that the optimiser has removed costs nothing, and must not be batched without end.
        let run = (cost.as_secs_f64() / runs as f64).max(1e-10);
        self.quickest = Some(self.quickest.map_or(run, |known| known.min(run)));
        self.batches.push(timed.as_secs_f64() / runs as f64);
        self.runs += runs;
        self.spent = self.spent.saturating_add(cost);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::convert::Infallible;

    use super::*;

    /// The work in these tests only says how long it took, in units that dwarf the real time.
    const HOUR: Duration = Duration::from_secs(3600);

    #[test]
    fn a_cold_start_and_a_long_slow_spell_leave_the_median_alone() {
        let mut calls = 0;
        let mut work = |_| {
            calls += 1;
            Ok::<_, Infallible>(HOUR * if calls == 1 || (20..90).contains(&calls) { 2 } else { 1 })
        };
        let timing = by_turns(&mut [&mut work], HOUR * 200).unwrap()[0];
        assert_eq!((timing.duration(), timing.spread, timing.runs), (HOUR, Some(0.0), 120));
    }

    #[test]
    fn work_takes_turns_and_long_work_is_not_repeated() {
        let order = RefCell::new(String::new());
        let work = |name, hours| {
            let order = &order;
            move |_| {
                order.borrow_mut().push(name);
                Ok::<_, Infallible>(HOUR * hours)
            }
        };
        by_turns(&mut [&mut work('a', 1), &mut work('b', 2)], HOUR * 15).unwrap();
        assert_eq!(order.take(), "ababababab");
        let timings = by_turns(&mut [&mut work('a', 1), &mut work('b', 20)], HOUR * 15).unwrap();
        assert_eq!((order.take(), timings[1]), ("abaaa".to_owned(), Timing::once(HOUR * 20)));
    }

    #[test]
    fn the_spread_is_half_the_distance_between_the_quartiles() {
        let timing = Timing::of(&[0.011, 0.009, 0.010], 3);
        assert_eq!(timing.to_string(), "10.00ms ± 10.0% over 3 runs");
    }
}
