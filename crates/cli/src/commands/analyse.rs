//! `tilewright analyse`.

use std::fmt::Display;
use std::io;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde_json::{Map, Value, json};
use tilewright::search::{Limits, Line, Report, Score};
use tilewright::{Budget, PlayerSpec, Roster, parse_duration};

use crate::games::{GameCommand, GameName, State, ToolGame, result_phrase};
use crate::interrupt::stop_on_interrupt;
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
  tilewright analyse tetress game.log --ply 20 --depth 4 --json
  tilewright analyse blokus-duo game.blksgf --ply 10
  tilewright analyse tetris2 --first-piece J --moves 3,2,1,2:1,2,1,2 --side blue")]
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
    /// Whose move to search, where both sides move at once [default: the first]
    #[arg(long, value_name = "SIDE")]
    side: Option<String>,
    /// Also print the evaluation's terms for the position
    #[arg(long)]
    terms: bool,
    /// Print one JSON object when the search ends
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

/// A search's report, with its moves as words.
struct Findings {
    best_move: String,
    score: Score,
    proven: bool,
    depth: u32,
    nodes: u64,
    elapsed: Duration,
    lines: Vec<Line<String>>,
}

impl<M: Display> From<&Report<M>> for Findings {
    fn from(report: &Report<M>) -> Self {
        let Report { score, proven, depth, nodes, elapsed, .. } = *report;
        let line = |line: &Line<M>| Line::new(line.score, output::words(&line.moves));
        let (best_move, lines) = (report.best_move.to_string(), report.lines.iter().map(line));
        Self { best_move, score, proven, depth, nodes, elapsed, lines: lines.collect() }
    }
}

/// Searches within the limits and tells of its progress. A finished game gives nothing.
type Search<'a> = dyn FnMut(&Limits, &mut dyn FnMut(Findings)) -> Option<Findings> + 'a;

impl GameCommand for Analyse {
    fn run<G: ToolGame>(self) -> Result<()> {
        let state = self.start.state::<G>()?;
        let seat = self.seat(&*state)?;
        let view = state.as_game::<G>().view(seat);
        let terms = self.terms.then(|| G::terms(&view));
        let mut player = G::View::player(&self.spec()?, &mut output::warn).context("--player")?;
        self.analyse(&*state, seat, terms, &mut |limits, progress| {
            let report = player.think(&view, limits, &mut |report| progress(report.into()));
            report.ok().as_ref().map(Findings::from)
        })
    }
}

impl Analyse {
    fn analyse(
        &self,
        state: &dyn State,
        seat: usize,
        terms: Option<Vec<(String, f32)>>,
        search: &mut Search,
    ) -> Result<()> {
        let stop = stop_on_interrupt()?;
        let limits = self.limits().stop(stop.clone());
        if self.json {
            let mut object = summary(state, seat, search(&limits, &mut drop).as_ref());
            if let Some(terms) = terms {
                let terms = terms.into_iter().map(|(name, value)| (name, value.into()));
                object["terms"] = terms.collect::<Map<_, _>>().into();
            }
            return Ok(output::json(&object)?);
        }

        show_position(state, seat)?;
        terms.as_deref().map_or(Ok(()), show_terms)?;
        let mut shown = Vec::new();
        let report = search(&limits, &mut |report| {
            // The last line will report the failure; until then, don't search for nobody.
            if show_progress(&report, &mut shown).is_err() {
                stop.stop();
            }
        });
        if let Some(report) = report {
            show_progress(&report, &mut shown)?;
            show_verdict(&report)?;
        }
        Ok(())
    }

    fn seat(&self, state: &dyn State) -> Result<usize> {
        let Some(side) = &self.side else { return Ok(state.next_seat()) };
        let (sides, movers) = (state.sides(), state.movers());
        match sides.iter().position(|name| name.eq_ignore_ascii_case(side)) {
            Some(seat) if movers.is_empty() || movers.contains(&seat) => Ok(seat),
            Some(_) => bail!("--side: {side} is not to move"),
            None => bail!("--side: {side:?} is not {}", sides.join(" or ")),
        }
    }

    fn spec(&self) -> Result<PlayerSpec> {
        let mut spec = self.player.clone();
        spec.threads = Some(self.threads.or(spec.threads).unwrap_or_else(threads::all_cores));
        if let Some(megabytes) = self.hash {
            spec.set("hash", &megabytes.to_string()).context("--hash")?;
        }
        Ok(spec)
    }

    fn limits(&self) -> Limits {
        let mut budget = self.player.budget;
        budget.time = self.time.or(budget.time);
        budget.depth = self.depth.or(budget.depth);
        budget.nodes = self.nodes.or(budget.nodes);
        budget.or(Budget { time: Some(DEFAULT_TIME), ..budget }).limits().lines(self.lines)
    }
}

fn show_position(state: &dyn State, seat: usize) -> io::Result<()> {
    output::line(format_args!("{}\n\n{}", state.diagram(), state.line()))?;
    let scores = state.scores_phrase();
    if let Some((result, ending)) = state.result().zip(state.ending()) {
        let result = result_phrase(state, result, ending);
        return output::line(format_args!("The game is over: {result}; {scores}"));
    }
    let choice = output::counted(state.count_moves(seat), "legal move");
    output::line(format_args!("To move: {}, with {choice}; {scores}", state.sides()[seat]))
}

fn show_terms(terms: &[(String, f32)]) -> io::Result<()> {
    let width = terms.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    output::line("")?;
    terms
        .iter()
        .try_for_each(|(name, value)| output::line(format_args!("{name:width$} {value:9.3}")))
}

fn summary(state: &dyn State, seat: usize, report: Option<&Findings>) -> Value {
    let line = |line: &Line<String>| {
        json!({
            "score": line.score.value(),
            "plies_to_end": line.score.plies_to_end(),
            "moves": line.moves,
        })
    };
    json!({
        "position": state.line(),
        "to_move": state.sides()[seat],
        "result": state.result(),
        "ending": state.ending(),
        "best_move": report.map(|report| &report.best_move),
        "score": report.map(|report| report.score.value()),
        "plies_to_end": report.and_then(|report| report.score.plies_to_end()),
        "proven": report.is_none_or(|report| report.proven),
        "depth": report.map_or(0, |report| report.depth),
        "nodes": report.map_or(0, |report| report.nodes),
        "seconds": report.map_or(0.0, |report| report.elapsed.as_secs_f64()),
        "lines": report.iter().flat_map(|report| &report.lines).map(line).collect::<Vec<_>>(),
    })
}

/// Prints the report's lines, unless they are the ones last `shown`.
fn show_progress(report: &Findings, shown: &mut Vec<(u32, String)>) -> io::Result<()> {
    let describe = |line: &Line<String>| {
        (report.depth, format!("{:>12}  {}", line.score.to_string(), line.moves.join(" ")))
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

fn show_verdict(report: &Findings) -> io::Result<()> {
    let Findings { ref best_move, score, depth, nodes, elapsed, .. } = *report;
    let proven = if report.proven { ", proven" } else { "" };
    let (rate, nodes) = (grouped(per_second(nodes, elapsed)), grouped(nodes));
    output::line(format_args!("\nSearched {nodes} nodes in {elapsed:.2?}, {rate} a second"))?;
    output::line(format_args!("Best move: {best_move} ({score}{proven}, depth {depth})"))
}
