//! `tilewright analyse`.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde_json::{Map, Value, json};
use tilewright_catalogue::any::{Answer, AnyGame, Question, State};
use tilewright_engine::phrases::{counted, grouped};
use tilewright_engine::search::{Line, Report, Score};
use tilewright_engine::{Budget, PlayerSpec, parse_duration};

use crate::interrupt::stop_on_interrupt;
use crate::output::{self, search_rates};
use crate::start::Start;
use crate::{searching, threads};

/// Show a position and its best moves as the search deepens
///
/// The first limit that is reached ends the search, and with no limit it takes a second. Ctrl-C
/// ends it early and still prints the best move. Scores are for the side to move.
#[derive(Args)]
pub struct Analyse {
    /// The game
    pub game: String,
    /// Search for this long, such as 250ms or 20s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search this many nodes: positions, and moves that are only ranked
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Show this many best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::from(1..=65_535))]
    lines: usize,
    /// Who searches: a name with options, such as default:weights=my.toml, or 'cmd:COMMAND LINE'
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// Threads to search with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// The size of the transposition table, in megabytes
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
    /// Whose move to search, where both sides move at once [default: the first, or in a bot's input the bot's]
    #[arg(long, value_name = "SIDE")]
    side: Option<String>,
    /// Also print the player's named terms; for a learned table, those of the hand-written evaluation
    #[arg(long)]
    terms: bool,
    /// Print one JSON object when the search ends
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

impl Analyse {
    /// Runs the command.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let record = self.start.record(game)?;
        let (state, stop) = (&record.end, stop_on_interrupt()?);
        let side = self.side.as_deref().or(record.seat.map(|seat| state.sides()[seat]));
        let seat = state.mover(side).context("--side")?;
        let terms = self.terms.then(|| state.terms(seat, &self.player.name));
        let mut engine =
            searching::engine(game, &self.player, self.threads, ("--hash", self.hash))?;
        let budget = Budget::new().time(self.time).nodes(self.nodes).depth(self.depth);
        let question = Question { seat, budget, lines: self.lines, stop: stop.clone() };
        if self.json {
            let mut object = summary(state, seat, engine.think(&record, &question, None)?.as_ref());
            if let Some(terms) = terms {
                let terms = terms.into_iter().map(|(name, value)| (name, value.into()));
                object["terms"] = terms.collect::<Map<_, _>>().into();
            }
            return Ok(output::json(&object)?);
        }

        show_position(state, seat)?;
        terms.as_deref().map_or(Ok(()), show_terms)?;
        let mut shown = Vec::new();
        let mut listen = |report: &Report<String>| {
            // The last line will report the failure; until then, don't search for nobody.
            if show_progress(report, &mut shown).is_err() {
                stop.stop();
            }
        };
        match engine.think(&record, &question, Some(&mut listen))? {
            Some(Answer { report, is_scored: true }) => {
                show_progress(&report, &mut shown)?;
                Ok(show_verdict(&report)?)
            }
            Some(Answer { report, .. }) => {
                Ok(output::line(format_args!("\nBest move: {}", report.best_move))?)
            }
            None => Ok(()),
        }
    }
}

fn show_position(state: &State, seat: usize) -> io::Result<()> {
    output::line(format_args!("{}\n\n{}", state.diagram(), state.to_text()))?;
    let scores = state.points_clause();
    if let Some((result, ending)) = state.result().zip(state.ending()) {
        let result = state.result_phrase(result, ending);
        return output::line(format_args!("The game is over: {result}{scores}"));
    }
    let choice = counted(state.count_moves(seat), "legal move");
    output::line(format_args!("To move: {}, with {choice}{scores}", state.sides()[seat]))
}

fn show_terms(terms: &[(String, f32)]) -> io::Result<()> {
    let width = terms.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    output::line(if terms.is_empty() { "\nThere are no named terms." } else { "" })?;
    terms
        .iter()
        .try_for_each(|(name, value)| output::line(format_args!("{name:width$} {value:9.3}")))
}

fn summary(state: &State, seat: usize, answer: Option<&Answer>) -> Value {
    let report = answer.map(|answer| &answer.report);
    let scored = answer.filter(|answer| answer.is_scored).map(|answer| &answer.report);
    let line = |line: &Line<String>| {
        json!({
            "score": scored.map(|report| report.value_of(line.score)),
            "plies_to_end": line.score.plies_to_end(),
            "moves": line.moves,
        })
    };
    json!({
        "position": state.to_text(),
        "to_move": state.sides()[seat],
        "result": state.result(),
        "ending": state.ending(),
        "best_move": report.map(|report| &report.best_move),
        "score": scored.map(|report| report.value_of(report.score)),
        "plies_to_end": report.and_then(|report| report.score.plies_to_end()),
        "proven": report.is_none_or(|report| report.proven),
        "winner_only": report.is_some_and(|report| report.winner_only),
        "depth": report.map_or(0, |report| report.depth),
        "nodes": report.map_or(0, |report| report.nodes),
        "positions": report.map_or(0, |report| report.positions),
        "seconds": report.map_or(0.0, |report| report.elapsed.as_secs_f64()),
        "lines": scored.iter().flat_map(|report| &report.lines).map(line).collect::<Vec<_>>(),
    })
}

/// Prints the report's lines, unless they are the ones last `shown`.
fn show_progress(report: &Report<String>, shown: &mut Vec<(u32, String)>) -> io::Result<()> {
    let describe = |line: &Line<String>| {
        (report.depth, format!("{:>12}  {}", shown_score(report, line.score), line.moves.join(" ")))
    };
    let lines: Vec<_> = report.lines.iter().map(describe).collect();
    if lines == *shown {
        return Ok(());
    }
    if shown.is_empty() {
        output::line("\ndepth     time          nodes        score  line")?;
    }
    let (seconds, nodes) = (report.elapsed.as_secs_f64(), grouped(report.nodes));
    let mut effort = format!("{:5} {seconds:7.2}s {nodes:>14}", report.depth);
    for (_, line) in &lines {
        output::line(format_args!("{effort:29} {line}"))?;
        effort.clear();
    }
    *shown = lines;
    Ok(())
}

/// In a puzzle, the points are shown in full.
fn shown_score(report: &Report<String>, score: Score) -> String {
    match report.points {
        Some(_) => format!("{:+}", report.value_of(score)),
        None => score.to_string(),
    }
}

fn show_verdict(report: &Report<String>) -> io::Result<()> {
    let Report { ref best_move, score, depth, nodes, positions, elapsed, .. } = *report;
    let proven = match (report.proven, report.winner_only) {
        (true, true) if score.plies_to_end().is_some() => " at most, proven",
        (_, true) => ", winner proven",
        (true, false) => ", proven",
        (false, false) => "",
    };
    let score = shown_score(report, score);
    output::line(format_args!("\nSearched {}", search_rates(positions, nodes, elapsed)))?;
    output::line(format_args!("Best move: {best_move} ({score}{proven}, depth {depth})"))
}
