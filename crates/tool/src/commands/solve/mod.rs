//! `tilewright solve`.

mod duels;
mod options;
mod puzzles;

use anyhow::Result;
pub use options::Solve;
use tilewright_catalogue::any::AnyGame;

impl Solve {
    /// Runs the command.
    pub fn run(&self, game: &'static dyn AnyGame) -> Result<()> {
        if game.info().sides.len() == 1 { self.solve_puzzles(game) } else { self.solve_duels(game) }
    }
}
