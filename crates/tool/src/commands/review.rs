//! `tilewright review`.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::ProgressBar;
use tilewright_catalogue::any::{AnyGame, Record};
use tilewright_catalogue::{self as catalogue, Mistakes, Reviewer, Verdict};
use tilewright_engine::phrases::counted;
use tilewright_engine::{Budget, PlayerSpec, parse_duration};

use crate::game_list::GameList;
use crate::interrupt::stop_on_interrupt;
use crate::records::Records;
use crate::{output, searching, threads};

/// Judge each move of a game, and name the one that decided it
///
/// A move takes about two searches, and longer ones confirm an error. Several games get a line
/// each, and then each player's errors by phase. Ctrl-C ends the review early, with the moves that are done.
#[derive(Args)]
pub struct Review {
    /// The game
    pub game: String,
    #[command(flatten)]
    records: Records,
    /// The time for each search [default: 200ms]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// The positions for each search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Who judges: a name with options, or 'cmd:COMMAND LINE'
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// Threads to search with [default: all cores, but one with --nodes, which then repeats exactly]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Print only each player's errors by phase
    #[arg(long)]
    summary: bool,
    /// Print one JSON object for each game, or with --summary for each player and phase
    #[arg(long)]
    json: bool,
}

impl Review {
    /// Runs the command.
    pub fn run(&self, list: &GameList) -> Result<()> {
        let game = list.find(&self.game)?;
        let records = self.records.read(game)?;
        let (mut reviewer, mut reviews) = (self.reviewer(game)?, Vec::new());
        let bar = ProgressBar::new(records.iter().map(|record| record.moves.len() as u64).sum());
        for (number, record) in (1..).zip(&records) {
            let review = reviewer.review_record(record, &mut |_| {
                bar.inc(1);
                ControlFlow::Continue(())
            });
            let review = review.with_context(|| format!("game {number}"))?;
            bar.suspend(|| {
                self.show(record, &review, (records.len() > 1).then_some(number))?;
                self.records
                    .write_page(|| tilewright_viewer::review_page(record, &review, list.program))
            })?;
            let is_complete = review.is_complete;
            reviews.push(review);
            if !is_complete {
                output::warn(format_args!("interrupted: game {number} lacks its earlier moves"));
                break;
            }
        }
        bar.finish_and_clear();
        let rows = Mistakes::by_phase(&reviews);
        match (self.json, self.summary) {
            _ if self.records.prints_page() => {}
            (true, true) => rows.iter().try_for_each(|row| output::json(&row.to_json()))?,
            (true, false) => {}
            (false, _) => show_summary(&rows)?,
        }
        Ok(())
    }

    fn reviewer(&self, game: &'static dyn AnyGame) -> Result<Reviewer> {
        let mut spec = self.player.clone();
        if !spec.is_program() {
            spec.threads = spec.threads.or(self.nodes.map(|_| 1));
        }
        let engine = searching::engine(game, &spec, self.threads, ("--hash", None))?;
        let budget = Budget::new().time(self.time).nodes(self.nodes);
        Ok(Reviewer::with_engine(game, engine).budget(budget).stop(stop_on_interrupt()?))
    }

    /// A game that has a `number` is one of several, and gets only a line.
    fn show(
        &self,
        record: &Record,
        review: &catalogue::Review,
        number: Option<usize>,
    ) -> io::Result<()> {
        if self.summary || self.records.prints_page() {
            return Ok(());
        }
        if self.json {
            return output::json(&review.to_json());
        }
        let result = record.verdict().unwrap_or_else(|| "unfinished".to_owned());
        let result = format!("{result} after {}", counted(record.moves.len(), "move"));
        let turning_point = review.turning_point().map_or("none".to_owned(), |mv| {
            let (ply, played, better) = (mv.ply, &mv.played, &mv.best_move);
            format!("move {ply}, {played}: {}; better was {better}", review.cost_in_words(mv))
        });
        if let Some(number) = number {
            let players = review.players.join(" v ");
            return output::line(format_args!(
                "Game {number}, {players}: {result}\n  Turning point: {turning_point}"
            ));
        }
        show_moves(review)?;
        output::line(format_args!("\nResult: {result}\nTurning point: {turning_point}"))
    }
}

fn show_moves(review: &catalogue::Review) -> io::Result<()> {
    let side = review.moves.iter().map(|mv| mv.side.len()).fold(4, usize::max);
    let word = review.moves.iter().map(|mv| mv.played.len()).fold(4, usize::max);
    let heading = format!("ply  {:side$}  {:word$}       score  chances", "side", "move");
    output::line(format_args!("{heading}  verdict     best move"))?;
    for mv in &review.moves {
        let better = match mv.verdict() {
            Verdict::Book | Verdict::Best => String::new(),
            _ => format!("{} ({}, {:.0}%)", mv.best_move, mv.best_score, 100.0 * mv.best_chances),
        };
        let (score, chances, verdict) = (mv.score, 100.0 * mv.chances, mv.verdict());
        let played = format!("{:3}  {:side$}  {:word$}", mv.ply, mv.side, mv.played);
        output::line(
            format!("{played} {score:>11} {chances:7.0}%  {verdict:10}  {better}").trim_end(),
        )?;
    }
    Ok(())
}

fn show_summary(rows: &[Mistakes]) -> io::Result<()> {
    let width = rows.iter().map(|row| row.player.chars().count()).fold(6, usize::max);
    let heading = "phase       moves  inaccuracies  mistakes  blunders  mean loss";
    output::line(format_args!("\n{:width$}  {heading}", "player"))?;
    rows.iter().try_for_each(|row| {
        let Mistakes { player, phase, moves, inaccuracies, mistakes, blunders, .. } = row;
        let counts = format!("{moves:6} {inaccuracies:13} {mistakes:9} {blunders:9}");
        output::line(format_args!(
            "{player:width$}  {phase:10} {counts} {:9.1}%",
            100.0 * row.mean_loss
        ))
    })
}
