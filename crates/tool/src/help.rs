//! The parts of the help that depend on the program's name and its games.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command};
use tilewright_catalogue::any::{AnyGame, Example};

use crate::game_list::GameList;

impl GameList {
    /// What ends the overview: the first example of any game.
    pub fn overview_help(&self) -> String {
        let first = self.examples(|_| true).into_iter().next();
        first.map(|line| format!("Example:\n  {line}")).unwrap_or_default()
    }

    /// Adds the games' names, rules, protocols, notes and examples to a verb.
    pub fn complete_help(&self, verb: Command) -> Command {
        let name = verb.get_name();
        let mut notes: Vec<_> = verb.get_after_help().iter().map(ToString::to_string).collect();
        for game in &self.games {
            let own = game.usage().notes.iter().filter(|(verb, _)| *verb == name);
            notes.extend(own.map(|&(_, note)| note.to_owned()));
        }
        let mut examples = self.examples_without_game(name);
        examples.extend(self.examples(|example| example.verb == name));

        let mut paragraphs = vec![notes.join("\n")];
        if !examples.is_empty() {
            paragraphs.push(format!("Examples:\n  {}", examples.join("\n  ")));
        }
        let ending = paragraphs.join("\n\n").trim_start().to_owned();
        verb.after_help(ending).mut_args(|argument| self.complete_argument(argument))
    }

    fn complete_argument(&self, argument: Arg) -> Arg {
        match argument.get_id().as_str() {
            "game" => {
                let names = self.games.iter().map(|game| game.info().name);
                argument.value_parser(PossibleValuesParser::new(names)).ignore_case(true)
            }
            "rules" => {
                let others =
                    self.by_game(|game| game.info().rules.iter().skip(1).copied().collect());
                let help = format!("Other rules than the default ones: {others}");
                argument.hide(others.is_empty()).help(help)
            }
            "protocol" => {
                let spoken = self.by_game(AnyGame::protocols);
                argument
                    .help(format!("The protocol to speak [default: the game's first]: {spoken}"))
            }
            _ => argument,
        }
    }

    /// Each game's choices, as in "a or b for one, two; c for three".
    fn by_game(&self, choices: fn(&'static dyn AnyGame) -> Vec<&'static str>) -> String {
        let rows: Vec<_> = (self.games.iter())
            .map(|&game| (choices(game).join(" or "), game.info().name))
            .filter(|(choices, _)| !choices.is_empty())
            .collect();
        let parts = rows.chunk_by(|one, other| one.0 == other.0).map(|alike| {
            let games: Vec<_> = alike.iter().map(|&(_, game)| game).collect();
            format!("{} for {}", alike[0].0, games.join(", "))
        });
        parts.collect::<Vec<_>>().join("; ")
    }

    fn examples(&self, is_wanted: impl Fn(&Example) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        for game in &self.games {
            for Example { input, verb, arguments } in
                game.usage().examples.iter().filter(|example| is_wanted(example))
            {
                let pipe = input.map(|input| format!("printf '{input}' | ")).unwrap_or_default();
                let line =
                    format!("{pipe}{} {verb} {} {arguments}", self.program, game.info().name);
                lines.push(line.trim_end().to_owned());
            }
        }
        lines
    }

    fn examples_without_game(&self, verb: &str) -> Vec<String> {
        let program = self.program;
        match verb {
            "bench" => {
                vec![format!("{program} bench"), format!("TILEWRIGHT_SIMD=scalar {program} bench")]
            }
            "stats" => vec![
                format!("{program} stats shard-1 shard-2"),
                format!("{program} stats --counts 34,54,63,64,75 --sprt 0,5"),
            ],
            "fit" => vec![
                format!("{program} fit positions.csv --start weights.json --out fitted.json"),
                format!("{program} fit positions.csv --start weights.toml --freeze pawn"),
            ],
            "completions" => vec![
                format!("source <({program} completions bash)"),
                format!("{program} completions fish > ~/.config/fish/completions/{program}.fish"),
            ],
            _ => Vec::new(),
        }
    }
}
