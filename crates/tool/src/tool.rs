//! A list of games, and the command line over it.

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, StyledStr};
use clap::{FromArgMatches, Subcommand};
use tilewright_catalogue::Registration;
use tilewright_catalogue::any::{AnyGame, find};
use tilewright_engine::{Contest, PlayerSpec, VectorPath};

use crate::commands::Verb;
use crate::{games, interrupt, output};

/// The exit status for bad input, which clap uses too.
const BAD_INPUT: u8 = 2;

/// The name that the help's examples are written with.
const OUR_NAME: &str = "tilewright";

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
        let verb = Verb::from_arg_matches(&self.command().get_matches());
        let verb = verb.unwrap_or_else(|error| error.exit());
        // Ctrl-C is one of an analysis's limits.
        let is_analysis = matches!(verb, Verb::Analyse { .. });
        match VectorPath::from_env().map_err(Into::into).and_then(|_| verb.run(&self)) {
            Ok(()) if interrupt::happened() && !is_analysis => ExitCode::from(interrupt::STATUS),
            Ok(()) => ExitCode::SUCCESS,
            Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
            Err(error) if error.is::<output::Failed>() => ExitCode::FAILURE,
            Err(error) => {
                output::note(format_args!("error: {error:#}"));
                ExitCode::from(BAD_INPUT)
            }
        }
    }

    pub(crate) fn find(&self, name: &str) -> Result<&'static dyn AnyGame> {
        find(&self.games, name)
    }

    /// What a player that is not built in is called in protocols and on pages.
    pub(crate) fn name_of(&self, game: &dyn AnyGame, player: &PlayerSpec) -> Option<String> {
        let name = game.own_name(player)?;
        Some(if name == "default" { self.name } else { name }.to_owned())
    }

    pub(crate) fn command(&self) -> clap::Command {
        let names: Vec<_> = self.games.iter().map(|game| game.info().name).collect();
        let with_games = |argument: clap::Arg| match argument.get_id().as_str() {
            "game" => argument.value_parser(PossibleValuesParser::new(&names)).ignore_case(true),
            _ => argument,
        };
        let command = Verb::augment_subcommands(clap::Command::new(self.name))
            .about("Search, analyse and tune players for tile games")
            .long_about(None)
            .version(self.version)
            .subcommand_required(true)
            .arg_required_else_help(true)
            .after_help(
                "Example:\n  tilewright analyse tetress --moves \"6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8\" --time 2s",
            );
        self.with_own_examples(command)
            .mut_subcommands(|verb| self.with_own_examples(verb).mut_args(with_games))
    }

    /// Puts the program's name in a help's examples, and leaves out those for games that it lacks.
    fn with_own_examples(&self, command: clap::Command) -> clap::Command {
        let applies = |line: &&str| {
            let names_game = |word: &str| {
                ["tetress", "blokus", "tetris2", "samegame"]
                    .iter()
                    .any(|game| word.starts_with(game))
            };
            !line.contains(OUR_NAME)
                || line
                    .split(' ')
                    .filter(|word| names_game(word))
                    .take(1)
                    .all(|game| self.find(game).is_ok())
        };
        let help = command.get_after_help().map(StyledStr::to_string).unwrap_or_default();
        let help = help.lines().filter(applies).collect::<Vec<_>>().join("\n");
        let help = help.trim_end_matches("Examples:").trim_end_matches("Example:").trim_end();
        command.after_help(help.replace(OUR_NAME, self.name))
    }
}
