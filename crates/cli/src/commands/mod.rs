//! The tool's commands, one to a module.

mod perft;
mod replay;

use anyhow::Result;
use clap::Subcommand;

/// A verb, with its arguments. Each one's help is on its own type.
#[derive(Subcommand)]
pub enum Command {
    Perft(perft::Perft),
    Replay(replay::Replay),
}

impl Command {
    /// Runs the command for the game that it names.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Perft(command) => command.game.run(command),
            Self::Replay(command) => command.game.run(command),
        }
    }
}
