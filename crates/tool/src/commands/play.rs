//! `tilewright play`.

use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use tilewright_engine::{Budget, PlayerSpec, parse_duration};
use tilewright_viewer::{Host, NewGames};

use crate::game_list::GameList;
use crate::output;
use crate::start::Start;

/// No browser blocks these, and no system hands them out to connections.
const HOME_PORTS: Range<u16> = 20_000..30_000;
/// How many of the ports after a game's own are tried.
const SPARE_PORTS: usize = 100;

/// Play against the engine, or watch it, on a page in your browser
///
/// It prints the page's address, and serves it to this computer alone until Ctrl-C.
#[derive(Args)]
pub struct Play {
    /// The game
    pub game: String,
    /// The port on 127.0.0.1; 0 is any that is free [default: the game's own]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The engine: a name with options, or 'cmd:COMMAND LINE'. Its level is the page's first choice
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// The most time for a move or a hint [default: 1s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    #[command(flatten)]
    start: Start,
}

impl Play {
    /// Runs the command.
    pub fn run(self, list: &GameList) -> Result<()> {
        let (game, budget) = (list.find(&self.game)?, Budget::new().time(self.time));
        let name = if self.player.is_program() {
            self.player.to_string()
        } else {
            list.name_of(game, &self.player).unwrap_or("Tilewright".to_owned())
        };
        let opening = self.start.record(game)?;
        // A file's game is taken up once. A position or a board is what every game begins with.
        let is_resumed = self.start.file().is_some()
            && !(opening.moves.is_empty() && opening.players.is_empty());
        let host = Host::new(opening, name, self.player, budget, &mut output::warn);
        let host = host.context("--player")?.file(self.start.file());
        let host = match (is_resumed, self.start.is_given()) {
            (true, _) => host.new_games(NewGames::DealtAfterOpening),
            (false, true) => host,
            (false, false) => host.new_games(NewGames::Dealt),
        };
        let listener = match self.port {
            Some(port) => listen(port)?,
            None => listen_at_home(game.info().name)?,
        };
        output::line(format_args!("http://{}/", listener.local_addr()?))?;
        output::note("Open that address in a browser. Ctrl-C stops the server.");
        tilewright_viewer::serve(host, listener)
    }
}

fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))
}

/// A browser keeps games by address, so a game has the same port on every run and in every version.
fn listen_at_home(game: &str) -> Result<TcpListener> {
    let hash =
        game.bytes().fold(0_u16, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let home = HOME_PORTS.start + hash % (HOME_PORTS.end - HOME_PORTS.start);
    listen(home).or_else(|error| {
        let next = (home + 1..).take(SPARE_PORTS).find_map(|port| listen(port).ok());
        let listener = next.ok_or(error)?;
        output::warn(format_args!(
            "port {home} is taken, and the games that were played there are listed only there"
        ));
        Ok(listener)
    })
}
