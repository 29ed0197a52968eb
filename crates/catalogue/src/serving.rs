//! Serving a player over a protocol.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};
use tilewright_engine::{Contest, PlayerSpec, Players, TwoPlayer};
use tilewright_protocols::{Dialect, UgiServer};

use crate::{Flags, Warn};

/// What `engine` was asked to serve, on standard input and output.
#[non_exhaustive]
pub struct Serving<'a, C: Contest> {
    /// The start, under the rules that were asked for.
    pub start: C,
    /// The game's players.
    pub players: Players<C::View>,
    /// The command's options.
    pub options: EngineOptions,
    /// Prints a warning.
    pub warn: Warn<'a>,
}

/// The options of `engine`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Who plays.
    pub player: PlayerSpec,
    /// What the engine calls itself, in place of its player's name.
    pub name: Option<String>,
    /// The option `--time`.
    pub time: Option<Duration>,
    /// The protocol's own [flags](crate::Registration::flag).
    pub flags: Flags,
}

impl EngineOptions {
    /// Only the player is given.
    pub fn new(player: PlayerSpec) -> Self {
        Self { player, name: None, time: None, flags: Flags::default() }
    }

    /// The time for a move, where the protocol sets no limit: `--time`, or a second.
    pub fn move_time(&self) -> Duration {
        self.time.unwrap_or(Duration::from_secs(1))
    }
}

pub(crate) fn serve_ugi<C: Contest<View: TwoPlayer>>(
    serving: Serving<C>,
    dialect: Dialect,
) -> Result<()> {
    let Serving { start, players, options, warn } = serving;
    anyhow::ensure!(start.rules() == 0, "--rules: this protocol has only the default rules");
    let mut server =
        UgiServer::with_players(players, options.player.clone(), warn).context("--player")?;
    if let Some(name) = &options.name {
        server = server.named(name);
    }
    Ok(server
        .dialect(dialect)
        .move_time(options.move_time())
        .serve(io::stdin().lock(), io::stdout())?)
}
