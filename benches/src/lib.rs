//! What Tilewright's benchmarks share: positions, a scalar baseline, and ratios within one run.

pub mod baseline;

use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use tilewright::tetress::{Position, bench_positions};
use tilewright::{Player, Roster};

/// The bench positions, by stage of the game.
pub fn stages() -> Vec<(&'static str, Vec<Position>)> {
    let positions = bench_positions();
    ["opening", "middle", "late"].into_iter().zip(positions.chunks(3).map(Vec::from)).collect()
}

/// The built-in player that `spec` describes.
///
/// # Panics
///
/// If there is none.
pub fn player(spec: &str) -> Box<dyn Player<Position>> {
    Position::player(&spec.parse().expect("a valid spec"), &mut drop).expect("a built-in player")
}

/// Whether `cargo bench` started this program; `cargo test --all-targets` starts it too.
pub fn is_benchmarking() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

/// How long `work` takes.
pub fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    std::hint::black_box(work());
    start.elapsed()
}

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
            .measurement_time(Duration::from_millis(700));
        Self { criterion: criterion.configure_from_args(), rows: Vec::new() }
    }
}

impl Comparison {
    /// The median of what `run` says that it took, unless the command line filters it out.
    pub fn measure(
        &mut self,
        group: &str,
        name: &str,
        mut run: impl FnMut() -> Duration,
    ) -> Option<Duration> {
        let mut samples = Vec::new();
        let mut group = self.criterion.benchmark_group(group);
        group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
            bencher.iter_custom(|runs| {
                let total: Duration = (0..runs).map(|_| run()).sum();
                samples.push(total.div_f64(runs as f64));
                total
            });
        });
        // The earlier ones were criterion's warm-up.
        let mut samples = samples.split_off(samples.len().saturating_sub(10));
        samples.sort();
        samples.get(samples.len() / 2).copied()
    }

    /// Notes how many times faster `ours` is than `theirs`.
    pub fn compare(&mut self, label: &str, theirs: Option<Duration>, ours: Option<Duration>) {
        if let (Some(theirs), Some(ours)) = (theirs, ours) {
            let ratio = theirs.div_duration_f64(ours);
            self.rows.push(format!("{label:<56} {theirs:>9.1?} / {ours:>9.1?} = {ratio:5.2}×"));
        }
    }

    /// Prints the ratios.
    pub fn finish(self) {
        println!("\n{}", self.rows.join("\n"));
    }
}
