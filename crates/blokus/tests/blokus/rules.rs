//! The rules one at a time.

use std::collections::BTreeSet;

use tilewright_blokus::{
    BrokenRule, Classic, Colour, Duo, Move, Position, StartRule, Symmetry, Variant,
};
use tilewright_core::{Game, Notation};
use tilewright_tests::random_game;

use crate::{after, game_with_bonus};

#[test]
fn a_refusal_names_the_rule_and_changes_nothing() {
    for (moves, mv, message) in [
        ("", "j5", "j5 is illegal for b: the first piece must cover e10"),
        ("", "pass", "pass is illegal for b: a colour that can place a piece must do so"),
        ("e10 j5", "f11", "f11 is illegal for b: its piece I1 is already on the board"),
        ("e10 j5", "j5,j6", "j5,j6 is illegal for b: j5 is occupied"),
        ("e10 j5", "f9,f10", "f9,f10 is illegal for b: f10 shares an edge with the same colour"),
        (
            "e10 j5",
            "k6,l6",
            "k6,l6 is illegal for b: it meets no piece of the same colour at a corner",
        ),
    ] {
        let mut position = after::<Duo>(moves);
        assert_eq!(position.try_play(mv.parse().unwrap()).unwrap_err().to_string(), message);
        assert_eq!(position, after(moves));
    }
    let end = random_game(Position::<Duo>::default(), 0).last().unwrap();
    assert_eq!(end.try_after(Move::PASS).unwrap_err().rule, BrokenRule::GameOver);
}

#[test]
fn any_corner_opens_every_free_start_square() {
    let start = Position::<Classic>::new(StartRule::AnyCorner);
    assert_ne!(start.key(), Position::<Classic>::default().key());
    assert_eq!(start.count_moves(), 4 * 58);
    assert_eq!(start.try_after("t20".parse().unwrap()).unwrap().count_moves(), 3 * 58);
    let refusal = start.try_after("b2".parse().unwrap()).unwrap_err();
    assert_eq!(refusal.rule.to_string(), "the first piece must cover a1 or t1 or a20 or t20");
    assert_eq!(Position::<Duo>::new(StartRule::AnyCorner).count_moves(), 2 * 414);
}

#[test]
fn transpositions_share_a_key() {
    let one = after::<Duo>("e10 j5 f11,g11 k6,l6 b9,c9,d9");
    let other = after::<Duo>("e10 j5 b9,c9,d9 k6,l6 f11,g11");
    assert_eq!((one, one.key()), (other, other.key()));
    let mut turned = one;
    turned.set_to_move(Colour::FIRST);
    assert_ne!(turned.key(), one.key());
}

#[test]
fn the_monomino_bonus_belongs_to_the_position() {
    let end = game_with_bonus().into_iter().fold(Position::default(), |at, mv| at.after(mv));
    assert!(end.to_string().ends_with(" monomino-last=b"));
    assert_eq!(end.to_string().parse(), Ok(end));

    let mut rebuilt = end;
    let piece = end.placed(Colour::FIRST).next().unwrap();
    assert_eq!(rebuilt.remove_piece(piece), Some(Colour::FIRST));
    rebuilt.add_piece(Colour::FIRST, piece).unwrap();
    assert_eq!([end.score(Colour::FIRST), rebuilt.score(Colour::FIRST)], [109, 104]);
    assert_ne!(rebuilt.key(), end.key());
}

#[test]
fn a_setup_adds_and_removes_whole_pieces() {
    let mut position = Position::<Duo>::default();
    let piece = "a1,a2,b2".parse().unwrap();
    position.add_piece(Colour::FIRST, piece).unwrap();
    assert!(position.is_legal("c3".parse().unwrap()) && !position.is_legal("e10".parse().unwrap()));
    let refusal = position.add_piece(Colour::FIRST, Move::PASS).unwrap_err();
    assert_eq!(refusal.rule, BrokenRule::PassInSetup);
    assert_eq!(position.remove_piece("a1,a2".parse().unwrap()), None);
    assert_eq!(position.remove_piece(piece), Some(Colour::FIRST));
    assert_eq!(position, Position::default());
}

/// Checks that the distinct moves lead to each class of positions once, and returns their number.
fn classes<V: Variant>(position: &Position<V>) -> usize {
    let keys = |moves: Vec<_>| moves.into_iter().map(|mv| position.after(mv).canonical_key());
    let mut distinct: Vec<_> = keys(position.distinct_moves()).collect();
    distinct.sort_unstable();
    assert_eq!(distinct, Vec::from_iter(keys(position.move_list()).collect::<BTreeSet<_>>()));
    distinct.len()
}

#[test]
fn symmetric_moves_are_merged() {
    // Ten first moves lie symmetrically about Duo's diagonal: I1, and V3, O4, V5, W5 and X5 with
    // any of their squares that are on it.
    let mirrored = classes(&Position::<Duo>::default());
    assert_eq!(mirrored, (414 - 10) / 2 + 10);
    assert_eq!(classes(&Position::<Duo>::new(StartRule::AnyCorner)), mirrored);
    assert_eq!(classes(&after::<Duo>("e10")), mirrored);
    assert_eq!(classes(&after::<Duo>("e10,f10")), 414);
    // Fixed corners tell the two sides of the diagonal apart.
    assert_eq!(classes(&Position::<Classic>::default()), 58);
    assert_eq!(classes(&Position::<Classic>::new(StartRule::AnyCorner)), (58 - 4) / 2 + 4);
}

#[test]
fn images_share_a_canonical_key_and_their_moves() {
    let position = random_game(Position::<Duo>::default(), 4).nth(8).unwrap();
    let mut keys = BTreeSet::new();
    for symmetry in Symmetry::ALL {
        let mut image = Position::default();
        for colour in Colour::all() {
            position
                .placed(colour)
                .for_each(|mv| image.add_piece(colour, symmetry.of_move(mv)).unwrap());
        }
        assert_eq!(image.canonical_key(), position.canonical_key());
        assert_eq!(image.count_moves(), position.count_moves());
        keys.insert(image.key());
    }
    assert_eq!(keys.len(), 8);
}
