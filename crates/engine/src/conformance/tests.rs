//! A small game whose text is its history, broken in one way after another.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Contract, Suite};
use crate::{Game, GameValue, Notation, Outcome, Side, SplitMix, TwoPlayer};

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
    WrongMargin,
    FalseBound,
    FalseMarginBound,
    SkipsAll,
    SomePriorities,
    MovesNotMirrored,
    BoardNotMirrored,
    MirrorComesFirst,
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
pub(crate) struct Discs(Vec<u16>);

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
    const SYMMETRIES: usize = 2;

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

    /// A key that misses a column would otherwise be noticed here first.
    fn allows_symmetry(&self, _: usize) -> bool {
        !has(Bug::KeyMissesColumn)
    }

    fn image(&self, symmetry: usize) -> Self {
        let is_mirrored =
            (symmetry == 1) != has(Bug::MirrorComesFirst) && !has(Bug::BoardNotMirrored);
        Self(self.0.iter().map(|&column| if is_mirrored { 2 - column } else { column }).collect())
    }

    fn move_image(column: u16, symmetry: usize) -> u16 {
        let is_mirrored =
            (symmetry == 1) != has(Bug::MirrorComesFirst) && !has(Bug::MovesNotMirrored);
        if is_mirrored { 2 - column } else { column }
    }

    fn distinct_moves(&self) -> Vec<u16> {
        self.move_list().into_iter().step_by(1 + usize::from(has(Bug::LosesDistinctMove))).collect()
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

    fn margin(&self) -> Option<i32> {
        has(Bug::WrongMargin).then_some(1).or(has(Bug::FalseMarginBound).then_some(0))
    }

    fn margin_bound(&self, _: i32) -> Option<i32> {
        has(Bug::FalseMarginBound).then_some(1)
    }

    fn result_bounds(&self) -> RangeInclusive<GameValue> {
        GameValue::LossIn(0)..=if has(Bug::FalseBound) {
            GameValue::LossIn(9)
        } else {
            GameValue::WinIn(0)
        }
    }

    fn can_skip(&self, _: u16) -> bool {
        has(Bug::SkipsAll)
    }

    fn move_priority(&self, column: u16) -> Option<i16> {
        (has(Bug::SomePriorities) && column == 1).then_some(1)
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
        (Bug::LosesDistinctMove, Contract::DistinctMoves, "canonical_key as 1"),
        (Bug::EndsEarly, Contract::Ending, "Some(Draw) with 1 legal moves"),
        (Bug::BoundStalls, Contract::PliesLeft, "from Some(1) to Some(1)"),
        (Bug::TextLosesMove, Contract::Text, "another diagram"),
        (Bug::WrongMargin, Contract::Margin, "it is 1 for First, and the outcome is Some(Draw)"),
        (Bug::FalseBound, Contract::SearchHints, "LossIn(0)..=LossIn(9) for a value of +0"),
        (Bug::FalseMarginBound, Contract::SearchHints, "gives 1 for a margin of 0"),
        (Bug::SkipsAll, Contract::SearchHints, "can_skip leaves no move"),
        (Bug::SomePriorities, Contract::SearchHints, "only some moves have a priority"),
        (Bug::MovesNotMirrored, Contract::Symmetries, "0 does not lead to the image of what 0"),
        (Bug::BoardNotMirrored, Contract::Symmetries, "2 does not lead to the image of what 0"),
        (Bug::MirrorComesFirst, Contract::Symmetries, "symmetry 0 is not the identity"),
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

/// A token goes round a ring of five cells, a step at a time, or is taken off to win by whoever
/// finds it on cell 2 or 3. The turn passes only on reaching an even cell.
#[derive(Clone, Debug)]
struct Ring<const TWICE: bool, const REPEATS: bool>(Option<u16>, Side);

impl<const TWICE: bool, const REPEATS: bool> Game for Ring<TWICE, REPEATS> {
    type Move = bool;

    const MOVE_INDICES: usize = 2;

    fn move_index(takes: bool) -> u16 {
        takes.into()
    }

    fn move_at(index: u16) -> Option<bool> {
        (index < 2).then_some(index == 1)
    }

    fn for_each_move(&self, visit: impl FnMut(bool)) {
        let count = self.0.map_or(0, |cell| 1 + usize::from(cell / 2 == 1));
        [false, true].into_iter().take(count).for_each(visit);
    }

    fn after(&self, takes: bool) -> Self {
        let cell = self.0.filter(|_| !takes).map(|cell| (cell + 1) % 5);
        Self(cell, if cell.is_some_and(|cell| cell % 2 == 1) { self.1 } else { !self.1 })
    }

    fn key(&self) -> u64 {
        SplitMix::new(2 * u64::from(self.0.unwrap_or(5)) + self.1.index() as u64).next_u64()
    }
}

impl<const TWICE: bool, const REPEATS: bool> TwoPlayer for Ring<TWICE, REPEATS> {
    const MAY_MOVE_TWICE: bool = TWICE;
    const REPETITION_DRAWS: bool = REPEATS;

    fn side_to_move(&self) -> Side {
        self.1
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.is_none().then_some(Outcome::Win(!self.1))
    }
}

#[test]
fn double_moves_and_repetition_must_be_declared() {
    fn broken<const TWICE: bool, const REPEATS: bool>() -> Option<Contract> {
        let suite = Suite::new(Ring::<TWICE, REPEATS>(Some(0), Side::First)).two_player();
        suite.run().err().map(|violation| violation.contract())
    }
    assert_eq!(broken::<false, true>(), Some(Contract::Turns));
    assert_eq!(broken::<true, false>(), Some(Contract::Repetition));
    assert_eq!(broken::<true, true>(), None);
}
