//! The bot's own part of the single file. Its argument, which `CodinGame` never gives, is the first
//! turn's time in milliseconds.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use super::codingame::CodinGameServer;
use super::evaluation::Evaluation;
use super::planner::Planner;
use tilewright_search::beam::{Alone, Beam};

/// Of the 768 that `CodinGame` allows.
const MEGABYTES: usize = 600;

/// `digits` are the bits of the network's parameters, eight to each, which is shorter than decimals.
pub(super) fn play(digits: &str) -> io::Result<()> {
    let bits =
        (0..digits.len()).step_by(8).flat_map(|at| u32::from_str_radix(&digits[at..at + 8], 16));
    let parameters: Vec<_> = bits.map(f32::from_bits).collect();
    let mut planner = Planner::new(Evaluation::new(&parameters));
    let time =
        std::env::args().nth(1).and_then(|word| word.parse().ok()).map(Duration::from_millis);
    let server = time.into_iter().fold(CodinGameServer::new(), CodinGameServer::first_turn);
    server.serve(io::stdin().lock(), io::stdout(), |position, time| {
        let limits = Beam::new().megabytes(MEGABYTES).time(time);
        let plan = planner.plan(position, limits, &Alone, &mut |_| ControlFlow::Continue(()));
        plan.moves.first().copied()
    })
}
