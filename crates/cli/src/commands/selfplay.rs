//! `tilewright selfplay`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::arena::{RunOptions, Watch, warn_of_repeats};
use crate::games::{GameCommand, GameName, ToolGame};
use crate::output::{self, counted, grouped};

/// Write games with search scores, for `tune`
#[derive(Args)]
#[command(after_help = "\
With no limit given, a move takes 5,000 nodes.

Example:
  tilewright selfplay tetress --games 10000 --nodes 2000 --random-moves 0.05 --out my-games")]
pub struct SelfPlay {
    /// The game
    pub game: GameName,
    /// Keep the games in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Who plays every seat
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: String,
    /// The chance that a searched position gets a random move instead of the best
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    random_moves: f64,
    #[command(flatten)]
    options: RunOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl GameCommand for SelfPlay {
    fn run<G: ToolGame>(self) -> Result<()> {
        let player = G::entrant(&self.player)?;
        let openings = self.options.openings::<G>()?;
        warn_of_repeats(openings.listed::<G>(), self.options.games());
        let mut watch = Watch::start()?;
        let run = self.options.run(Some(&self.out))?.openings(openings).stop(watch.stop_handle());
        let self_play =
            tilewright_arena::SelfPlay::<G>::new(player, run).random_moves(self.random_moves);

        let began = Instant::now();
        let mut positions = 0;
        let progress = self_play.play(|progress, game| {
            positions += game.steps().len() as u64;
            watch.show(progress, "");
        })?;
        let (elapsed, new_games) = (began.elapsed(), progress.done - progress.resumed);
        watch.finish(|| {
            if self.json {
                return output::json(&json!({
                    "games": progress.done,
                    "new_games": new_games,
                    "new_positions": positions,
                    "seconds": elapsed.as_secs_f64(),
                }));
            }
            output::line(format_args!(
                "{} in {}; {new_games} new, with {} positions, in {elapsed:.1?}",
                counted(progress.done as usize, "game"),
                self.out.display(),
                grouped(positions),
            ))
        })
    }
}
