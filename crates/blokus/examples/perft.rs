//! Times Duo's move generator: `perft DEPTH [MOVE…]`.
//!
//! The same paths are counted in three ways, from the least work for each to the most.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tilewright_blokus::{Duo, Position};
use tilewright_core::{Game, perft};
use tilewright_simd::VectorPath;

/// A count is repeated for at least this long.
const SAMPLE: Duration = Duration::from_millis(300);

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let depth = arguments.next().and_then(|depth| depth.parse().ok()).filter(|&depth| depth > 0);
    let depth = depth.ok_or("usage: perft DEPTH [MOVE…], with a depth of at least 1")?;
    let mut position = Position::<Duo>::default();
    for word in arguments {
        position.try_play(word.parse()?)?;
    }
    println!("vector path: {}", VectorPath::from_env()?);
    time("last two plies counted", || perft(black_box(&position), depth));
    time("last ply counted", || paths(black_box(&position), depth, &Game::count_moves));
    time("last ply listed", || paths(black_box(&position), depth, &list_moves));
    Ok(())
}

fn paths(position: &Position<Duo>, depth: u32, last: &impl Fn(&Position<Duo>) -> usize) -> u64 {
    if depth == 1 {
        return last(position) as u64;
    }
    let mut count = 0;
    position.for_each_move(|mv| count += paths(&position.after(mv), depth - 1, last));
    count
}

fn list_moves(position: &Position<Duo>) -> usize {
    let mut count = 0;
    position.for_each_move(|mv| {
        black_box(mv);
        count += 1;
    });
    count
}

fn time(method: &str, count: impl Fn() -> u64) {
    let (start, mut runs, mut paths) = (Instant::now(), 0, 0);
    while start.elapsed() < SAMPLE {
        paths = count();
        runs += 1;
    }
    let seconds = start.elapsed().as_secs_f64() / f64::from(runs);
    let (millis, rate) = (seconds * 1e3, paths as f64 / seconds / 1e6);
    println!("{method:<24}{paths} paths in {millis:.2} ms, {rate:.0} M/s");
}
