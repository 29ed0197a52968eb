//! `tilewright engine`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tilewright_catalogue::any::EngineOptions;
use tilewright_engine::{PlayerSpec, parse_duration};

use crate::flags::{self, ProtocolFlags};
use crate::game_list::GameList;
use crate::output;
use crate::setup::RulesOption;

/// Serve a player to another program, over standard input and output
#[derive(Args)]
pub struct Engine {
    /// The game
    game: String,
    // Its help lists those of the program's games.
    #[arg(long, value_name = "P")]
    protocol: Option<String>,
    /// Who plays: a name with options
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// The time for a move when the protocol sets no limit [default: 1s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    #[command(flatten)]
    rules: RulesOption,
    #[command(flatten)]
    flags: ProtocolFlags,
}

impl Engine {
    /// Serves until the protocol ends.
    pub fn run(self, list: &GameList) -> Result<()> {
        let game = list.find(&self.game)?;
        let (name, spoken) = (game.info().name, game.protocols());
        let first = spoken.first().with_context(|| format!("{name} has no protocol"))?;
        let wanted = self.protocol.as_deref().unwrap_or(first);
        let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
        let index =
            spoken.iter().position(|name| plain(name) == plain(wanted)).with_context(|| {
                format!("--protocol: {name} is played over {}, not {wanted}", spoken.join(" or "))
            })?;
        flags::check_protocol(&self.flags.0, game, spoken[index])?;
        ensure!(
            self.player.budget.clock.is_none(),
            "--player: an engine takes its clock from the protocol"
        );
        let mut options = EngineOptions::new(self.player);
        (options.name, options.time) = (list.name_of(game, &options.player), self.time);
        options.flags = self.flags.0;
        self.rules.get().start(game)?.serve(index, options, &mut output::warn)
    }
}
