//! `tilewright bench`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;
use tilewright::{Notation, Roster, VectorPath};

use crate::games::{GameCommand, GameName, ToolGame};
use crate::output::{self, per_second};

/// Run a fixed search on one thread, and print its node count and rate
///
/// The node count is the search's signature: it is the same on every machine and vector path, and
/// changes only when the search or the evaluation does.
#[derive(Args)]
#[command(after_help = "\
Examples:
  tilewright bench
  TILEWRIGHT_SIMD=scalar tilewright bench tetress --json")]
pub struct Bench {
    /// The game [default: each in turn]
    game: Option<GameName>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

impl Bench {
    /// Runs the chosen game's bench, or every game's.
    pub fn run_chosen(&self) -> Result<()> {
        let games =
            if self.game.is_some() { self.game.as_slice() } else { GameName::value_variants() };
        games.iter().try_for_each(|game| game.run(self))
    }
}

impl GameCommand for &Bench {
    fn run<G: ToolGame>(self) -> Result<()> {
        let bench = G::View::bench();
        let (nodes, rate) = (bench.nodes, per_second(bench.nodes, bench.elapsed));
        let vector_path = VectorPath::active();
        if self.json {
            output::json(&json!({
                "game": G::View::NAME,
                "nodes": nodes,
                "seconds": bench.elapsed.as_secs_f64(),
                "per_second": rate,
                "vector_path": vector_path.to_string(),
            }))?;
        } else {
            output::line(format_args!(
                "{}: {nodes} nodes, {rate} nodes a second, vector path {vector_path}",
                G::View::NAME
            ))?;
        }
        Ok(())
    }
}
