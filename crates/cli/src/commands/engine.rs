//! `tilewright engine`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use tilewright::{Notation, PlayerSpec, parse_duration};

use crate::games::{GameCommand, GameName, ToolGame};
use crate::setup::RulesOption;

/// Serve a player to another program, over standard input and output
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright engine tetress --player mobility:weights=my.toml,threads=2
  printf 'position startpos\\ngo depth 3\\n' | tilewright engine tetress
  printf 'genmove b\\nshowboard\\n' | tilewright engine blokus-duo
  tilewright engine blokus-duo --protocol blokus-hacker --seat 2 --folder Blokus2
  printf '1\\n4 0\\n' | tilewright engine tetris2")]
pub struct Engine {
    /// The game
    pub game: GameName,
    /// The protocol to speak [default: the game's usual one]
    #[arg(long, value_name = "P", ignore_case = true)]
    pub protocol: Option<Protocol>,
    /// Who plays: a name with options
    #[arg(long, value_name = "SPEC", default_value = "default")]
    pub player: PlayerSpec,
    /// The time for a move when the protocol sets no limit [default: 1s], or for the first turn of
    /// codingame [default: 20s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub time: Option<Duration>,
    #[command(flatten)]
    rules: RulesOption,
    /// For botzone: ask not to be restarted between turns
    #[arg(long)]
    pub keep_running: bool,
    /// For blokus-hacker: play as player 1 or 2 [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=2))]
    pub seat: Option<u8>,
    /// For blokus-hacker: where the referee keeps its files [default: .]
    #[arg(long, value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

/// The `--protocol` argument.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Protocol {
    /// The Universal Game Interface, for tetress
    Ugi,
    /// The Go Text Protocol as Pentobi speaks it, for the blokus games
    Gtp,
    /// The files of a USTC referee, for blokus-duo
    #[value(alias = "blokushacker")]
    BlokusHacker,
    /// Botzone's simple and JSON interaction, for tetris2
    Botzone,
    /// The whole board on each turn, for samegame
    Codingame,
}

impl Protocol {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

impl GameCommand for Engine {
    fn run<G: ToolGame>(self) -> Result<()> {
        self.check(G::View::NAME, G::PROTOCOLS)?;
        self.rules.start(G::any())?.downcast::<G>()?.clone().serve(self)
    }
}

impl Engine {
    /// The time for a move, unless `--time` gives another.
    pub const MOVE_TIME: Duration = Duration::from_secs(1);

    fn check(&self, game: &str, spoken: &[Protocol]) -> Result<()> {
        let protocol = self.protocol.unwrap_or(spoken[0]);
        let names: Vec<_> = spoken.iter().map(|protocol| protocol.name()).collect();
        ensure!(
            spoken.contains(&protocol),
            "--protocol: {game} is played over {}, not {}",
            names.join(" or "),
            protocol.name()
        );
        for (option, is_given, owner) in [
            ("--keep-running", self.keep_running, Protocol::Botzone),
            ("--seat", self.seat.is_some(), Protocol::BlokusHacker),
            ("--folder", self.folder.is_some(), Protocol::BlokusHacker),
        ] {
            ensure!(!is_given || protocol == owner, "{option} is for --protocol {}", owner.name());
        }
        ensure!(
            self.player.budget.clock.is_none(),
            "--player: an engine takes its clock from the protocol"
        );
        Ok(())
    }
}
