//! Bugs of the kinds that people make, each of which the suite must find and name.

use super::*;
use crate::{Classic, Duo};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    LostOrientation(usize),
    ListedForEachCorner,
    NoLastColumn,
    SharesUpperEdge,
    AvoidsOtherColours,
    AnyColoursCorner,
    AnyStartSquare,
    NeverPasses,
    PassesForEver,
    EndsWithLastPiece,
    KeepsPiece,
    KeepsMonomino,
    JoinsEdges,
    KeepsOldCorners,
}

/// A position, and what a user's generator wrongly keeps from the one that it was given.
struct Mine<V: Variant> {
    root: Position<V>,
    bug: Bug,
}

impl<V: Variant> Mine<V> {
    fn moves(&self, at: &Position<V>) -> Vec<Move<V>> {
        let (mut seen, old) = (frontier(at), self.root.frontier(at.to_move()));
        match self.bug {
            Bug::SharesUpperEdge => seen.free |= own(at).north() & !at.occupied(),
            Bug::AvoidsOtherColours => seen.free &= !others(at).neighbours(),
            Bug::AnyColoursCorner => seen.corners |= others(at).diagonals(),
            Bug::AnyStartSquare if own(at).is_empty() => seen.corners = starts(),
            Bug::KeepsPiece => seen.pieces = old.pieces,
            Bug::KeepsMonomino if old.pieces.contains(Piece::I1) => {
                seen.pieces = seen.pieces.iter().chain([Piece::I1]).collect();
            }
            Bug::JoinsEdges => seen.corners |= across_edges(at),
            Bug::KeepsOldCorners => seen.corners = old.corners,
            Bug::EndsWithLastPiece if Colour::all().any(|it| at.pieces_left(it).is_empty()) => {
                return Vec::new();
            }
            _ => {}
        }
        seen.corners &= seen.free;
        let times = |mv: Move<V>| match self.bug {
            Bug::LostOrientation(lost) => usize::from(mv.orientation() != Some(lost)),
            Bug::ListedForEachCorner => (mv.mask() & seen.corners).count() as usize,
            Bug::NoLastColumn => usize::from(mv.cells().all(|cell| cell.column() + 1 < V::SIZE)),
            _ => 1,
        };
        let mut moves = Vec::new();
        seen.placements().for_each(|mv| moves.extend(std::iter::repeat_n(mv, times(mv))));
        let may_pass = match self.bug {
            Bug::NeverPasses => false,
            Bug::PassesForEver => true,
            _ => !at.is_over(),
        };
        if moves.is_empty() && may_pass { vec![Move::PASS] } else { moves }
    }

    fn divide(&self, at: &Position<V>, depth: u32) -> Vec<(Move<V>, u64)> {
        let paths = |mv| match depth {
            1 => 1,
            _ => self.divide(&at.after(mv), depth - 1).iter().map(|(_, paths)| paths).sum(),
        };
        self.moves(at).into_iter().map(|mv| (mv, paths(mv))).collect()
    }
}

fn assert_found<V: Variant>(bugs: &[(Bug, &str)]) {
    let suite = suite::<V>(StartRule::Fixed);
    let check = |bug| suite.check(|&root, depth| Mine { root, bug }.divide(&root, depth));
    let right = check(Bug::None);
    assert!(right.failure.is_none() && right.rules.iter().all(|it| it.positions > 0), "{right}");
    assert_eq!(right.rules[1].kinds, Move::<V>::ORIENTATIONS, "{right}");
    for &(bug, words) in bugs {
        let failure = check(bug).failure.unwrap_or_else(|| panic!("{bug:?} is missed"));
        assert!(
            failure.rule.as_ref().is_some_and(|rule| rule.contains(words)),
            "{bug:?}\n{failure}"
        );
    }
    let no_bonus = suite.check_points(|_, mv| mv.cells().len() as i64).failure.unwrap();
    assert!(no_bonus.rule.unwrap().contains("15 or 20"));
}

#[test]
fn the_suite_of_duo_names_the_rule_that_each_bug_breaks() {
    assert_found::<Duo>(&[
        (Bug::LostOrientation(57), "turned and flipped"),
        (Bug::ListedForEachCorner, "one move"),
        (Bug::NoLastColumn, "along an edge (right)"),
        (Bug::SharesUpperEdge, "share an edge"),
        (Bug::AvoidsOtherColours, "touch other colours"),
        (Bug::AnyColoursCorner, "Another colour's corner"),
        (Bug::AnyStartSquare, "Another colour's start square"),
        (Bug::NeverPasses, "no placement passes"),
        (Bug::PassesForEver, "game ends"),
        (Bug::EndsWithLastPiece, "placed all its pieces"),
        (Bug::KeepsPiece, "leaves the hand"),
        (Bug::KeepsMonomino, "leaves the hand"),
        (Bug::JoinsEdges, "not joined"),
        (Bug::KeepsOldCorners, "gives its colour corners"),
    ]);
}

#[test]
fn the_suite_of_four_colours_sees_as_far_as_a_colours_next_move() {
    assert_found::<Classic>(&[(Bug::KeepsPiece, "leaves the hand")]);
}
