//! What the verbs know of the program that they run in.

use anyhow::Result;
use tilewright_catalogue::any::{AnyGame, find};
use tilewright_engine::PlayerSpec;

/// A program's name and its games.
pub struct GameList {
    pub program: &'static str,
    pub games: Vec<&'static dyn AnyGame>,
}

impl GameList {
    pub fn find(&self, name: &str) -> Result<&'static dyn AnyGame> {
        find(&self.games, name)
    }

    /// What a player that is not built in is called in protocols and on pages.
    pub fn name_of(&self, game: &dyn AnyGame, player: &PlayerSpec) -> Option<String> {
        let name = game.own_name(player)?;
        Some(if name == "default" { self.program } else { name }.to_owned())
    }
}
