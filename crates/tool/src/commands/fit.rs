//! `tilewright fit`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, value_parser};
use tilewright_arena::any::AnyMatch;
use tilewright_arena::{Run, Standings, report};
use tilewright_catalogue::any::{AnyGame, training_data};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Budget, Parameters, PlayerSpec, SplitMix, parse_duration};
use tilewright_tune::{Columns, Fitted, Regression, Samples, Seen, read_weights, write_weights};

use crate::arena::{OpeningOptions, Watch};
use crate::game_list::GameList;
use crate::{output, threads};

const DEFAULT_NODES: u64 = 2_500;

/// Weigh any engine's terms by a CSV of positions, or a player's by saved games
#[derive(Args)]
#[command(after_help = "A CSV has a line of names, and then each position's terms and result.")]
pub struct Fit {
    /// CSV files; or with --player also matches, self-play, referees' logs and other saved games
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The weights so far: a JSON object, or lines of name = weight [default: the player's]
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Write the weights to this file: as JSON if it ends in .json, or else as TOML
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Fit only these terms; a * in a name stands for any letters
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
    /// Keep these weights as they start
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    freeze: Vec<String>,
    /// The evaluation that stands for odds of e to 1 [default: the start's, or 400]
    #[arg(long, value_name = "X")]
    scale: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    test: ClosingMatch,
}

/// The options of the match against the start.
#[derive(Args)]
#[command(next_help_heading = "The match against the start")]
struct ClosingMatch {
    /// The player or program that has a parameter for each term
    #[arg(long, value_name = "SPEC", requires = "game")]
    player: Option<PlayerSpec>,
    /// Its game
    #[arg(long, requires = "player")]
    game: Option<String>,
    /// Games to play; 0 for none
    #[arg(long, value_name = "N", default_value_t = 400, requires = "player", value_parser = value_parser!(u64).range(..=Run::GAME_LIMIT))]
    test_games: u64,
    /// Nodes for each move [default: 2500]
    #[arg(long, value_name = "N", requires = "player", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Time for each move, like 2ms
    #[arg(long, value_name = "T", requires = "player", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Depth for each move
    #[arg(long, value_name = "N", requires = "player", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    openings: OpeningOptions,
    /// Seeds the games
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Games at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    concurrency: Option<usize>,
}

/// A player whose parameters are the weights.
struct Candidate<'a> {
    game: &'static dyn AnyGame,
    spec: &'a PlayerSpec,
    parameters: Parameters,
}

impl Fit {
    /// Runs the command.
    pub fn run(&self, list: &GameList) -> Result<()> {
        let mut player = None;
        if let (Some(game), Some(spec)) = (&self.test.game, &self.test.player) {
            let game = list.find(game)?;
            let parameters = game.parameters(spec, &StopHandle::new())?;
            player = Some(Candidate { game, spec, parameters });
        }
        let samples = self.samples(player.as_ref())?;
        let own = player.as_ref().map(|player| player.weights(samples.names())).transpose()?;
        let start = match &self.start {
            Some(path) => read_weights(path, samples.names())?,
            None => own.unwrap_or_default(),
        };
        let (only, freeze) = (self.only.clone(), self.freeze.clone());
        let regression =
            Regression { start, only, freeze, scale: self.scale, ..Regression::default() };
        let mut fitted = regression.run(&samples)?;

        let mut test = None;
        if let Some(player) = &player {
            player.keep_in_range(&mut fitted);
            if self.test.test_games > 0 {
                let Some(standings) = self.test.play(player, &fitted)? else {
                    output::note("the fit is untested, so it is shown and not written");
                    return Ok(self.print(&fitted, None)?);
                };
                fitted.is_worse =
                    standings.players()[0].rounds().elo().is_none_or(|it| it.value < 0.0);
                test = Some(standings);
            }
        }
        self.print(&fitted, test.as_ref())?;
        if let Some(path) = &self.out {
            write_weights(path, &fitted.weights())?;
            output::note(format_args!("wrote {}", path.display()));
        }
        Ok(())
    }

    fn samples(&self, player: Option<&Candidate>) -> Result<Samples> {
        let is_table = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            extension == "csv" || extension == "tsv"
        };
        let Some(Candidate { game, spec, .. }) = player.filter(|_| !self.data.iter().any(is_table))
        else {
            if let Some(folder) = self.data.iter().find(|path| path.is_dir()) {
                bail!("{} is no CSV; for games, give --game and --player", folder.display());
            }
            return Ok(Samples::read_csv(&self.data, &self.columns, &mut output::note)?);
        };
        ensure!(!spec.is_program(), "only a program knows its terms, so give them as a CSV");
        let Columns { lambda, .. } = self.columns;
        ensure!(self.columns == Columns { lambda, ..Columns::default() }, "games have no columns");
        let terms = |(position, seat): &Seen| game.adopt(&**position).terms(*seat, &spec.name);
        let names = terms(&(game.default_start(), 0)).into_iter().map(|(name, _)| name);
        let mut samples = Samples::new(names).with_context(|| format!("the player {spec}"))?;
        let folder = tempfile::tempdir()?;
        let data = training_data(*game, &self.data, folder.path(), &mut output::warn)?;
        let mut fit = tilewright_tune::Fit::new().data(data);
        if let Some(lambda) = lambda {
            fit = fit.lambda(lambda);
        }
        let mut measure = |seen: &[Seen]| Ok(seen.iter().flat_map(terms).map(|it| it.1).collect());
        samples.add_games(game.contest(), &fit, &mut measure)?;
        Ok(samples)
    }

    fn print(&self, fitted: &Fitted, test: Option<&Standings>) -> std::io::Result<()> {
        if self.json {
            let mut json = fitted.to_json();
            json["match"] = test.map(|test| report::json(test, None)).into();
            return output::json(&json);
        }
        output::line(fitted)?;
        if let Some(test) = test {
            output::line(format_args!("\n{test}"))?;
        }
        if fitted.is_worse {
            output::line("\nthe fit did worse than the start, which stays")?;
        }
        Ok(())
    }
}

impl Candidate<'_> {
    fn weights(&self, terms: &[String]) -> Result<Vec<(String, f64)>> {
        let weight = |name: &String| {
            let parameter = self.parameters.get(name).with_context(|| {
                let known = self.parameters.names().join(", ");
                format!("{} has no parameter for the term {name:?}; it has [{known}]", self.spec)
            })?;
            Ok((name.clone(), parameter.value))
        };
        terms.iter().map(weight).collect()
    }

    fn keep_in_range(&self, fitted: &mut Fitted) {
        for term in &mut fitted.terms {
            let Some(parameter) = self.parameters.get(&term.name) else { continue };
            let value = if parameter.is_whole { term.fitted.round() + 0.0 } else { term.fitted };
            term.fitted = value.clamp(parameter.min, parameter.max);
            if !(parameter.min..=parameter.max).contains(&value) {
                output::warn(format_args!("{} would be {value}, but for its range", term.name));
            }
        }
    }
}

impl ClosingMatch {
    /// The fitted weights against the start, unless a signal ends that.
    fn play(&self, player: &Candidate, fitted: &Fitted) -> Result<Option<Standings>> {
        let game = player.game;
        let entrant = |name: &str| {
            let mut spec = player.spec.clone();
            spec.label = Some(name.to_owned());
            for term in &fitted.terms {
                let weight = if name == "start" { term.start } else { term.fitted };
                spec.set_own(&term.name, &weight.to_string());
            }
            game.entrant(&spec, &mut output::warn)
        };
        let entrants = vec![entrant("fitted")?, entrant("start")?];
        let mut watch = Watch::start()?;
        let budget = Budget::new().time(self.time).nodes(self.nodes).depth(self.depth);
        let openings = self.openings.get(&game.start(None)?)?.unwrap_or_default();
        // A rating needs a game in each seat. The data may well have the openings of the seed itself.
        let run = Run::games(self.test_games.max(game.info().sides.len() as u64))
            .seed(SplitMix::new(self.seed).next_u64())
            .budget(budget.or(Budget::new().nodes(DEFAULT_NODES)))
            .openings(openings.endless())
            .concurrency(self.concurrency.unwrap_or_default())
            .stop(watch.stop_handle());
        let standings = AnyMatch::new(game.default_start(), entrants, run).play(
            &mut |progress, _, so_far| watch.show(progress, &report::running_score(so_far)),
        )?;
        Ok((!watch.stop_handle().is_stopped()).then_some(standings))
    }
}
