//! What `perft` and `bench` share: how long to repeat, and what to do with the timings.

mod baseline;

use std::hint::black_box;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};
use tilewright_engine::parse_duration;
use tilewright_engine::timing::{Timing, Work, by_turns, repeat};

use self::baseline::{Baseline, Verdict};
pub use self::baseline::{Judgement, Measurement};
use crate::output;

/// A verdict is worth a longer look than a rate.
const BASELINE_BUDGET: Duration = Duration::from_secs(3);

/// A single run of quick work would be cold, and could not be compared with a warm one.
const LEAST_BASELINE_BUDGET: Duration = Duration::from_millis(10);

/// Work that seems slower is timed up to this many times, and keeps its best.
const ATTEMPTS: usize = 3;

#[derive(Args)]
#[command(next_help_heading = "Timing")]
pub struct TimingOptions {
    /// Repeat the work for about this long, or with 0 do it once
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    repeat_for: Option<Duration>,
    /// Keep the timing in this file
    #[arg(long, value_name = "FILE")]
    save_baseline: Option<PathBuf>,
    /// Compare with the timing in this file, and exit with status 1 if this one is slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much slower it may be, beyond the spread of the two timings
    #[arg(long, value_name = "PERCENT", default_value = "5", requires = "baseline")]
    tolerance: u32,
}

impl TimingOptions {
    fn has_baseline(&self) -> bool {
        self.baseline.is_some() || self.save_baseline.is_some()
    }

    /// Reads the baseline, so that a bad file is refused before any work is done. Without one, work
    /// is repeated for `usual`.
    pub fn timer(&self, usual: Duration) -> Result<Timer<'_>> {
        if let Some(path) = &self.save_baseline {
            Baseline::check_replaceable(path).context("--save-baseline")?;
        }
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose();
        let budget = if self.has_baseline() {
            self.repeat_for.unwrap_or(BASELINE_BUDGET).max(LEAST_BASELINE_BUDGET)
        } else {
            self.repeat_for.unwrap_or(usual)
        };
        Ok(Timer {
            options: self,
            budget,
            baseline: baseline.context("--baseline")?,
            measured: Vec::new(),
            is_slower: false,
        })
    }
}

/// Takes one command's timings.
pub struct Timer<'a> {
    options: &'a TimingOptions,
    pub budget: Duration,
    baseline: Option<Baseline>,
    measured: Vec<Measurement>,
    is_slower: bool,
}

/// Times work by turns, as [`by_turns`] does.
pub type Turns<'a> = &'a mut dyn FnMut(&mut [Work<anyhow::Error>]) -> Result<Vec<Timing>>;

impl Timer<'_> {
    pub fn has_baseline(&self) -> bool {
        self.options.has_baseline()
    }

    /// The depth at which the baseline timed this work.
    pub fn saved_depth(&self, name: &str) -> Option<u32> {
        let saved = self.baseline.as_ref()?.named(name)?;
        saved.work.get("depth")?.as_u64()?.try_into().ok()
    }

    /// Has `measure` time its work through the function that it is given, and say what a baseline
    /// should keep. It gives whatever else `measure` found, and the judgement if there is one.
    pub fn measure<T>(
        &mut self,
        measure: &mut dyn FnMut(Turns) -> Result<(Measurement, T)>,
    ) -> Result<(T, Option<Judgement>)> {
        let (mut measurement, mut found) = self.attempt(measure)?;
        let mut judgement = self.judge(&measurement)?;
        for _ in 1..ATTEMPTS {
            let Some(slower) = judgement.as_ref().filter(|it| it.verdict == Verdict::Slower) else {
                break;
            };
            let (next, next_found) = self.attempt(measure)?;
            let second = self
                .judge(&next)?
                .filter(|second| second.verdict != Verdict::Slower || second.ratio < slower.ratio);
            if second.is_some() {
                (measurement, found, judgement) = (next, next_found, second);
            }
        }
        self.is_slower |= judgement.as_ref().is_some_and(|it| it.verdict == Verdict::Slower);
        self.measured.push(measurement);
        Ok((found, judgement))
    }

    /// For a baseline, a fixed loop takes turns with the work, and so tells the machine's pace.
    fn attempt<T>(
        &self,
        measure: &mut dyn FnMut(Turns) -> Result<(Measurement, T)>,
    ) -> Result<(Measurement, T)> {
        let mut loop_seconds = 0.0;
        let (measurement, found) = measure(&mut |works| {
            if !self.has_baseline() {
                return by_turns(works, self.budget);
            }
            let mut fixed = |runs| Ok(repeat(runs, fixed_loop));
            let mut all: Vec<Work<_>> = works.iter_mut().map(|work| &mut **work as _).collect();
            all.push(&mut fixed);
            let mut timings = by_turns(&mut all, self.budget)?;
            loop_seconds = timings.pop().map_or(0.0, |timing| timing.seconds);
            Ok(timings)
        })?;
        Ok((Measurement { loop_seconds, ..measurement }, found))
    }

    fn judge(&self, measurement: &Measurement) -> Result<Option<Judgement>> {
        let tolerance = f64::from(self.options.tolerance) / 100.0;
        let judged = self.baseline.as_ref().map(|baseline| baseline.judge(measurement, tolerance));
        judged.transpose().context("--baseline")
    }

    /// Saves the timings if that was asked for, and fails if any was slower than its baseline.
    pub fn finish(self) -> Result<()> {
        let TimingOptions { baseline, save_baseline, .. } = self.options;
        if self.is_slower && save_baseline == baseline {
            output::note(format_args!("The baseline stays as it was"));
        } else if let Some(path) = save_baseline {
            Baseline::write(path, self.measured).context("--save-baseline")?;
            output::note(format_args!("Saved the baseline in {}", path.display()));
        }
        if self.is_slower { Err(output::Failed.into()) } else { Ok(()) }
    }
}

/// Several chains at once keep a core as busy as a move generator does, so it feels a neighbour on
/// that core as well as the clock rate. Baselines hold its time, so it must never change.
fn fixed_loop() -> u64 {
    let [mut a, mut b, mut c, mut d] = black_box([1_u64, 2, 3, 4]);
    let mut steps = black_box(10_000_u32);
    while steps > 0 {
        a = (a ^ (a >> 7)).wrapping_add(b);
        b = (b ^ (b << 9)).wrapping_add(c);
        c = (c ^ (c >> 11)).wrapping_add(d);
        d = (d ^ (d << 13)).wrapping_add(1);
        steps -= 1;
    }
    a
}

/// The fields of a timing of `count` things.
pub fn json(timing: &Timing, count: u64) -> Value {
    json!({
        "seconds": timing.seconds,
        "spread": timing.spread,
        "runs": timing.runs,
        "per_second": timing.per_second(count),
    })
}
