//! The least that a game needs: `cargo run --example heap -- play heap`.
//!
//! Two players take one to three matches from a heap, and whoever cannot has lost.

use std::fmt;
use tilewright::{Game, Notation, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_tool::{Tool, duel};

#[derive(Clone, Debug)]
struct Heap {
    left: u16,
    to_move: Side,
}

impl Game for Heap {
    type Move = u16;
    const MOVE_INDICES: usize = 4;

    fn move_index(taken: u16) -> u16 {
        taken
    }
    fn move_at(index: u16) -> Option<u16> {
        (1..=3).contains(&index).then_some(index)
    }
    fn for_each_move(&self, visit: impl FnMut(u16)) {
        (1..=self.left.min(3)).for_each(visit);
    }
    fn after(&self, taken: u16) -> Self {
        Self { left: self.left - taken, to_move: !self.to_move }
    }
    fn key(&self) -> u64 {
        SplitMix::new(2 * u64::from(self.left) + self.to_move as u64).next_u64()
    }
}

impl TwoPlayer for Heap {
    fn side_to_move(&self) -> Side {
        self.to_move
    }
    fn outcome(&self) -> Option<Outcome> {
        (self.left == 0).then_some(Outcome::Win(!self.to_move))
    }
}

impl Notation for Heap {
    type IllegalMove = std::io::Error;
    const NAME: &'static str = "heap";
    const SIDES: &'static [&'static str] = &["north", "south"];

    fn try_after(&self, taken: u16) -> std::io::Result<Self> {
        let next = self.is_legal(taken).then(|| self.after(taken));
        next.ok_or(std::io::Error::other("take one to three of the matches that are left"))
    }
    fn ending_name(&self) -> Option<&'static str> {
        self.outcome().map(|_| "no matches left")
    }
    fn diagram(&self) -> String {
        "|".repeat(self.left.into())
    }
}

impl Default for Heap {
    fn default() -> Self {
        Self { left: 41, to_move: Side::First }
    }
}

/// The number of matches, with a minus sign if south is to move.
impl fmt::Display for Heap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", ["", "-"][self.to_move.index()], self.left)
    }
}

impl std::str::FromStr for Heap {
    type Err = std::num::ParseIntError;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let south = text.strip_prefix('-').map(|left| (left, Side::Second));
        let (left, to_move) = south.unwrap_or((text, Side::First));
        Ok(Self { left: left.parse()?, to_move })
    }
}

fn main() -> std::process::ExitCode {
    Tool::new("heap").game(duel::<Heap>()).run()
}
