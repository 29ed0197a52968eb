//! What the players do on a turn.

use crate::{Cell, HEIGHT, Piece, Pose, WIDTH};

/// One player's half of a turn, written `t,x,y,o`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action {
    /// The opponent's next piece.
    pub gift: Piece,
    /// Where the player's own piece goes.
    pub pose: Pose,
}

impl Action {
    /// The action that the judge writes as `t x y o`.
    ///
    /// # Errors
    ///
    /// Names the first number that is out of its range.
    pub fn from_numbers([t, x, y, o]: [i64; 4]) -> Result<Self, OutOfRange> {
        let gift = Piece::ALL[usize::from(OutOfRange::check("piece", t, 0, 6)?)];
        Ok(Self { gift, pose: pose_from_numbers([x, y, o])? })
    }

    /// The judge's `t x y o`.
    pub const fn numbers(self) -> [u8; 4] {
        let centre = self.pose.centre();
        [self.gift as u8, centre.x(), centre.y(), self.pose.orientation()]
    }
}

pub(crate) fn pose_from_numbers([x, y, o]: [i64; 3]) -> Result<Pose, OutOfRange> {
    let x = OutOfRange::check("x", x, 1, WIDTH)?;
    let y = OutOfRange::check("y", y, 1, HEIGHT)?;
    Ok(Pose::at(Cell::at(x, y), OutOfRange::check("orientation", o, 0, 3)?))
}

/// Both players' actions, chosen at the same time. It is written as Red's, a colon and Blue's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    /// Red's action.
    pub red: Action,
    /// Blue's action.
    pub blue: Action,
}

/// A number that is no piece, column, row or orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} is {value}, but must be from {least} to {most}")]
pub struct OutOfRange {
    name: &'static str,
    value: i64,
    least: u8,
    most: u8,
}

impl OutOfRange {
    pub(crate) fn check(name: &'static str, value: i64, least: u8, most: u8) -> Result<u8, Self> {
        let number = u8::try_from(value).ok().filter(|number| (least..=most).contains(number));
        number.ok_or(Self { name, value, least, most })
    }
}
