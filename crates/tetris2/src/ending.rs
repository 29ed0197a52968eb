//! How a game ends.

use crate::Colour;

/// The rule that ended a game. The variants are in the order in which the judge tests them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// An illegal action, or none. If both players forfeit they draw, whatever the points.
    Forfeit(Who),
    /// The rows received would lift the stack above row 20. If both overflow, points decide.
    Overflow(Who),
    /// The next piece has no placement. If both are blocked, points decide.
    Blocked(Who),
    /// After turn 706 the judge allows no gift, so both players must forfeit: a draw.
    TurnLimit,
}

impl Ending {
    /// `forfeit`, `overflow`, `blocked` or `turn limit`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Forfeit(_) => "forfeit",
            Self::Overflow(_) => "overflow",
            Self::Blocked(_) => "blocked",
            Self::TurnLimit => "turn limit",
        }
    }
}

/// The players that an [`Ending`] befell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    /// This one alone, who loses.
    Only(Colour),
    /// Both, on the same turn.
    Both,
}

impl Who {
    /// Those for whom `befell` holds, if any.
    #[inline]
    pub(crate) fn of<T>(players: &[T; 2], befell: impl Fn(&T) -> bool) -> Option<Self> {
        match players.each_ref().map(befell) {
            [false, false] => None,
            [true, false] => Some(Self::Only(Colour::Red)),
            [false, true] => Some(Self::Only(Colour::Blue)),
            [true, true] => Some(Self::Both),
        }
    }
}
