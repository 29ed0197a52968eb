//! `tilewright analyse`.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde_json::{Map, Value, json};
use tilewright::search::{Limits, Line, Report, StopHandle};
use tilewright::{Budget, Player, PlayerSpec, parse_duration};

use crate::games::{
    GameCommand, GameName, ToolGame, result_name, result_phrase, scores_phrase, side_name,
};
use crate::output::{self, grouped, per_second};
use crate::start::Start;
use crate::threads;

/// How long to search when nothing sets a limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// Show a position and its best moves as the search deepens
///
/// The first limit that is reached ends the search, and with no limit it takes a second. Ctrl-C
/// ends it early and still prints the best move. Scores are for the side to move.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright analyse tetress --moves \"6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8\" --time 5s
  tilewright analyse tetress board.csv --to-move blue --actions 41 --lines 3
  tilewright analyse tetress game.log --ply 20 --depth 4 --json")]
pub struct Analyse {
    /// The game
    pub game: GameName,
    /// Search for this long, such as 250ms or 20s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search this many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Show this many best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::from(1..=65_535))]
    lines: usize,
    /// Who searches: a name with options, such as mobility:weights=my.toml
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// The size of the transposition table, in megabytes
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Also print the evaluation's terms for the position
    #[arg(long)]
    terms: bool,
    /// Print one JSON object when the search ends
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

impl GameCommand for Analyse {
    fn run<G: ToolGame>(self) -> Result<()> {
        let position: G = self.start.position()?;
        let mut player = self.player::<G>()?;
        let stop = stop_on_interrupt()?;
        let limits = self.limits().stop(stop.clone());
        if self.json {
            let report = player.choose(&position, &limits).ok();
            return Ok(output::json(&self.summary(&position, report.as_ref()))?);
        }

        self.show_position(&position)?;
        let mut shown = Vec::new();
        let report = player.think(&position, &limits, &mut |report| {
            // The last line will report the failure; until then, don't search for nobody.
            if show_progress::<G>(report, &mut shown).is_err() {
                stop.stop();
            }
        });
        if let Ok(report) = report {
            show_progress::<G>(&report, &mut shown)?;
            show_verdict::<G>(&report)?;
        }
        Ok(())
    }
}

impl Analyse {
    fn player<G: ToolGame>(&self) -> Result<Box<dyn Player<G>>> {
        let mut spec = self.player.clone();
        spec.threads = Some(self.threads.or(spec.threads).unwrap_or_else(threads::all_cores));
        if let Some(megabytes) = self.hash {
            spec.set("hash", &megabytes.to_string()).context("--hash")?;
        }
        G::player(&spec, &mut output::warn).context("--player")
    }

    fn limits(&self) -> Limits {
        let mut budget = self.player.budget;
        budget.time = self.time.or(budget.time);
        budget.depth = self.depth.or(budget.depth);
        budget.nodes = self.nodes.or(budget.nodes);
        budget.or(Budget { time: Some(DEFAULT_TIME), ..budget }).limits().lines(self.lines)
    }

    fn show_position<G: ToolGame>(&self, position: &G) -> io::Result<()> {
        output::line(format_args!("{}\n\n{position}", position.diagram()))?;
        let scores = scores_phrase(position);
        if let Some((outcome, ending)) = position.outcome().zip(position.ending_name()) {
            output::line(format_args!(
                "The game is over: {} ({ending}); {scores}",
                result_phrase::<G>(outcome)
            ))?;
        } else {
            let mover = side_name::<G>(position.side_to_move());
            let choice = output::counted(position.count_moves(), "legal move");
            output::line(format_args!("To move: {mover}, with {choice}; {scores}"))?;
        }
        if self.terms {
            let terms = position.terms();
            let width = terms.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
            output::line("")?;
            for (name, value) in terms {
                output::line(format_args!("{name:width$} {value:9.3}"))?;
            }
        }
        Ok(())
    }

    fn summary<G: ToolGame>(&self, position: &G, report: Option<&Report<G::Move>>) -> Value {
        let line = |line: &Line<G::Move>| {
            json!({
                "score": line.score.value(),
                "plies_to_end": line.score.plies_to_end(),
                "moves": output::words(&line.moves),
            })
        };
        let mut object = json!({
            "position": position.to_string(),
            "to_move": side_name::<G>(position.side_to_move()),
            "result": position.outcome().map(result_name::<G>),
            "ending": position.ending_name(),
            "best_move": report.map(|report| report.best_move.to_string()),
            "score": report.map(|report| report.score.value()),
            "plies_to_end": report.and_then(|report| report.score.plies_to_end()),
            "proven": report.is_none_or(|report| report.proven),
            "depth": report.map_or(0, |report| report.depth),
            "nodes": report.map_or(0, |report| report.nodes),
            "seconds": report.map_or(0.0, |report| report.elapsed.as_secs_f64()),
            "lines": report.iter().flat_map(|report| &report.lines).map(line).collect::<Vec<_>>(),
        });
        if self.terms {
            let terms = position.terms().into_iter().map(|(name, value)| (name, value.into()));
            object["terms"] = terms.collect::<Map<_, _>>().into();
        }
        object
    }
}

fn stop_on_interrupt() -> Result<StopHandle> {
    let stop = StopHandle::new();
    let handle = stop.clone();
    ctrlc::set_handler(move || handle.stop()).context("cannot watch for Ctrl-C")?;
    Ok(stop)
}

/// Prints the report's lines, unless they are the ones last `shown`.
fn show_progress<G: ToolGame>(
    report: &Report<G::Move>,
    shown: &mut Vec<(u32, String)>,
) -> io::Result<()> {
    let describe = |line: &Line<G::Move>| {
        (
            report.depth,
            format!("{:>12}  {}", line.score.to_string(), output::words(&line.moves).join(" ")),
        )
    };
    let lines: Vec<_> = report.lines.iter().map(describe).collect();
    if lines == *shown {
        return Ok(());
    }
    if shown.is_empty() {
        output::line("\ndepth     time          nodes        score  line")?;
    }
    let (seconds, nodes) = (report.elapsed.as_secs_f64(), grouped(report.nodes).to_string());
    let mut effort = format!("{:5} {seconds:7.2}s {nodes:>14}", report.depth);
    for (_, line) in &lines {
        output::line(format_args!("{effort:29} {line}"))?;
        effort.clear();
    }
    *shown = lines;
    Ok(())
}

fn show_verdict<G: ToolGame>(report: &Report<G::Move>) -> io::Result<()> {
    let Report { best_move, score, depth, nodes, elapsed, .. } = *report;
    let proven = if report.proven { ", proven" } else { "" };
    let (rate, nodes) = (grouped(per_second(nodes, elapsed)), grouped(nodes));
    output::line(format_args!("\nSearched {nodes} nodes in {elapsed:.2?}, {rate} a second"))?;
    output::line(format_args!("Best move: {best_move} ({score}{proven}, depth {depth})"))
}
