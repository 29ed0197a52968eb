//! A small game whose text is its history, broken in one way after another.

use std::fmt;
use std::str::FromStr;

use super::{Contract, Suite};
use crate::{Game, Notation, Outcome, Side, SplitMix, TwoPlayer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Bug {
    #[default]
    None,
    MovesTwice,
    SharedIndex,
    IndexTooLarge,
    KeyMissesColumn,
    KeyMissesOwners,
    RepeatedMove,
    Miscount,
    AllowsFullColumn,
    TriesFullColumn,
    LosesDistinctMove,
    EndsEarly,
    BoundStalls,
    TextLosesMove,
}

thread_local! {
    /// A constant parameter would compile the suite once for each bug.
    static BUG: std::cell::Cell<Bug> = const { std::cell::Cell::new(Bug::None) };
}

fn has(bug: Bug) -> bool {
    BUG.get() == bug
}

/// Discs are dropped into three columns of two, until all are full. It holds the columns played.
#[derive(Clone, Debug, Default)]
struct Discs(Vec<u16>);

impl Discs {
    /// The owner of each disc in a column, from the bottom.
    fn column(&self, column: u16) -> String {
        let owners = self.0.iter().zip(['x', 'o'].into_iter().cycle());
        owners.filter(|&(&played, _)| played == column).map(|(_, owner)| owner).collect()
    }
}

impl Game for Discs {
    type Move = u16;

    const MOVE_INDICES: usize = 3;

    fn move_index(column: u16) -> u16 {
        match BUG.get() {
            Bug::SharedIndex => column % 2,
            Bug::IndexTooLarge => column + 1,
            _ => column,
        }
    }

    fn move_at(index: u16) -> Option<u16> {
        index.checked_sub(has(Bug::IndexTooLarge).into()).filter(|&column| column < 3)
    }

    fn for_each_move(&self, visit: impl FnMut(u16)) {
        let columns = (0..3).chain(has(Bug::RepeatedMove).then_some(1));
        columns.filter(|&column| self.column(column).len() < 2).for_each(visit);
    }

    fn after(&self, column: u16) -> Self {
        Self([&self.0[..], &[column]].concat())
    }

    fn key(&self) -> u64 {
        let columns = (has(Bug::KeyMissesColumn).into()..3).map(|column| self.column(column));
        let mut board = columns.collect::<Vec<_>>().join("/");
        if has(Bug::KeyMissesOwners) {
            board = board.replace('o', "x");
        }
        SplitMix::new(crate::digest(board.as_bytes())).next_u64()
    }

    fn count_moves(&self) -> usize {
        if has(Bug::Miscount) { 3 } else { self.move_list().len() }
    }

    fn is_legal(&self, column: u16) -> bool {
        has(Bug::AllowsFullColumn) || self.move_list().contains(&column)
    }

    fn distinct_moves(&self) -> Vec<u16> {
        self.move_list().into_iter().skip(has(Bug::LosesDistinctMove).into()).collect()
    }
}

impl TwoPlayer for Discs {
    fn side_to_move(&self) -> Side {
        let plies = self.0.len() - usize::from(has(Bug::MovesTwice) && self.0.len() > 2);
        [Side::First, Side::Second][plies % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.0.len() >= if has(Bug::EndsEarly) { 5 } else { 6 }).then_some(Outcome::Draw)
    }

    fn plies_left(&self) -> Option<u32> {
        Some((6 - self.0.len() as u32).max(has(Bug::BoundStalls).into()))
    }
}

impl Notation for Discs {
    type IllegalMove = fmt::Error;

    const NAME: &'static str = "discs";
    const SIDES: &'static [&'static str] = &["x", "o"];

    fn try_after(&self, column: u16) -> Result<Self, fmt::Error> {
        (has(Bug::TriesFullColumn) || self.is_legal(column))
            .then(|| self.after(column))
            .ok_or(fmt::Error)
    }

    fn ending_name(&self) -> Option<&'static str> {
        (self.0.len() == 6).then_some("full")
    }

    fn diagram(&self) -> String {
        [0, 1, 2].map(|column| format!("|{}", self.column(column))).join("\n")
    }
}

impl fmt::Display for Discs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().skip(has(Bug::TextLosesMove).into()).try_for_each(|column| column.fmt(f))
    }
}

impl FromStr for Discs {
    type Err = fmt::Error;

    fn from_str(text: &str) -> Result<Self, fmt::Error> {
        let columns = text.chars().map(|digit| digit.to_digit(3).map(|column| column as u16));
        columns.collect::<Option<_>>().map(Self).ok_or(fmt::Error)
    }
}

fn whole_suite() -> Suite<Discs> {
    Suite::new(Discs::default()).two_player().notation()
}

#[test]
fn transpositions_may_share_a_key_and_not_a_text() {
    let [one, other] = ["012", "210"].map(|text| text.parse::<Discs>().unwrap());
    assert_eq!(one.key(), other.key());
    whole_suite().run().unwrap();
}

#[test]
fn each_bug_is_named() {
    for (bug, contract, words) in [
        (Bug::MovesTwice, Contract::Turns, "First is to move both before and after"),
        (Bug::SharedIndex, Contract::MoveIndices, "the moves 0 and 2 share the index 0"),
        (Bug::IndexTooLarge, Contract::MoveIndices, "2 has the index 3, and MOVE_INDICES is 3"),
        (Bug::KeyMissesColumn, Contract::Keys, "after 0 has the key of another"),
        (Bug::KeyMissesOwners, Contract::Keys, "the diagram differs"),
        (Bug::RepeatedMove, Contract::LegalMoves, "gives 1 twice"),
        (Bug::Miscount, Contract::LegalMoves, "count_moves gives 3 for 2 moves"),
        (Bug::AllowsFullColumn, Contract::LegalMoves, "is_legal gives true"),
        (Bug::TriesFullColumn, Contract::LegalMoves, "try_after allows the illegal move"),
        (Bug::LosesDistinctMove, Contract::DistinctMoves, "canonical_key as 0"),
        (Bug::EndsEarly, Contract::Ending, "Some(Draw) with 1 legal moves"),
        (Bug::BoundStalls, Contract::PliesLeft, "from Some(1) to Some(1)"),
        (Bug::TextLosesMove, Contract::Text, "another diagram"),
    ] {
        BUG.set(bug);
        let violation = whole_suite().run().expect_err(words);
        assert_eq!(violation.contract(), contract, "{bug:?}: {violation}");
        assert!(violation.to_string().contains(words), "{bug:?}: {violation}");
    }
}

#[test]
fn a_violation_gives_the_moves_that_lead_to_its_position() {
    BUG.set(Bug::EndsEarly);
    let message = whole_suite().seed(7).run().unwrap_err().to_string();
    let field = |name| message.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let (moves, position) = (field("moves from the start: "), field("position: "));
    assert_eq!((moves.replace(' ', "").as_str(), position.len()), (position, 5));
    assert!(message.ends_with(&position.parse::<Discs>().unwrap().diagram()), "{message}");
}

#[test]
fn the_rules_alone_can_be_checked() {
    BUG.set(Bug::KeyMissesColumn);
    let message = Suite::new(Discs::default()).run().unwrap_err().to_string();
    assert!(message.contains("leads from them to different keys"), "{message}");
    assert!(message.contains("position: Discs(["), "{message}");
}
