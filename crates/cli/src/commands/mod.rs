//! The tool's commands, one to a module.

mod analyse;
mod bench;
mod completions;
mod engine;
mod matches;
mod perft;
mod play;
mod replay;
mod selfplay;
mod solve;
mod stats;
mod tune;

use anyhow::Result;
use clap::Subcommand;
pub use engine::{Engine, Protocol};

/// A verb, with its arguments. Each one's help is on its own type.
#[derive(Subcommand)]
pub enum Command {
    Analyse(analyse::Analyse),
    Perft(perft::Perft),
    Bench(bench::Bench),
    Engine(Engine),
    Solve(solve::Solve),
    Replay(replay::Replay),
    Match(matches::Match),
    Stats(stats::Stats),
    Selfplay(selfplay::SelfPlay),
    Tune(tune::Tune),
    Play(play::Play),
    Completions(completions::Completions),
}

impl Command {
    /// Runs the command for the game that it names.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Analyse(command) => command.game.run(command),
            Self::Perft(command) => command.game.run(command),
            Self::Bench(command) => command.run_chosen(),
            Self::Engine(command) => command.game.run(command),
            Self::Solve(command) => command.run(),
            Self::Replay(command) => command.game.run(command),
            Self::Match(command) => command.game.run(command),
            Self::Tune(command) => command.run(),
            Self::Stats(command) => command.run(),
            Self::Selfplay(command) => command.run(),
            Self::Play(command) => command.game.run(command),
            Self::Completions(command) => command.run(),
        }
    }
}
