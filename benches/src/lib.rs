//! What Tilewright's benchmarks share: positions, a scalar baseline, and ratios within one run.

pub mod baseline;
#[cfg(feature = "criterion")]
mod comparison;

use std::time::{Duration, Instant};

#[cfg(feature = "criterion")]
pub use comparison::Comparison;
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
