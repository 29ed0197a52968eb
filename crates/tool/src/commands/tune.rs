//! `tilewright tune`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use serde_json::{Map, json};
use tilewright_arena::report;
use tilewright_catalogue::any::{AnyGame, TuneOptions};
use tilewright_engine::phrases::grouped;
use tilewright_engine::search::Clock;
use tilewright_engine::{Budget, Parameter, parse_clock, parse_duration};
use tilewright_tune::{Error, Event, Options, Tuned};

use crate::arena::{OpeningOptions, Watch};
use crate::{output, threads};

/// Nobody would copy a longer one.
const LONGEST_SPEC: usize = 200;

/// Fit evaluation weights, or tune any player's parameters by play
#[derive(Args)]
#[command(after_help = "Without DATA, it plays its own games.")]
pub struct Tune {
    /// The game
    pub game: String,
    /// Write the results to this folder, and resume from it
    #[arg(long, value_name = "DIR", default_value = "tuning")]
    out: PathBuf,
    /// Who is tuned: a player with weights or parameters, or a program as cmd:COMMAND [default: the
    /// last such player that the game added]
    #[arg(long, value_name = "SPEC")]
    player: Option<String>,
    /// The weights or parameters to start from: a file, or a player's name [default: hand-set ones, or with
    /// --spsa the player's own]
    #[arg(long, value_name = "WEIGHTS")]
    start: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Nodes for each move [default: set by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Time for each move, like 2ms
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Time for each game and an increment, like 10s+0s
    #[arg(long, value_name = "T+T", value_parser = parse_clock)]
    clock: Option<Clock>,
    /// Depth for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    openings: OpeningOptions,
    /// Games at once, and threads for fitting [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    concurrency: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Tune {
    /// Runs the tuning, or what is left of it.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        ensure!(self.out != Path::new(""), "--out is empty");
        let mut watch = Watch::start()?;
        let options = Options {
            openings: self.openings.get(&game.start(None)?)?,
            budget: Budget::new()
                .time(self.time)
                .clock(self.clock)
                .nodes(self.nodes)
                .depth(self.depth),
            concurrency: self.concurrency.unwrap_or_else(threads::all_cores),
            stop: watch.stop_handle(),
            ..self.options.clone()
        };
        let (player, start) = (self.player.clone(), self.start.clone());
        let options = TuneOptions { out: self.out.clone(), player, start, options };

        let began = Instant::now();
        let mut show = |event| show(&mut watch, event, began);
        match game.tune(&options, &mut show, &mut output::warn) {
            Ok(tuned) => watch.finish(|| self.print(&tuned, began.elapsed())),
            Err(error) if matches!(error.downcast_ref(), Some(Error::Stopped)) => {
                watch.finish(|| Ok(()))
            }
            Err(error) => Err(error),
        }
    }

    fn print(&self, tuned: &Tuned, elapsed: Duration) -> std::io::Result<()> {
        if self.json {
            let entry = |it: &Parameter| {
                (
                    it.name.clone(),
                    if it.is_whole { json!(it.value as i64) } else { json!(it.value) },
                )
            };
            let parameters: Map<_, _> = tuned.parameters.as_slice().iter().map(entry).collect();
            return output::json(&json!({
                "parameters": parameters,
                "undecided": tuned.undecided,
                "rejected": tuned.is_rejected,
                "player": tuned.spec,
                "weights": tuned.path.to_string_lossy(),
                "recent_gain": tuned.recent_gain.map(|it| json!({"elo": it.value, "elo_error": it.margin})),
                "seconds": elapsed.as_secs_f64(),
                "match": tuned.test.as_ref().map(|test| report::json(test, None)),
            }));
        }
        output::line(&tuned.changes)?;
        if let Some(test) = &tuned.test {
            output::line(format_args!("{test}\n"))?;
        }
        if let Some(spec) = tuned.spec.as_ref().filter(|spec| spec.len() <= LONGEST_SPEC) {
            output::line(format_args!("the result plays as {spec}"))?;
        } else if tuned.spec.is_some() {
            output::line(format_args!("to play it, set parameters={}", tuned.path.display()))?;
        }
        output::line(format_args!("wrote {} in {elapsed:.0?}", tuned.path.display()))
    }
}

fn show(watch: &mut Watch, event: Event, began: Instant) {
    match event {
        Event::SelfPlay(generation, games) => {
            watch.show(games, &format!("generation {generation}"));
        }
        Event::Test(games) => watch.show(games, "against the start"),
        Event::Gating(generation, games) => watch.show(games, &format!("gate {generation}")),
        Event::Gated { generation, elo, passed, .. } => watch.note(format_args!(
            "generation {generation}: {elo:.0} Elo against the best so far, which it {}",
            if passed { "replaces" } else { "does not replace" },
        )),
        Event::Planned { generation, games, budget, width, .. } => watch.note(format_args!(
            "generation {generation}: {} games {}{}, {:.0?}",
            grouped(games),
            budget.map_or("of random moves".to_owned(), |budget| format!("at {budget}")),
            width.map(|width| format!(", for a width of {width}")).unwrap_or_default(),
            began.elapsed(),
        )),
        Event::SearchTuned { elo, passed, .. } => watch.note(format_args!(
            "new search parameters: {elo:.0} Elo against the old, which they {}",
            if passed { "replace" } else { "do not replace" },
        )),
        Event::Spsa(done, steps) if done % 10 == 0 => {
            let of_all = if steps == u64::MAX { String::new() } else { format!(" of {steps}") };
            watch.note(format_args!("step {done}{of_all}, {:.0?}", began.elapsed()));
        }
        Event::Fit(name, epoch) => watch.note(format_args!(
            "{name}, epoch {}: loss {:.5}, held out {:.5}{} ({} examples, {:.1?})",
            epoch.number,
            epoch.training,
            epoch.validation,
            if epoch.kept < 1.0 {
                format!(" with {:.0}% of the change", 100.0 * epoch.kept)
            } else {
                String::new()
            },
            grouped(epoch.examples as u64),
            began.elapsed(),
        )),
        _ => {}
    }
}
