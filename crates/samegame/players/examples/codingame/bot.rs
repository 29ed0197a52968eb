//! The bot's own part of the single file. Its argument, which `CodinGame` never gives, is the first
//! turn's time in milliseconds, or `nodes=N` to search so many at every turn whatever the time.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use super::codingame::CodinGameServer;
use super::count_network::CountNetwork;
use super::planner::Planner;
use tilewright_search::beam::{Beam, Team};

/// Of the 768 that `CodinGame` allows.
const MEGABYTES: usize = 600;

/// `lines` hold the bits of the network's parameters, each as five digits in base 85.
pub(super) fn play(lines: &str) -> io::Result<()> {
    let digits: Vec<_> = lines.lines().flat_map(str::bytes).map(|digit| digit - b'#').collect();
    let bits = |five: &[u8]| five.iter().fold(0, |bits, &digit| bits * 85 + u32::from(digit));
    let parameters: Vec<_> = digits.chunks(5).map(bits).map(f32::from_bits).collect();
    let mut planner = Planner::new(CountNetwork::new(&parameters));
    let argument = std::env::args().nth(1).unwrap_or_default();
    let nodes = argument.strip_prefix("nodes=").and_then(|nodes| nodes.parse().ok());
    let mut server = CodinGameServer::new();
    if let Ok(milliseconds) = argument.parse() {
        server = server.first_turn(Duration::from_millis(milliseconds));
    }
    server.serve(io::stdin().lock(), io::stdout(), |position, time| {
        let beam = Beam::new().megabytes(MEGABYTES);
        let limits = nodes.map_or(beam.time(time), |nodes| beam.nodes(nodes));
        let plan = planner.plan(position, limits, &Team::default(), &mut |_| ControlFlow::Continue(()));
        plan.moves.first().copied()
    })
}
