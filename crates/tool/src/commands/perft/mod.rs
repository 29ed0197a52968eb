//! `tilewright perft`.

mod phases;
mod program;
mod suite;
mod timed;

use std::io;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::{Map, json};
use tilewright_catalogue::PerftTree;
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::movegen::{Comparison, Difference, bisect};
use tilewright_engine::parse_duration;
use tilewright_engine::search::StopHandle;
use tilewright_engine::timing::Timing;

use self::phases::Phases;
use self::timed::{Count, How, Theirs, Timed};
use crate::flags::PerftFlags;
use crate::start::Start;
use crate::timing::{Timer, TimingOptions};
use crate::{output, threads};

/// How long a count is repeated for.
const BUDGET: Duration = Duration::from_millis(500);

/// A count of fewer paths is timed on one thread, or its time would mostly be that of sharing it.
const WORTH_SHARING: u64 = 100_000_000;

/// Count the sequences of legal moves of a given length
///
/// To time it, a short count is repeated for 500ms, or for 3s with a baseline.
///
/// With --against, it runs COMMAND with two more arguments: a depth and a position. That must print
/// a line for each legal move, with the move, a space, and the number of sequences that begin with
/// it. With no DEPTH it does so on the game's whole suite of positions, and names the rule that is
/// probably broken. The exit status is 1 if the counts differ from ours.
#[derive(Args)]
pub struct Perft {
    /// The game
    pub game: String,
    /// The number of moves in each sequence
    #[arg(required_unless_present_any = ["against", "suite"])]
    depth: Option<u32>,
    /// Also print the count under each first move
    #[arg(long, requires = "depth")]
    divide: bool,
    #[command(flatten)]
    flags: PerftFlags,
    /// Check and time this program's counts, and find the first position where they differ
    #[arg(long, value_name = "COMMAND", conflicts_with = "divide")]
    against: Option<String>,
    /// How long one run of that program may take on the suite
    #[arg(long, value_name = "T", default_value = "30s", value_parser = parse_duration, conflicts_with = "depth")]
    timeout: Duration,
    /// Print the game's suite: each position, with its counts
    #[arg(long, conflicts_with_all = ["depth", "against", "baseline", "save_baseline"])]
    suite: bool,
    /// How the last moves are found [default: two-ply, or list with --against]
    #[arg(long, value_name = "HOW")]
    counting: Option<How>,
    /// Threads to count with [default: all cores, or one for a small count or with --against]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    timing: TimingOptions,
}

impl Perft {
    /// Counts, and compares if it is asked to.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let Some(depth) = self.depth else { return self.run_suite(game) };
        // A list of moves is mostly read by another program, which wants no rate.
        let is_list = self.divide && !self.json;
        let mut timer = self.timing.timer(if is_list { Duration::ZERO } else { BUDGET })?;
        let flags = &self.flags.0;
        let tree = self.start.record(game)?.end.perft(depth, flags);
        let tree = if flags.is_empty() { tree } else { tree.with_context(|| flags.to_string()) }?;
        let name = format!("perft {}", game.info().name);
        match &self.against {
            Some(command) => self.compare(name, tree, depth, command, &mut timer)?,
            None => self.count(name, tree, depth, &mut timer)?,
        }
        timer.finish()
    }

    fn run_suite(&self, game: &'static dyn AnyGame) -> Result<()> {
        ensure!(
            !self.start.is_given() && self.flags.0.is_empty(),
            "the suite has positions of its own; give a DEPTH to count from yours"
        );
        let suite = self.start.record(game)?.end.suite()?;
        let Some(command) = &self.against else { return suite::write(&suite, self.json) };
        let mut timer = self.timing.timer(BUDGET)?;
        let check = suite::check(&suite, command, self.timeout)?;
        let (how, threads) = self.method();
        let phases = Phases { game: game.info().name, suite: &suite, command, how, threads };
        phases.report(&check, self.json, &mut timer)?;
        timer.finish()
    }

    fn count(&self, name: String, tree: PerftTree, depth: u32, timer: &mut Timer) -> Result<()> {
        let began = Instant::now();
        let branches = self.divide(&tree, depth)?;
        let (elapsed, (how, most_threads)) = (began.elapsed(), self.method());
        let paths = if depth == 0 { 1 } else { branches.iter().map(|(_, paths)| paths).sum() };

        // For a baseline the choice must not hang on the clock.
        let is_quick = timer.has_baseline() || elapsed * (most_threads as u32) < timer.budget;
        let is_small = self.threads.is_none() && paths < WORTH_SHARING && is_quick;
        let threads = if is_small { 1 } else { most_threads };
        let count = Count { name, trees: &[tree], depth, paths, how, threads };
        let timings = count.time((threads == most_threads).then_some(elapsed), timer)?;

        if self.json {
            let mut object = timings.json();
            if self.divide {
                let entries = branches.into_iter().map(|(mv, paths)| (mv, paths.into()));
                object["divide"] = entries.collect::<Map<_, _>>().into();
            }
            return Ok(output::json(&object)?);
        }
        output::note(timings.our_rate());
        if let Some(judgement) = timings.judgement {
            output::note(judgement);
        }
        for (mv, paths) in branches.iter().filter(|_| self.divide) {
            output::line(format_args!("{mv} {paths}"))?;
        }
        Ok(output::line(paths)?)
    }

    /// Beside another generator, ours works as that most likely does.
    fn method(&self) -> (How, usize) {
        let (how, threads) = if self.against.is_some() {
            (How::List, 1)
        } else {
            (How::TwoPly, threads::all_cores())
        };
        (self.counting.unwrap_or(how), self.threads.unwrap_or(threads))
    }

    fn divide(&self, tree: &PerftTree, depth: u32) -> Result<Vec<(String, u64)>> {
        let (how, threads) = self.method();
        tree.divide(depth, how.into(), threads, &StopHandle::new())
    }

    fn compare(
        &self,
        name: String,
        tree: PerftTree,
        depth: u32,
        command: &str,
        timer: &mut Timer,
    ) -> Result<()> {
        ensure!(depth > 0, "--against needs a depth of at least 1");
        ensure!(
            !self.divide(&tree, 1)?.is_empty(),
            "--against has nothing to compare, since the position has no legal move; --ply N takes an earlier one of a record"
        );
        let mut first = None;
        let mut theirs = |tree: &PerftTree, depth| {
            let divided = program::divide(command, tree, depth).context("--against")?;
            let paths =
                divided.branches.iter().fold(0_u64, |sum, (_, paths)| sum.saturating_add(*paths));
            first.get_or_insert((paths, divided.time));
            Ok(divided.branches)
        };
        let after = |tree: &PerftTree, word: &String| tree.after(word).unwrap_or(tree.clone());
        let Comparison { paths, our_time, their_time, difference, .. } = bisect(
            tree.clone(),
            depth,
            &mut |tree, depth| self.divide(tree, depth),
            &mut theirs,
            &after,
        )?;
        let (their_paths, stated_time) = first.unwrap_or_default();
        let theirs = Theirs::once(their_paths, their_time, stated_time);
        let ((how, threads), trees) = (self.method(), &[tree]);
        let count = Count { name, trees, depth, paths, how, threads };
        let timings = if difference.is_some() {
            let (ours, theirs) = (Timing::once(our_time), Some(theirs));
            Timed { count: &count, ours, theirs, judgement: None }
        } else {
            let run = |depth| Ok(program::divide(command, &trees[0], depth)?.time);
            count.time_beside(&run, (Some(our_time), &theirs), timer)?
        };
        self.print_comparison(&timings, difference.as_ref())?;
        difference.map_or(Ok(()), |_| Err(output::Failed.into()))
    }

    fn print_comparison(
        &self,
        timings: &Timed,
        difference: Option<&Difference<PerftTree, String>>,
    ) -> io::Result<()> {
        if self.json {
            let mut object = timings.json();
            object["difference"] = difference.map(|found| {
                json!({ "moves": found.path, "position": found.position.texts().0, "fault": found.fault.to_string() })
            }).into();
            return output::json(&object);
        }
        output::line(timings.both_rates())?;
        let Some(found) = difference else {
            return output::line(format_args!("The counts agree. {}", timings.conclusion()));
        };
        let (line, diagram) = found.position.texts();
        let place = if found.path.is_empty() {
            "at the start".to_owned()
        } else {
            format!("after {}", found.path.join(" "))
        };
        output::line(format_args!(
            "\nThey first differ {place}:\n\n{diagram}\n\n{line}\nHere your program {}.",
            found.fault
        ))
    }
}
