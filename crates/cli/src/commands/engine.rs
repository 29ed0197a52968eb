//! `tilewright engine`.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use tilewright::{PlayerSpec, parse_duration};
use tilewright_protocols::UgiServer;

use crate::games::{GameCommand, GameName, ToolGame};
use crate::output;

/// Serve a player to another program, over standard input and output
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright engine tetress --player mobility:weights=my.toml,threads=2
  printf 'position startpos\\ngo depth 3\\n' | tilewright engine tetress")]
pub struct Engine {
    /// The game
    pub game: GameName,
    /// The protocol to speak
    #[arg(long, value_name = "P", default_value = "ugi", ignore_case = true)]
    protocol: Protocol,
    /// Who plays: a name with options
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// The time for a move when the protocol sets no limit
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_duration)]
    time: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Protocol {
    /// The Universal Game Interface
    Ugi,
}

impl GameCommand for Engine {
    fn run<G: ToolGame>(self) -> Result<()> {
        ensure!(
            self.player.budget.clock.is_none(),
            "--player: an engine takes its clock from the protocol"
        );
        match self.protocol {
            Protocol::Ugi => {
                let server =
                    UgiServer::<G>::new(self.player, &mut output::warn).context("--player")?;
                Ok(server.move_time(self.time).serve(io::stdin().lock(), io::stdout())?)
            }
        }
    }
}
