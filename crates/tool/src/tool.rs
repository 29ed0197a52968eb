//! A list of games, and the command line over it.

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Command, FromArgMatches, Subcommand};
use tilewright_catalogue::Registration;
use tilewright_engine::{Contest, VectorPath};

use crate::commands::Verb;
use crate::game_list::GameList;
use crate::{flags, games, interrupt, output};

const FAILED_CHECK: u8 = 1;

/// The exit status for bad input, which clap uses too.
const BAD_INPUT: u8 = 2;

/// A command-line program with every verb, for the games that it is given. See the
/// [crate's example](crate).
#[must_use]
pub struct Tool {
    list: GameList,
    version: Option<&'static str>,
}

impl Tool {
    /// A program with this name, and no game yet. A player of yours that is called `default` goes
    /// by the same name.
    pub fn new(name: &'static str) -> Self {
        Self { list: GameList { program: name, games: Vec::new() }, version: None }
    }

    /// Sets what `--version` prints.
    pub fn version(self, version: &'static str) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Adds a game, in place of any with the same name.
    pub fn game<C: Contest>(mut self, game: Registration<C>) -> Self {
        let game = game.erase();
        self.list.games.retain(|other| other.info().name != game.info().name);
        self.list.games.push(game);
        self
    }

    /// Adds each built-in game whose feature is on, unless one of its name is there already.
    pub fn built_in_games(mut self) -> Self {
        for &game in games::all() {
            if self.list.find(game.info().name).is_err() {
                self.list.games.push(game);
            }
        }
        self
    }

    /// Does what the program's arguments say. Bad input gives a message and the status 2.
    pub fn run(self) -> ExitCode {
        self.run_with(env::args_os().collect()).into()
    }

    /// The same with these arguments, of which the first is the program's name. It gives the exit
    /// status, but ends the process itself after printing help or a mistake in the arguments.
    pub fn run_with(self, arguments: Vec<OsString>) -> u8 {
        match self.try_run(arguments) {
            Ok(status) => status,
            Err(error) if output::is_closed_pipe(&error) => 0,
            Err(error) if error.is::<output::Failed>() => FAILED_CHECK,
            Err(error) => {
                output::note(format_args!("error: {error:#}"));
                BAD_INPUT
            }
        }
    }

    fn try_run(&self, arguments: Vec<OsString>) -> Result<u8> {
        let command = self.command()?;
        let matches = command.clone().get_matches_from(arguments);
        let verb = Verb::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some((_, arguments)) = matches.subcommand()
            && let Ok(Some(game)) = arguments.try_get_one::<String>("game")
        {
            flags::check(arguments, self.list.find(game)?, &self.list.games)?;
        }
        VectorPath::from_env()?;
        // Ctrl-C is one of an analysis's limits.
        let is_analysis = matches!(verb, Verb::Analyse { .. });
        verb.run(&self.list, command)?;
        let is_cut_short = interrupt::happened() && !is_analysis;
        Ok(if is_cut_short { interrupt::STATUS } else { 0 })
    }

    fn command(&self) -> Result<Command> {
        let mut command = Command::new(self.list.program)
            .about("Search, analyse and tune players for tile games")
            .version(self.version)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .after_help(self.list.overview_help());
        for verb in Verb::augment_subcommands(Command::new(self.list.program)).get_subcommands() {
            command = command
                .subcommand(flags::add(self.list.complete_help(verb.clone()), &self.list.games)?);
        }
        Ok(command)
    }
}
