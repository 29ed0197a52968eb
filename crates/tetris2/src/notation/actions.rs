//! Pieces, poses, actions and turns, each as one word.

use std::fmt;
use std::str::FromStr;

use super::{Cause, ParseError, exactly, numbers, parse};
use crate::action::pose_from_numbers;
use crate::{Action, Piece, Pose, Turn};

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (*self as u8).fmt(f)
    }
}

/// Reads the judge's number, or the letter in either case.
impl FromStr for Piece {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a piece", read_piece)
    }
}

pub(super) fn read_piece(text: &str) -> Result<Piece, Cause> {
    let by_number = text.parse().ok().and_then(Piece::new);
    let letter = text.parse().ok().map(|letter: char| letter.to_ascii_uppercase());
    let by_letter = Piece::ALL.into_iter().find(|piece| Some(piece.letter()) == letter);
    by_number.or(by_letter).ok_or_else(|| "a piece is 0 to 6, or one of LJSZTIO".into())
}

impl fmt::Display for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{},{}", self.centre().x(), self.centre().y(), self.orientation())
    }
}

impl FromStr for Pose {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a pose", |text| {
            pose_from_numbers(numbers(text, "x,y,o")?).map_err(|error| error.to_string())
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.gift, self.pose)
    }
}

impl FromStr for Action {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "an action", read_action)
    }
}

pub(super) fn read_action(text: &str) -> Result<Action, Cause> {
    Action::from_numbers(numbers(text, "t,x,y,o")?).map_err(|error| error.to_string())
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.red, self.blue)
    }
}

impl FromStr for Turn {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, "a turn", |text| {
            let [red, blue] = exactly(text.split(':'), "red's t,x,y,o, a colon and blue's")?;
            Ok(Self {
                red: read_action(red).map_err(|cause| format!("in red's action, {cause}"))?,
                blue: read_action(blue).map_err(|cause| format!("in blue's action, {cause}"))?,
            })
        })
    }
}
