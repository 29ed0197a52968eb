//! The two players.

use std::fmt;
use std::ops::Not;

use tilewright_core::Side;

/// A player. `!colour` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Player 0 to the judge.
    Red,
    /// Player 1 to the judge.
    Blue,
}

impl Colour {
    /// Red, then Blue.
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];
}

impl Not for Colour {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        (!Side::from(self)).into()
    }
}

impl From<Side> for Colour {
    #[inline]
    fn from(side: Side) -> Self {
        match side {
            Side::First => Self::Red,
            Side::Second => Self::Blue,
        }
    }
}

impl From<Colour> for Side {
    #[inline]
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Red => Self::First,
            Colour::Blue => Self::Second,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Red => "red",
            Self::Blue => "blue",
        })
    }
}
