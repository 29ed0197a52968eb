//! `tilewright solve`.

mod duels;
mod options;
mod puzzles;

use anyhow::{Result, bail};
pub use options::Solve;
use tilewright_catalogue::any::AnyGame;

use crate::game_list::GameList;

impl Solve {
    /// Runs the command.
    pub fn run(&self, list: &GameList) -> Result<()> {
        let is_puzzle = |game: &&dyn AnyGame| game.info().sides.len() == 1;
        let game = list.find(&self.game)?;
        if is_puzzle(&game) {
            return self.solve_puzzles(game);
        }
        if self.random.is_some() || self.player.is_some() {
            let puzzle = list.games.iter().copied().find(is_puzzle);
            let such_as = puzzle.map(|game| format!(", such as {}", game.info().name));
            bail!("--random and --player are for games of one side{}", such_as.unwrap_or_default());
        }
        self.solve_duels(game)
    }
}
