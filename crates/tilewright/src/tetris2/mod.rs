//! The game's rules and players.

pub use tilewright_tetris2::{
    Action, Bitboard, Board, Cell, Colour, Ending, Fault, Field, FullRow, HEIGHT, IllegalAction,
    OutOfRange, ParseError, Piece, PieceSet, Placements, Pose, Poses, Position, Rows, Rules,
    Sequential, Supply, Turn, WIDTH, Who,
};

use crate::{Bench, Player, PlayerError, PlayerSpec, RandomPlayer, Roster};

/// The evaluation's terms, by name.
pub fn terms(_: &Sequential) -> Vec<(String, f32)> {
    Vec::new()
}

impl Roster for Sequential {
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
