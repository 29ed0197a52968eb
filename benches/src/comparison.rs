//! Ratios of two timings within one run.

use std::time::Duration;

use criterion::{Criterion, SamplingMode};

/// Runs criterion benchmarks, and prints their ratios when they are done.
pub struct Comparison {
    criterion: Criterion,
    rows: Vec<String>,
}

impl Default for Comparison {
    fn default() -> Self {
        let criterion = Criterion::default()
            .sample_size(10)
            .warm_up_time(Duration::from_millis(100))
            .measurement_time(Duration::from_millis(500));
        Self { criterion: criterion.configure_from_args(), rows: Vec::new() }
    }
}

impl Comparison {
    /// Benchmarks `ours`, and notes how many times faster it is than `theirs`. Each says how long
    /// it took. They run by turns, so that the machine's changes of pace touch both alike.
    pub fn compare(
        &mut self,
        group: &str,
        name: &str,
        mut theirs: impl FnMut() -> Duration,
        mut ours: impl FnMut() -> Duration,
    ) {
        let mut pairs = Vec::new();
        let mut benchmarks = self.criterion.benchmark_group(group);
        benchmarks.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|runs| {
                let before = pairs.len();
                pairs.extend((0..runs).map(|_| (theirs(), ours())));
                pairs[before..].iter().map(|&(_, ours)| ours).sum()
            });
        });
        let ratio = |&(theirs, ours): &(Duration, Duration)| theirs.div_duration_f64(ours);
        pairs.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        if let Some(median @ (theirs, ours)) = pairs.get(pairs.len() / 2) {
            let (label, ratio) = (format!("{group}, {name}"), ratio(median));
            self.rows.push(format!("{label:<48} {theirs:>9.1?} / {ours:>9.1?} = {ratio:5.2}×"));
        }
    }

    /// Prints the ratios.
    pub fn finish(self) {
        println!("\n{}", self.rows.join("\n"));
    }
}
