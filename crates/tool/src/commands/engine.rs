//! `tilewright engine`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use tilewright_catalogue::any::EngineOptions;
use tilewright_engine::{PlayerSpec, parse_duration};

use crate::setup::RulesOption;
use crate::{Tool, output};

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
    game: String,
    /// The protocol to speak: ugi, gtp, blokus-hacker, botzone or codingame [default: the game's usual one]
    #[arg(long, value_name = "P")]
    protocol: Option<String>,
    /// Who plays: a name with options
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// The time for a move when the protocol sets no limit [default: 1s], or for the first turn of
    /// codingame [default: 20s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    #[command(flatten)]
    rules: RulesOption,
    /// For botzone: ask not to be restarted between turns
    #[arg(long)]
    keep_running: bool,
    /// For blokus-hacker: play as player 1 or 2 [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=2))]
    seat: Option<u8>,
    /// For blokus-hacker: where the referee keeps its files [default: .]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Engine {
    /// Serves until the protocol ends.
    pub fn run(self, tool: &Tool) -> Result<()> {
        let game = tool.find(&self.game)?;
        let (name, spoken) = (game.info().name, game.protocols());
        let usual = spoken.first().with_context(|| format!("{name} has no protocol"))?;
        let wanted = self.protocol.as_deref().unwrap_or(usual);
        let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
        let index =
            spoken.iter().position(|name| plain(name) == plain(wanted)).with_context(|| {
                format!("--protocol: {name} is played over {}, not {wanted}", spoken.join(" or "))
            })?;
        for (option, is_given, owner) in [
            ("--keep-running", self.keep_running, "botzone"),
            ("--seat", self.seat.is_some(), "blokus-hacker"),
            ("--folder", self.folder.is_some(), "blokus-hacker"),
        ] {
            ensure!(!is_given || spoken[index] == owner, "{option} is for --protocol {owner}");
        }
        ensure!(
            self.player.budget.clock.is_none(),
            "--player: an engine takes its clock from the protocol"
        );
        let mut options = EngineOptions::new(self.player);
        (options.name, options.time) = (tool.name_of(game, &options.player), self.time);
        (options.keep_running, options.seat, options.folder) =
            (self.keep_running, self.seat, self.folder);
        self.rules.get().start(game)?.serve(index, options, &mut output::warn)
    }
}
