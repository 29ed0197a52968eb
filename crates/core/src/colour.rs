//! The two players of a game between Red and Blue.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use crate::{Side, excerpt};

/// A player. `!colour` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// The first side.
    Red,
    /// The second side.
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

/// Text that is no [`Colour`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseColourError(String);

impl fmt::Display for ParseColourError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a colour: expected r, b, red or blue", self.0)
    }
}

impl std::error::Error for ParseColourError {}

impl FromStr for Colour {
    type Err = ParseColourError;

    fn from_str(text: &str) -> Result<Self, ParseColourError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "r" | "red" => Ok(Self::Red),
            "b" | "blue" => Ok(Self::Blue),
            _ => Err(ParseColourError(excerpt(text))),
        }
    }
}
