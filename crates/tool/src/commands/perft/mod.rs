//! `tilewright perft`.

mod program;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use serde_json::{Map, Value, json};
use tilewright_catalogue::PerftTree;
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::VectorPath;
use tilewright_engine::movegen::{Comparison, Counting, bisect};
use tilewright_engine::phrases::{counted, grouped};
use tilewright_engine::search::StopHandle;

use crate::flags::PerftFlags;
use crate::output::{self, per_second};
use crate::start::Start;
use crate::threads;

/// Count the sequences of legal moves of a given length
///
/// With --against, it runs COMMAND with two more arguments: a depth and a position. That must print
/// a line for each legal move, with the move, a space, and the number of sequences that begin with
/// it. The exit status is 1 if the counts differ from ours.
#[derive(Args)]
pub struct Perft {
    /// The game
    pub game: String,
    /// The number of moves in each sequence
    depth: u32,
    /// Also print the count under each first move
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    flags: PerftFlags,
    /// Check and time this program's counts, and find the first position where they differ
    #[arg(long, value_name = "COMMAND", conflicts_with = "divide")]
    against: Option<String>,
    /// How the last moves are found [default: two-ply, or list with --against]
    #[arg(long, value_name = "HOW")]
    counting: Option<How>,
    /// Threads to count with [default: all cores, or one with --against]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

#[derive(Clone, Copy, ValueEnum)]
enum How {
    /// Each is listed, as most generators do
    List,
    /// They are counted together
    OnePly,
    /// The last two plies are counted together
    TwoPly,
}

impl From<How> for Counting {
    fn from(how: How) -> Self {
        match how {
            How::List => Self::List,
            How::OnePly => Self::OnePly,
            How::TwoPly => Self::TwoPly,
        }
    }
}

impl Perft {
    /// Counts, and compares if it is asked to.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let flags = &self.flags.0;
        let tree = self.start.record(game)?.end.perft(self.depth, flags);
        let tree = if flags.is_empty() { tree } else { tree.with_context(|| flags.to_string()) }?;
        if let Some(command) = &self.against {
            return self.compare(tree, command);
        }
        let began = Instant::now();
        let branches = self.divide(&tree, self.depth)?;
        let paths = if self.depth == 0 { 1 } else { branches.iter().map(|(_, paths)| paths).sum() };
        let (mut object, rate) = self.rate(paths, began.elapsed());
        if self.json {
            if self.divide {
                let entries = branches.into_iter().map(|(mv, paths)| (mv, paths.into()));
                object["divide"] = entries.collect::<Map<_, _>>().into();
            }
            return Ok(output::json(&object)?);
        }
        output::note(rate);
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

    /// Our rate and how it came about, as JSON and as text.
    fn rate(&self, paths: u64, elapsed: Duration) -> (Value, String) {
        let ((how, threads), path) = (self.method(), VectorPath::active());
        let rate = per_second(paths, elapsed);
        let object = json!({
            "depth": self.depth,
            "count": paths,
            "seconds": elapsed.as_secs_f64(),
            "per_second": rate,
            "counting": how.to_possible_value().map(|how| how.get_name().to_owned()),
            "threads": threads,
            "vector_path": path.to_string(),
        });
        let (rate, counting, threads) =
            (grouped(rate), Counting::from(how), counted(threads, "thread"));
        (
            object,
            format!(
                "{elapsed:.2?}, {rate} paths a second, {counting}, {threads}, vector path {path}"
            ),
        )
    }

    fn compare(&self, tree: PerftTree, command: &str) -> Result<()> {
        ensure!(self.depth > 0, "--against needs a depth of at least 1");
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
            tree,
            self.depth,
            &mut |tree, depth| self.divide(tree, depth),
            &mut theirs,
            &after,
        )?;
        let (their_paths, stated_time) = first.unwrap_or_default();
        let their_time = stated_time.unwrap_or(their_time);
        let (mut object, our_rate) = self.rate(paths, our_time);
        let their_rate = per_second(their_paths, their_time);
        if self.json {
            object["against"] = json!({ "count": their_paths, "seconds": their_time.as_secs_f64(), "per_second": their_rate });
            object["difference"] = difference.as_ref().map(|found| {
                json!({ "moves": found.path, "position": found.position.texts().0, "fault": found.fault.to_string() })
            }).into();
            output::json(&object)?;
        } else {
            let timed =
                if stated_time.is_some() { "by its own clock" } else { "its start included" };
            output::line(format_args!("Ours:   {paths} paths in {our_rate}"))?;
            output::line(format_args!(
                "Yours:  {their_paths} paths in {their_time:.2?}, {} paths a second, {timed}",
                grouped(their_rate)
            ))?;
            output::line(match &difference {
                None => format!(
                    "The counts agree. Ours is {:.2} times as fast.",
                    their_time.div_duration_f64(our_time)
                ),
                Some(found) => {
                    let (line, diagram) = found.position.texts();
                    let place = if found.path.is_empty() {
                        "at the start".to_owned()
                    } else {
                        format!("after {}", found.path.join(" "))
                    };
                    format!(
                        "\nThey first differ {place}:\n\n{diagram}\n\n{line}\nHere your program {}.",
                        found.fault
                    )
                }
            })?;
        }
        difference.map_or(Ok(()), |_| Err(output::Failed.into()))
    }
}
