//! The options of `match`, `selfplay` and `stats`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use tilewright_arena::stats::{Model, Sprt};
use tilewright_arena::{Openings, Run, Shard};
use tilewright_catalogue::any::{AnyGame, State};
use tilewright_engine::search::Clock;
use tilewright_engine::{Budget, PlayerSpec, parse_clock, parse_duration};

use crate::setup::SetupOptions;
use crate::{output, threads};

/// How many games to play, and how.
#[derive(Args)]
pub struct RunOptions {
    /// The number of single games, over all shards
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Run::GAME_LIMIT))]
    games: u64,
    /// Time for each move, like 20ms
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Time for each game and an increment, like 180s+0s
    #[arg(long, value_name = "T+T", value_parser = parse_clock)]
    clock: Option<Clock>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Seeds the openings and the players [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    openings: OpeningOptions,
    #[command(flatten)]
    setup: SetupOptions,
    /// Play only part I of N
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Games at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = threads::parser())]
    concurrency: Option<usize>,
    /// How far a clock, or an outside program's --time, may be overrun [default: 250ms]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    margin: Option<Duration>,
    /// How long to wait for an outside program that has no time limit [default: 20s, more if it is busy]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    hang_timeout: Option<Duration>,
}

impl RunOptions {
    /// The openings that the options ask for.
    pub fn openings(&self, game: &'static dyn AnyGame) -> Result<Openings> {
        let start = self.setup.get().start(game)?;
        let mut openings = self.openings.get(&start)?.unwrap_or_default();
        if self.setup.has_deal() {
            openings = openings.start(start.to_text());
        }
        Ok(openings.rules(start.rules()))
    }

    /// The run that the other options ask for. What they leave out keeps the library's default.
    pub fn run(&self, folder: Option<&Path>) -> Result<Run> {
        ensure!(folder != Some(Path::new("")), "--out is empty");
        let Self { time, clock, nodes, depth, .. } = *self;
        let mut run = Run::games(self.games)
            .budget(Budget::new().time(time).clock(clock).nodes(nodes).depth(depth));
        if let Some(seed) = self.seed {
            run = run.seed(seed);
        }
        if let Some(shard) = self.shard {
            run = run.shard(shard);
        }
        if let Some(concurrency) = self.concurrency {
            run = run.concurrency(concurrency);
        }
        if let Some(margin) = self.margin {
            run = run.margin(margin);
        }
        if let Some(hang_timeout) = self.hang_timeout {
            run = run.hang_timeout(hang_timeout);
        }
        if let Some(folder) = folder {
            run = run.folder(folder);
        }
        Ok(run)
    }
}

/// Where games begin.
#[derive(Args)]
pub struct OpeningOptions {
    /// A file with a position, moves or both on each line
    #[arg(long, value_name = "FILE", conflicts_with = "opening_plies")]
    openings: Option<PathBuf>,
    /// The length of each random opening, in turns [default: set by the game]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100))]
    opening_plies: Option<u32>,
    /// Keep only the random openings that a fixed search scores this near to level [default: 100]
    #[arg(long, value_name = "SCORE", conflicts_with = "openings", num_args = 0..=1, require_equals = true, default_missing_value = "100")]
    balanced: Option<u32>,
    /// The player of that search [default: default:nodes=2000]
    #[arg(long, value_name = "SPEC", requires = "balanced")]
    judge: Option<PlayerSpec>,
}

impl OpeningOptions {
    /// The openings that the options ask for, if they do.
    pub fn get(&self, start: &State) -> Result<Option<Openings>> {
        let read = self.openings.as_deref().map(|path| start.read_openings(path)).transpose()?;
        let openings = read.or(self.opening_plies.map(Openings::random));
        let Some(tolerance) = self.balanced else { return Ok(openings) };
        let judge = self.judge.clone().unwrap_or(PlayerSpec::named("default"));
        ensure!(judge.threads.is_none_or(|threads| threads == 1), "--judge must have one thread");
        let judge = start.entrant(&judge, &mut output::warn).context("--judge")?;
        Ok(Some(openings.unwrap_or_default().balanced_by(judge, tolerance)))
    }
}

/// A sequential test.
#[derive(Args)]
pub struct TestOptions {
    /// Test whether the first player is ahead by E1 Elo rather than E0
    #[arg(long, value_name = "E0,E1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The scale of the test's bounds: normalised or logistic [default: normalised]
    #[arg(long, value_name = "M")]
    model: Option<Model>,
}

impl TestOptions {
    /// The test that the options ask for, or else the stored one.
    pub fn sprt(&self, stored: Option<Sprt>) -> Result<Option<Sprt>> {
        let sprt = self.sprt.or(stored);
        ensure!(sprt.is_some() || self.model.is_none(), "--model needs the bounds of --sprt");
        Ok(sprt.map(|sprt| self.model.map_or(sprt, |model| sprt.with_model(model))))
    }
}
