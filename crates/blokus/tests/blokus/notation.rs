//! Moves, colours and positions as text. The conformance suite covers their round trips.

use proptest::prelude::*;
use tilewright_blokus::{Cell, Classic, ClassicTwo, Colour, Duo, Move, Position};
use tilewright_core::Notation;
use tilewright_tests::{random_game, seeded};

use crate::after;

#[test]
fn moves_are_read_in_any_case_and_order() {
    assert_eq!(" G10, e10 ,F10".parse::<Move<Duo>>().unwrap().to_string(), "e10,f10,g10");
    assert_eq!("PASS".parse(), Ok(Move::<Duo>::PASS));
}

#[test]
fn a_bad_move_says_why() {
    for (text, cause) in [
        ("", r#""" is not a cell from a1 to n14"#),
        ("a1,o1", r#""o1" is not a cell from a1 to n14"#),
        ("a0", r#""a0" is not a cell from a1 to n14"#),
        ("a+1", r#""a+1" is not a cell from a1 to n14"#),
        ("a1,A1", "it names a1 twice"),
        ("n1,a2", "its cells are not joined by their edges"),
        ("a1,a2,a3,a4,a5,a6", "it has 6 cells, and a piece has at most 5"),
    ] {
        let error = text.parse::<Move<Duo>>().unwrap_err();
        assert_eq!(error.to_string(), format!("{text:?} is not a move: {cause}"));
    }
}

#[test]
fn colours_are_read_by_symbol_or_name() {
    for text in ["W", "White"] {
        assert_eq!(text.parse(), Ok(Colour::<Duo>::FIRST.next()));
    }
    assert_eq!("red".parse::<Colour<Classic>>().unwrap().to_string(), "3");
    assert!("blue-red".parse::<Colour<ClassicTwo>>().is_err());
    let error = "1".parse::<Colour<Duo>>().unwrap_err();
    assert_eq!(error.to_string(), r#""1" is not one of the colours ['b', 'w']"#);
}

#[test]
fn a_bad_position_says_where() {
    let empty = Position::<Duo>::default().to_string();
    let with_top = |row: &str| format!("{row}{}", &empty[14..]);
    for (text, cause) in [
        (empty.replace(" b", ""), "it needs the rows"),
        (empty[15..].to_owned(), "it has 13 rows, not 14"),
        (with_top("..."), "row 14 has 3 cells, not 14"),
        (with_top("..1..........."), "c14 holds '1'"),
        (with_top(".bbbbbb......."), "the region at b14 has 6 cells"),
        (with_top("ww.ww........."), "d14,e14 is illegal for w: its piece I2 is already"),
        (empty.replace(" b", " r"), r#""r" is not one of the colours"#),
        (format!("{empty} monomino-last=w"), "w has pieces left"),
        (format!("{empty} 7"), r#""7" is neither"#),
    ] {
        let message = text.parse::<Position<Duo>>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_diagram_shows_coordinates_starts_and_hands() {
    let diagram = after::<Duo>("e10,f10").diagram();
    let lines: Vec<_> = diagram.lines().collect();
    assert_eq!(lines[4], "10 . . . . b b . . . . . . . .");
    assert_eq!(lines[9], " 5 . . . . . . . . . + . . . .");
    assert_eq!(lines[14], "   a b c d e f g h i j k l m n");
    assert!(lines[15].starts_with("b: score 2, holds I1 I3 V3"), "{diagram}");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_word_is_refused_or_round_trips(text in r"\PC{0,6}|([a-cuAé][0-3]{1,2},){0,5}[a-c][1-3]") {
        if let Ok(mv) = text.parse::<Move<Classic>>() {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
        if let Ok(cell) = text.parse::<Cell<Duo>>() {
            prop_assert_eq!(cell.to_string(), text.trim().to_lowercase());
        }
    }

    #[test]
    fn a_damaged_position_is_refused_or_round_trips(
        plies in 0..12_usize,
        at in 0..211_usize,
        damage in r"[bw./ é]{0,2}",
    ) {
        let mut text = random_game(Position::<Duo>::default(), 2).nth(plies).unwrap().to_string();
        text.replace_range(at..=at, &damage);
        if let Ok(position) = text.parse::<Position<Duo>>() {
            prop_assert_eq!(position.to_string(), text.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}
