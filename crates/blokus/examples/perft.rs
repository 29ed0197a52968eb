//! Times Duo's move generator on one thread: `perft METHOD DEPTH [MOVE…]`.
//!
//! Every method finds the same number of paths. `replies` counts the last two plies together, as
//! [`perft`] does; `count` counts the last ply; `list` visits each move of it.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tilewright_blokus::{Duo, Position};
use tilewright_core::{Game, perft};
use tilewright_simd::VectorPath;

const USAGE: &str = "usage: perft replies|count|list DEPTH [MOVE…], with a depth of at least 1";

/// The count is repeated for at least this long.
const SAMPLE: Duration = Duration::from_millis(500);

fn main() -> ExitCode {
    if let Err(error) = run() {
        eprintln!("{error}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let method: fn(&Position<Duo>, u32) -> u64 = match arguments.next().as_deref() {
        Some("replies") => perft,
        Some("count") => |position, depth| paths(position, depth, &Game::count_moves),
        Some("list") => |position, depth| paths(position, depth, &list_moves),
        _ => return Err(USAGE.into()),
    };
    let depth = arguments.next().and_then(|depth| depth.parse().ok());
    let depth = depth.filter(|&depth| depth > 0).ok_or(USAGE)?;
    let mut position = Position::default();
    for word in arguments {
        position.try_play(word.parse()?)?;
    }
    let path = VectorPath::from_env()?;

    let (start, mut runs, mut count) = (Instant::now(), 0, 0);
    while start.elapsed() < SAMPLE {
        count = method(black_box(&position), depth);
        runs += 1;
    }
    let millis = start.elapsed().as_secs_f64() * 1e3 / f64::from(runs);
    println!("{count} paths, {runs} runs of {millis:.2} ms on {path}");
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
