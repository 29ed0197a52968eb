//! `tilewright selfplay`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tilewright_catalogue::Contender;
use tilewright_catalogue::phrases::{counted, grouped};

use crate::arena::{RunOptions, Watch};
use crate::games::GameName;
use crate::output;

/// Write games with search scores, for `tune`
#[derive(Args)]
#[command(after_help = "\
With no limit given, a move takes 5,000 nodes.

Example:
  tilewright selfplay tetress --games 10000 --nodes 2000 --random-moves 0.05 --out my-games")]
pub struct SelfPlay {
    /// The game
    game: GameName,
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

impl SelfPlay {
    /// Plays the games that the folder still lacks.
    pub fn run(self) -> Result<()> {
        let (game, player) = (self.game.any(), Contender::Spec(self.player.clone()));
        let openings = self.options.openings(game)?;
        let mut watch = Watch::start()?;
        let run = (self.options.run(Some(&self.out))?.stop(watch.stop_handle()), openings);

        let began = Instant::now();
        let mut positions = 0;
        let mut on_game = |progress, moves| {
            positions += moves as u64;
            watch.show(progress, "");
        };
        let progress =
            game.self_play(&player, run, self.random_moves, &mut on_game, &mut output::warn)?;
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
