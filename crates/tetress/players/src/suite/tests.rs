//! Bugs of the kinds that people make, each of which the suite must find and name.

use tilewright_engine::TwoPlayer;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    LostShape(usize),
    DoubledShape(usize),
    NoSideWrap,
    NoTopWrap,
    NoCornerWrap,
    FlatNeighbours,
    DiagonalNeighbours,
    AnyColourTouches,
    CoversOpponent,
    ListedForEachToken,
    FreeActions(u32),
    FreeWithoutTokens,
    Limit(u32),
    RowsOnly,
    RowsThenColumns,
    OneLineOnly,
    LastColumnStays,
    TenCellsClear,
    OwnTokensStay,
    PieceStays,
    PieceIsTheOpponents,
    EndsWithoutTokens,
    CountsRounds,
}

/// A position as a user's generator holds it, which need not be a valid one.
#[derive(Clone, Copy)]
struct Mine {
    own: Bitboard,
    other: Bitboard,
    actions: u32,
    bug: Bug,
}

impl Mine {
    fn beside(&self) -> Bitboard {
        let tokens =
            if self.bug == Bug::AnyColourTouches { self.own | self.other } else { self.own };
        let free = if let Bug::FreeActions(free) = self.bug { free } else { 2 };
        let near = |cell: Cell, token: Cell| {
            let distance =
                [cell.row().abs_diff(token.row()), cell.column().abs_diff(token.column())];
            distance == [0, 1]
                || distance == [1, 0]
                || self.bug == Bug::DiagonalNeighbours && distance == [1, 1]
        };
        let flat =
            || Cell::all().filter(|&cell| tokens.into_iter().any(|it| near(cell, it))).collect();
        match self.bug {
            _ if self.actions < free => Bitboard::FULL,
            Bug::FreeWithoutTokens if tokens.is_empty() => Bitboard::FULL,
            Bug::FlatNeighbours => flat(),
            Bug::DiagonalNeighbours => flat() | tokens.neighbours(),
            _ => tokens.neighbours(),
        }
    }

    fn moves(&self) -> Vec<Move> {
        let limit = if let Bug::Limit(limit) = self.bug { limit } else { ACTION_LIMIT };
        let is_wiped =
            self.bug == Bug::EndsWithoutTokens && self.actions > 1 && self.other.is_empty();
        if self.actions >= limit || is_wiped {
            return Vec::new();
        }
        let taken = if self.bug == Bug::CoversOpponent { self.own } else { self.own | self.other };
        let beside = self.beside();
        let times = |mv| match self.bug {
            Bug::LostShape(lost) => usize::from(shape(mv) != lost),
            Bug::DoubledShape(doubled) => 1 + usize::from(shape(mv) == doubled),
            Bug::NoSideWrap => usize::from(!spans(mv, LINES)),
            Bug::NoTopWrap => usize::from(!spans(mv, 0)),
            Bug::NoCornerWrap => usize::from(!spans(mv, 0) || !spans(mv, LINES)),
            Bug::ListedForEachToken => contacts(self.own, mv).count().max(1),
            _ => 1,
        };
        let legal = Move::all().filter(|mv| !meets(mv.mask(), taken) && meets(mv.mask(), beside));
        legal.flat_map(|mv| std::iter::repeat_n(mv, times(mv))).collect()
    }

    fn after(&self, mv: Move) -> Self {
        let (mut filled, mut gone) = (self.own | self.other | mv.mask(), Bitboard::EMPTY);
        for (index, line) in Bitboard::LINES.into_iter().enumerate() {
            if self.bug == Bug::RowsThenColumns && index == LINES {
                filled &= !gone;
            }
            let is_cleared = match self.bug {
                Bug::RowsOnly if index >= LINES => false,
                Bug::LastColumnStays if index == 2 * LINES - 1 => false,
                Bug::OneLineOnly if !gone.is_empty() => false,
                Bug::TenCellsClear if index < LINES => !meets(line & !Bitboard::LINES[21], !filled),
                _ => !meets(line, !filled),
            };
            gone = if is_cleared { gone | line } else { gone };
        }
        let (own, other) = match self.bug {
            Bug::OwnTokensStay => (self.own | mv.mask(), self.other & !gone),
            Bug::PieceStays => (self.own & !gone | mv.mask(), self.other & !gone),
            Bug::PieceIsTheOpponents => (self.own & !gone, (self.other | mv.mask()) & !gone),
            _ => ((self.own | mv.mask()) & !gone, self.other & !gone),
        };
        let is_counted = self.bug != Bug::CountsRounds || self.actions.is_multiple_of(2);
        Self { own: other, other: own, actions: self.actions + u32::from(is_counted), ..*self }
    }

    fn perft(&self, depth: u32) -> u64 {
        match depth {
            1 => self.moves().len() as u64,
            _ => self.divide(depth).iter().map(|(_, paths)| paths).sum(),
        }
    }

    fn divide(&self, depth: u32) -> Vec<(Move, u64)> {
        let paths = |mv| if depth == 1 { 1 } else { self.after(mv).perft(depth - 1) };
        self.moves().into_iter().map(|mv| (mv, paths(mv))).collect()
    }
}

#[test]
fn the_suite_passes_a_right_generator_and_names_the_rule_that_each_bug_breaks() {
    let suite = suite();
    let check = |bug| {
        suite.check(|at, depth| {
            Mine { own: own(at), other: other(at), actions: at.actions(), bug }.divide(depth)
        })
    };
    let right = check(Bug::None);
    assert!(right.failure.is_none() && right.left_out.is_empty(), "{right}");
    assert!(right.rules.iter().all(|rule| rule.positions > 0), "{right}");
    let kinds = |name| right.rules.iter().find(|rule| rule.rule.contains(name)).unwrap().kinds;
    let names = ["19 shapes", "lie anywhere", "four neighbours", "Any line", "with a gap"];
    assert_eq!(names.map(kinds), [19, Move::COUNT, 4 * Cell::COUNT, 22, 22]);
    assert!(
        suite.cases().iter().all(|case| case
            .line()
            .parse::<Position>()
            .unwrap()
            .outcome()
            .is_none())
    );

    for (bug, words) in [
        (Bug::LostShape(0), "19 shapes (that of 0-0,0-1,0-2,0-3)"),
        (Bug::DoubledShape(18), "19 shapes"),
        (Bug::NoSideWrap, "wrap round the left and right"),
        (Bug::NoTopWrap, "wrap round the top and bottom"),
        (Bug::NoCornerWrap, "both ways"),
        (Bug::FlatNeighbours, "touch across"),
        (Bug::DiagonalNeighbours, "at a corner"),
        (Bug::AnyColourTouches, "opponent's tokens is not enough"),
        (Bug::CoversOpponent, "cover the opponent's"),
        (Bug::ListedForEachToken, "one move"),
        (Bug::FreeActions(1), "Blue's first"),
        (Bug::FreeActions(3), "first two pieces"),
        (Bug::FreeWithoutTokens, "no tokens"),
        (Bug::Limit(149), "until action 150"),
        (Bug::Limit(151), "Action 150 ends"),
        (Bug::RowsOnly, "A full column"),
        (Bug::RowsThenColumns, "at once"),
        (Bug::OneLineOnly, "cleared"),
        (Bug::LastColumnStays, "column 10"),
        (Bug::TenCellsClear, "a gap in column 10"),
        (Bug::OwnTokensStay, "both colours"),
        (Bug::PieceStays, "of the new piece"),
        (Bug::PieceIsTheOpponents, "mover's colour"),
        (Bug::EndsWithoutTokens, "opponent has no tokens"),
        (Bug::CountsRounds, "second piece"),
    ] {
        let failure = check(bug).failure.unwrap_or_else(|| panic!("{bug:?} is missed"));
        assert!(
            failure.rule.as_ref().is_some_and(|rule| rule.contains(words)),
            "{bug:?}\n{failure}"
        );
        let tokens = !failure.position.parse::<Position>().unwrap().empty_cells();
        assert!(tokens.count() <= 30 || bug == Bug::CountsRounds, "{bug:?}\n{failure}");
    }
}
