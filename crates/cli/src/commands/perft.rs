//! `tilewright perft`.

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Map, json};
use tilewright::VectorPath;
use tilewright::search::StopHandle;
use tilewright_catalogue::perft::{Paths, count_paths};
use tilewright_catalogue::phrases::{counted, grouped};

use crate::games::{GameCommand, GameName, ToolGame};
use crate::output::{self, per_second};
use crate::start::Start;
use crate::threads;

/// Count the sequences of legal moves of a given length
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright perft tetress 3
  tilewright perft tetress 2 --moves 6-3,7-2,7-3,7-4 --divide
  tilewright perft tetris2 3 --pieces TSI")]
pub struct Perft {
    /// The game
    pub game: GameName,
    /// The number of moves in each sequence
    depth: u32,
    /// Also print the count under each first move
    #[arg(long)]
    divide: bool,
    /// For Tetris2: the pieces that Red places in turn, like 4,2,5 or TSI
    #[arg(long, value_name = "PIECES")]
    pieces: Option<String>,
    /// Threads to count with [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    threads: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

impl GameCommand for Perft {
    fn run<G: ToolGame>(self) -> Result<()> {
        let state = self.start.state::<G>()?;
        let threads = self.threads.unwrap_or_else(threads::all_cores);

        let (pieces, stop) = (self.pieces.as_deref(), StopHandle::new());
        let outcome = count_paths(&*state, self.depth, pieces, threads, &stop);
        let outcome = if pieces.is_some() { outcome.context("--pieces") } else { outcome };
        let Paths { total: paths, mut branches, elapsed } = outcome?;
        if !self.divide {
            branches.clear();
        }

        let (rate, vector_path) = (per_second(paths, elapsed), VectorPath::active());
        if self.json {
            let mut object = json!({
                "depth": self.depth,
                "count": paths,
                "seconds": elapsed.as_secs_f64(),
                "per_second": rate,
                "threads": threads,
                "vector_path": vector_path.to_string(),
            });
            if self.divide {
                let entries = branches.iter().map(|(mv, paths)| (mv.clone(), (*paths).into()));
                object["divide"] = entries.collect::<Map<_, _>>().into();
            }
            return Ok(output::json(&object)?);
        }
        let threads = counted(threads, "thread");
        output::note(format_args!(
            "{elapsed:.2?}, {} paths a second, {threads}, vector path {vector_path}",
            grouped(rate)
        ));
        for (mv, paths) in branches {
            output::line(format_args!("{mv} {paths}"))?;
        }
        Ok(output::line(paths)?)
    }
}
