//! `tilewright selfplay`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use tilewright_catalogue::any::AnyGame;
use tilewright_engine::PlayerSpec;
use tilewright_engine::phrases::{counted, grouped};

use crate::arena::{RunOptions, Watch};
use crate::output;

/// Write games with search scores, for `tune`
#[derive(Args)]
#[command(after_help = "With no limit given, a move takes 5,000 nodes.")]
pub struct SelfPlay {
    /// The game
    pub game: String,
    /// Keep the games in this folder, and resume from it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Who plays every seat
    #[arg(long, value_name = "SPEC", default_value = "default")]
    player: PlayerSpec,
    /// The chance that a searched position gets a random move instead of the best
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    random_moves: f64,
    /// The chance that a move gets only a sixth of the time and the nodes
    #[arg(long, value_name = "P", default_value_t = 0.0)]
    cheap_moves: f64,
    #[command(flatten)]
    options: RunOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl SelfPlay {
    /// Plays the games that the folder still lacks.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        let player = game.entrant(&self.player, &mut output::warn)?;
        let openings = self.options.openings(game)?;
        let mut watch = Watch::start()?;
        let run = (self.options.run(Some(&self.out))?.stop(watch.stop_handle()), openings);

        let began = Instant::now();
        let mut positions = 0;
        let mut games = game.arrange_self_play(player, run, &mut output::warn);
        (games.random_moves, games.cheap_moves) = (self.random_moves, self.cheap_moves);
        let progress = games.play(&mut |progress, game| {
            positions += game.plies.len() as u64;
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
