//! The two sides of a game, and how it ends for them.

use std::ops::Not;

/// One of two players. `!side` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The player who opens the game.
    First,
    /// The player who answers.
    Second,
}

impl Side {
    /// 0 for the first player and 1 for the second.
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// The result of a finished two-player game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// What `side` scores: 1 for a win, ½ for a draw and 0 for a loss.
    pub fn points(self, side: Side) -> f64 {
        match self {
            Self::Win(winner) if winner == side => 1.0,
            Self::Win(_) => 0.0,
            Self::Draw => 0.5,
        }
    }
}

/// What a position is worth to the side to move, with best play. Plies count both sides' moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameValue {
    /// A loss after this many plies.
    LossIn(u8),
    /// A draw.
    Draw,
    /// A win after this many plies.
    WinIn(u8),
    /// This final [margin](crate::TwoPlayer::margin). A game with margins has no distances, except
    /// that 0 plies stands for no bound.
    Margin(i32),
}
