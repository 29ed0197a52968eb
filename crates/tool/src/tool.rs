//! A list of games, and the command line over it.

use std::process::ExitCode;

use anyhow::Result;
use clap::{Command, FromArgMatches, Subcommand};
use tilewright_catalogue::Registration;
use tilewright_catalogue::any::{AnyGame, find};
use tilewright_engine::{Contest, PlayerSpec, VectorPath};

use crate::commands::Verb;
use crate::help::Help;
use crate::{flags, games, interrupt, output};

/// The exit status for bad input, which clap uses too.
const BAD_INPUT: u8 = 2;

/// A command-line program with every verb, for the games that it is given. See the
/// [crate's example](crate).
#[must_use]
pub struct Tool {
    pub(crate) name: &'static str,
    version: Option<&'static str>,
    pub(crate) games: Vec<&'static dyn AnyGame>,
}

impl Tool {
    /// A program with this name, and no game yet. A player of yours that is called `default` goes
    /// by the same name.
    pub fn new(name: &'static str) -> Self {
        Self { name, version: None, games: Vec::new() }
    }

    /// Sets what `--version` prints.
    pub fn version(self, version: &'static str) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Adds a game, in place of any with the same name.
    pub fn game<C: Contest>(mut self, game: Registration<C>) -> Self {
        let game = game.erase();
        self.games.retain(|other| other.info().name != game.info().name);
        self.games.push(game);
        self
    }

    /// Adds each built-in game whose feature is on, unless one of its name is there already.
    pub fn built_in_games(mut self) -> Self {
        for &game in games::all() {
            if self.find(game.info().name).is_err() {
                self.games.push(game);
            }
        }
        self
    }

    /// Does what the program's arguments say. Bad input gives a message and the status 2.
    pub fn run(self) -> ExitCode {
        match self.try_run() {
            Ok(status) => status,
            Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
            Err(error) if error.is::<output::Failed>() => ExitCode::FAILURE,
            Err(error) => {
                output::note(format_args!("error: {error:#}"));
                ExitCode::from(BAD_INPUT)
            }
        }
    }

    fn try_run(&self) -> Result<ExitCode> {
        let matches = self.command()?.get_matches();
        let verb = Verb::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some((_, arguments)) = matches.subcommand()
            && let Ok(Some(game)) = arguments.try_get_one::<String>("game")
        {
            flags::check(arguments, self.find(game)?, &self.games)?;
        }
        VectorPath::from_env()?;
        // Ctrl-C is one of an analysis's limits.
        let is_analysis = matches!(verb, Verb::Analyse { .. });
        verb.run(self)?;
        let is_cut_short = interrupt::happened() && !is_analysis;
        Ok(if is_cut_short { ExitCode::from(interrupt::STATUS) } else { ExitCode::SUCCESS })
    }

    pub(crate) fn find(&self, name: &str) -> Result<&'static dyn AnyGame> {
        find(&self.games, name)
    }

    /// What a player that is not built in is called in protocols and on pages.
    pub(crate) fn name_of(&self, game: &dyn AnyGame, player: &PlayerSpec) -> Option<String> {
        let name = game.own_name(player)?;
        Some(if name == "default" { self.name } else { name }.to_owned())
    }

    pub(crate) fn command(&self) -> Result<Command> {
        let help = Help { program: self.name, games: &self.games };
        let mut command = Command::new(self.name)
            .about("Search, analyse and tune players for tile games")
            .version(self.version)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .after_help(help.overview());
        for verb in Verb::augment_subcommands(Command::new(self.name)).get_subcommands() {
            command = command.subcommand(flags::add(help.complete(verb.clone()), &self.games)?);
        }
        Ok(command)
    }
}
