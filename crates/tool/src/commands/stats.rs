//! `tilewright stats`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use tilewright_arena::stats::Counts;
use tilewright_arena::{merge, merge_same_builds, report};

use crate::arena::TestOptions;
use crate::output;

/// Pool the results of matches, and give ratings or the state of an SPRT
#[derive(Args)]
pub struct Stats {
    /// Folders that `match --out` wrote, or a folder of them; they may have different players
    #[arg(value_name = "DIR", required_unless_present = "counts", conflicts_with = "counts")]
    folders: Vec<PathBuf>,
    /// Losses, draws and wins; or five counts of pairs, from worst to best
    #[arg(long, value_name = "A,B,C[,D,E]", allow_hyphen_values = true)]
    counts: Option<Counts>,
    #[command(flatten)]
    test: TestOptions,
    /// Count the games of all builds of a player, since they play alike
    #[arg(long, conflicts_with = "counts")]
    same_builds: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Stats {
    /// Runs the command, which is the same for every game.
    pub fn run(self) -> Result<()> {
        let (text, json) = if let Some(counts) = &self.counts {
            ensure!(counts.samples() > 0, "--counts: there are no games");
            let sprt = self.test.sprt(None)?;
            (report::counts_text(counts, sprt), report::counts_json(counts, sprt))
        } else {
            let merge = if self.same_builds { merge_same_builds } else { merge };
            let standings = merge(&self.folders)?;
            let (sprt, players) = (self.test.sprt(standings.sprt())?, standings.players().len());
            ensure!(sprt.is_none() || players == 2, "--sprt takes two players, not {players}");
            (report::text(&standings, sprt), report::json(&standings, sprt))
        };
        Ok(if self.json { output::json(&json) } else { output::line(text) }?)
    }
}
