//! `tilewright bench`.

use std::iter;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::search::Limits;
use tilewright_engine::{PlayerSpec, SplitMix, VectorPath};

use crate::game_list::GameList;
use crate::output::{self, per_second};

/// Where a game has no bench of its own, a player searches this many positions of a random game,
/// each to the first of these limits.
const POSITIONS: usize = 6;
const DEPTH: u32 = 12;
const NODES: u64 = 300_000;

/// Run a fixed search on one thread, and print its node count and rate
///
/// The node count is the search's signature: it is the same on every machine and vector path, and
/// changes only when the search or the evaluation does. So does the digest of its moves and scores.
#[derive(Args)]
pub struct Bench {
    /// The game [default: each in turn]
    game: Option<String>,
    /// Time this player on a few random positions instead
    #[arg(long, value_name = "SPEC", requires = "game")]
    player: Option<PlayerSpec>,
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

impl Bench {
    /// Runs the chosen game's bench, or every game's.
    pub fn run(&self, list: &GameList) -> Result<()> {
        match &self.game {
            Some(name) => self.run_one(list.find(name)?),
            None => list.games.iter().try_for_each(|&game| self.run_one(game)),
        }
    }

    fn run_one(&self, game: &dyn AnyGame) -> Result<()> {
        let bench = match self.player.is_none().then(|| game.bench()).flatten() {
            Some(bench) => bench,
            None => search(game, &self.player.clone().unwrap_or(PlayerSpec::named("default")))?,
        };
        let (nodes, rate) = (bench.nodes, per_second(bench.nodes, bench.elapsed));
        let vector_path = VectorPath::active();
        if self.json {
            output::json(&json!({
                "game": game.info().name,
                "nodes": nodes,
                "choices": format!("{:08x}", bench.choices),
                "seconds": bench.elapsed.as_secs_f64(),
                "per_second": rate,
                "vector_path": vector_path.to_string(),
            }))?;
        } else {
            output::line(format_args!(
                "{}: {nodes} nodes, {rate} nodes a second, vector path {vector_path}, choices {:08x}",
                game.info().name,
                bench.choices,
            ))?;
        }
        Ok(())
    }
}

fn search(game: &dyn AnyGame, spec: &PlayerSpec) -> Result<tilewright_engine::Bench> {
    let mut player = game.player(spec, &mut output::warn).context("--player")?;
    let mut random = SplitMix::new(1);
    let positions = iter::successors(Some(game.default_start()), |position| {
        let (mut next, movers) = (position.clone(), position.movers().into_iter());
        next.play(&movers.map(|seat| position.random_move(seat, &mut random)).collect::<Vec<_>>());
        (!next.is_over()).then_some(next)
    });
    let positions: Vec<_> = positions.take(200).collect();
    let mut bench = tilewright_engine::Bench::default();
    for position in positions.iter().step_by(positions.len().div_ceil(POSITIONS)) {
        player.new_game(0);
        let limits = Limits::new().depth(DEPTH).nodes(NODES);
        let report = player.think(&**position, position.next_seat(), &limits, None);
        let report = report.map_err(anyhow::Error::msg)?;
        let index = position.legal_move(position.next_seat(), &report.best_move);
        bench.add(index.map_err(anyhow::Error::msg)?, &report);
    }
    Ok(bench)
}
