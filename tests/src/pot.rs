//! A small duel in which a side may move twice, and positions repeat.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::{Game, Notation, Outcome, Side, SplitMix, TwoPlayer};

/// A side takes a point from a pot of three and moves again, or passes. The number holds the
/// turn, and then each side's points in two bits. Without `MARGIN`, only the winner counts.
#[derive(Clone, Debug, Default)]
pub struct Pot<const MARGIN: bool>(pub u16);

impl<const MARGIN: bool> Pot<MARGIN> {
    /// How many points a side has taken.
    pub fn points(&self, side: Side) -> i32 {
        (self.0 >> (1 + 2 * side.index()) & 3).into()
    }
}

impl<const MARGIN: bool> Game for Pot<MARGIN> {
    /// The points taken.
    type Move = u16;

    const MOVE_INDICES: usize = 2;

    fn move_index(taken: u16) -> u16 {
        taken
    }

    fn move_at(index: u16) -> Option<u16> {
        (index < 2).then_some(index)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (0..2).filter(|_| self.outcome().is_none()).for_each(visit);
    }

    fn after(&self, taken: u16) -> Self {
        Self(if taken == 0 { self.0 ^ 1 } else { self.0 + (2 << (2 * (self.0 & 1))) })
    }

    fn key(&self) -> u64 {
        SplitMix::new(self.0.into()).next_u64()
    }
}

impl<const MARGIN: bool> TwoPlayer for Pot<MARGIN> {
    const MAY_MOVE_TWICE: bool = true;
    const REPETITION_DRAWS: bool = true;

    fn side_to_move(&self) -> Side {
        [Side::First, Side::Second][usize::from(self.0 & 1)]
    }

    fn outcome(&self) -> Option<Outcome> {
        let [first, second] = [Side::First, Side::Second].map(|side| self.points(side));
        let leader = if first > second { Side::First } else { Side::Second };
        (first + second == 3).then_some(Outcome::Win(leader))
    }

    fn margin(&self) -> Option<i32> {
        MARGIN.then(|| self.points(self.side_to_move()) - self.points(!self.side_to_move()))
    }
}

impl<const MARGIN: bool> Notation for Pot<MARGIN> {
    type IllegalMove = fmt::Error;

    const NAME: &'static str = "pot";
    const SIDES: &'static [&'static str] = &["north", "south"];

    fn try_after(&self, taken: u16) -> Result<Self, fmt::Error> {
        self.is_legal(taken).then(|| self.after(taken)).ok_or(fmt::Error)
    }

    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "empty")
    }

    fn diagram(&self) -> String {
        self.to_string()
    }
}

impl<const MARGIN: bool> fmt::Display for Pot<MARGIN> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const MARGIN: bool> FromStr for Pot<MARGIN> {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}
