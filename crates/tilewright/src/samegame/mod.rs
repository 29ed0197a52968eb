//! The game's rules and players.

pub use tilewright_samegame::{
    Board, BoardError, CLEAR_BONUS, Cells, IllegalMove, InvalidBoard, Job, Links, MAX_COLOURS,
    MAX_SIDE, Move, ParseMoveError, Position, read_boards,
};

use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster};

/// The evaluation's terms, by name.
pub fn terms(_: &Position) -> Vec<(String, f32)> {
    Vec::new()
}

impl Roster for Position {
    const PLAYERS: &'static [&'static str] = &["random"];

    fn player(
        spec: &PlayerSpec,
        _: &mut dyn FnMut(String),
    ) -> Result<Box<dyn Player<Self>>, PlayerError> {
        Ok(Box::new(RandomPlayer::new(spec.seed.unwrap_or_default())))
    }

    fn bench() -> Bench {
        Bench::default()
    }
}
