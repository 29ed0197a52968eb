//! The bot's own part of the single file. Its argument, which `CodinGame` never gives, is the first
//! turn's time in milliseconds, or `nodes=N` to search so many at every turn whatever the time.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use super::codingame::CodinGameServer;
use super::count_network::CountNetwork;
use super::planner::Planner;
use tilewright_search::beam::{Alone, Beam};

/// Of the 768 that `CodinGame` allows.
const MEGABYTES: usize = 600;

/// `digits` are the bits of the network's parameters, eight to each, which is shorter than decimals.
pub(super) fn play(digits: &str) -> io::Result<()> {
    let bits =
        (0..digits.len()).step_by(8).flat_map(|at| u32::from_str_radix(&digits[at..at + 8], 16));
    let parameters: Vec<_> = bits.map(f32::from_bits).collect();
    let mut planner = Planner::new(CountNetwork::new(&parameters));
    let argument = std::env::args().nth(1).unwrap_or_default();
    let time = argument.parse().ok().map(Duration::from_millis);
    let nodes = argument.strip_prefix("nodes=").and_then(|nodes| nodes.parse().ok());
    let server = time.into_iter().fold(CodinGameServer::new(), CodinGameServer::first_turn);
    server.serve(io::stdin().lock(), io::stdout(), |position, time| {
        let beam = Beam::new().megabytes(MEGABYTES);
        let limits = nodes.map_or(beam.time(time), |nodes| beam.nodes(nodes));
        let plan = planner.plan(position, limits, &Alone, &mut |_| ControlFlow::Continue(()));
        plan.moves.first().copied()
    })
}
