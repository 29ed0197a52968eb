//! `tilewright bench`.

use std::iter;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use tilewright_arena::any::AnyPlayer;
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::phrases::grouped;
use tilewright_engine::search::Limits;
use tilewright_engine::timing::Timing;
use tilewright_engine::{Bench as Totals, PlayerSpec, SplitMix, VectorPath};

use crate::game_list::GameList;
use crate::output;
use crate::timing::{self, Judgement, Measurement, Timer, TimingOptions, Turns};

/// Where a game has no bench of its own, a player searches this many positions of a random game,
/// each to the first of these limits.
const POSITIONS: usize = 6;
const DEPTH: u32 = 12;
const NODES: u64 = 300_000;

/// How long each game's search is repeated for.
const BUDGET: Duration = Duration::from_secs(1);

/// Time a fixed search on one thread, and print its counts and rates
///
/// The node count is the search's signature: it is the same on every machine and vector path, and
/// changes only when the search or the evaluation does. So does the digest of its moves and scores.
/// Each game's search is repeated for 1s, or for 3s with a baseline.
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
    #[command(flatten)]
    timing: TimingOptions,
}

impl Bench {
    /// Runs the chosen game's bench, or every game's.
    pub fn run(&self, list: &GameList) -> Result<()> {
        let games = match &self.game {
            Some(name) => vec![list.find(name)?],
            None => list.games.clone(),
        };
        let mut timer = self.timing.timer(BUDGET)?;
        games.into_iter().try_for_each(|game| self.run_one(game, &mut timer))?;
        timer.finish()
    }

    fn run_one(&self, game: &dyn AnyGame, timer: &mut Timer) -> Result<()> {
        let mut player = None;
        let mut search = || {
            if let Some(totals) = self.player.is_none().then(|| game.bench()).flatten() {
                return Ok(totals);
            }
            let player = match &mut player {
                Some(player) => player,
                none => {
                    let spec = self.player.clone().unwrap_or(PlayerSpec::named("default"));
                    none.insert(game.player(&spec, &mut output::warn).context("--player")?)
                }
            };
            search_random_game(game, &mut **player)
        };
        let name = game.info().name;
        let ((totals, timing), judgement) =
            timer.measure(&mut |turns| self.time(name, &mut search, turns))?;
        self.print(name, &totals, &timing, judgement)
    }

    fn time(
        &self,
        game: &str,
        search: &mut dyn FnMut() -> Result<Totals>,
        turns: Turns,
    ) -> Result<(Measurement, (Totals, Timing))> {
        let (mut first, mut is_repeatable) = (None::<Totals>, true);
        let mut run = |_| {
            let totals = search()?;
            let first = first.get_or_insert(totals);
            is_repeatable &= totals.nodes == first.nodes;
            // On several threads the nodes vary, so each run is scaled to the first one's.
            Ok(totals.elapsed.mul_f64(first.nodes.max(1) as f64 / totals.nodes.max(1) as f64))
        };
        let timing = turns(&mut [&mut |runs| (0..runs).map(&mut run).sum()])?[0];
        let totals = first.unwrap_or_default();
        let work = json!({
            "player": self.player.as_ref().map(ToString::to_string),
            "nodes": is_repeatable.then_some(totals.nodes),
        });
        // Only the time of a node can be compared between searches of different sizes.
        let mut kept = timing;
        kept.seconds /= if is_repeatable { 1.0 } else { totals.nodes.max(1) as f64 };
        Ok((Measurement::new(format!("bench {game}"), &work, &kept), (totals, timing)))
    }

    fn print(
        &self,
        game: &str,
        totals: &Totals,
        timing: &Timing,
        judgement: Option<Judgement>,
    ) -> Result<()> {
        let Totals { nodes, positions, .. } = *totals;
        let (choices, vector_path) = (format!("{:08x}", totals.choices), VectorPath::active());
        if self.json {
            let mut object = timing::json(timing, nodes);
            object["game"] = game.into();
            object["nodes"] = nodes.into();
            object["positions"] = positions.into();
            object["positions_per_second"] = timing.per_second(positions).into();
            object["choices"] = choices.into();
            object["vector_path"] = vector_path.to_string().into();
            object["baseline"] = json!(judgement);
            return Ok(output::json(&object)?);
        }
        let rate = |count| grouped(timing.per_second(count));
        output::line(format_args!(
            "{game}: {nodes} nodes, vector path {vector_path}, choices {choices}\n  \
             {} positions searched in {timing}\n  \
             {} positions a second, or {} nodes with the moves that were only ranked",
            grouped(positions),
            rate(positions),
            rate(nodes),
        ))?;
        if let Some(judgement) = judgement {
            output::line(format_args!("  {judgement}"))?;
        }
        Ok(())
    }
}

fn search_random_game(game: &dyn AnyGame, player: &mut dyn AnyPlayer) -> Result<Totals> {
    let mut random = SplitMix::new(1);
    let positions = iter::successors(Some(game.default_start()), |position| {
        let (mut next, movers) = (position.clone(), position.movers().into_iter());
        next.play(&movers.map(|seat| position.random_move(seat, &mut random)).collect::<Vec<_>>());
        (!next.is_over()).then_some(next)
    });
    let positions: Vec<_> = positions.take(200).collect();
    let mut totals = Totals::default();
    for position in positions.iter().step_by(positions.len().div_ceil(POSITIONS)) {
        player.new_game(0);
        let limits = Limits::new().depth(DEPTH).nodes(NODES);
        let report = player.think(&**position, position.next_seat(), &limits, None);
        let report = report.map_err(anyhow::Error::msg)?;
        let index = position.legal_move(position.next_seat(), &report.best_move);
        totals.add(index.map_err(anyhow::Error::msg)?, &report);
    }
    Ok(totals)
}
