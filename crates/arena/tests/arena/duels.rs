//! Duels in which a side may move twice, positions repeat, and the result is a margin.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use tilewright::{Budget, Game, Notation, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_arena::{Duel, Match, Openings, Run};

use crate::play;
use crate::toys::scripted;

/// A side takes a point from a pot of three and moves again, or passes. The number holds the
/// turn, and then each side's points in two bits.
#[derive(Clone, Debug, Default)]
struct Pot(u16);

impl Pot {
    fn points(&self, side: Side) -> i32 {
        (self.0 >> (1 + 2 * side.index()) & 3).into()
    }
}

impl Game for Pot {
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

impl TwoPlayer for Pot {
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
        Some(self.points(self.side_to_move()) - self.points(!self.side_to_move()))
    }
}

impl Notation for Pot {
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

impl fmt::Display for Pot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Pot {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}

fn two_games(rule: fn(&Pot) -> u16) -> Match<Duel<Pot>> {
    let run = Run::games(2).budget(Budget::new().nodes(1)).openings(Openings::random(0));
    Match::new([scripted("one", rule), scripted("idle", |_: &Pot| 0)], run)
}

#[test]
fn a_margin_reaches_the_records_and_the_standings() {
    let (standings, records) = play(&two_games(|_| 1)).unwrap();
    let scores: Vec<_> = records.iter().map(|record| record.scores.clone()).collect();
    assert_eq!(scores, [[3.0, -3.0], [-3.0, 3.0]]);
    assert_eq!((records[1].moves.join(""), &*records[1].result), ("0111".to_owned(), "south"));
    assert_eq!(standings.players()[0].mean_points(), Some(3.0));
    assert!(standings.to_string().contains("Points"), "{standings}");
}

#[test]
fn a_third_occurrence_is_a_draw_whoever_leads() {
    let (_, records) = play(&two_games(|pot| (pot.0 < 2).into())).unwrap();
    let record = &records[0];
    assert_eq!((record.moves.join(""), &record.scores[..]), ("10000".to_owned(), &[0.0; 2][..]));
    assert_eq!((&*record.result, &*record.ending), ("draw", "repetition"));
}
