//! Reading, writing and drawing.

use proptest::prelude::*;
use proptest::sample::Index;
use tilewright_core::{Game, Notation};
use tilewright_tests::{assert_says, seeded};
use tilewright_tetris2::{Action, Board, Field, Piece, Pose, Position, Rules, Sequential, Turn};

use crate::{fields, random_game};

const EXAMPLE: &str = "#..#...##./########.. 2 0,2,2,0,0,0,0 0 0 | \
    .#......../##......../#........./#####...../###....... 2 0,1,1,1,0,1,0 0 0 | combo";

fn actions() -> impl Strategy<Value = Action> {
    [0..=6_i64, 1..=10, 1..=20, 0..=3].prop_map(|numbers| Action::from_numbers(numbers).unwrap())
}

/// Tries every parser, and checks any position that is accepted.
fn read_every_way(text: &str) {
    let _ = (text.parse::<Piece>(), text.parse::<Pose>(), text.parse::<Action>());
    let _ = (text.parse::<Turn>(), text.parse::<Field>(), text.parse::<Rules>());
    let _ = (text.parse::<Board>(), text.parse::<Position>());
    if let Ok(game) = text.parse::<Sequential>() {
        assert_eq!(game.to_string().parse(), Ok(game));
        assert_eq!(game.move_list().is_empty(), game.ending_name().is_some());
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_text_is_read_or_refused(text in r"\PC{0,40}|[-0-9,:|> ]{0,20}|([#.]{9,11}[/\n]){0,22}") {
        read_every_way(&text);
    }

    #[test]
    fn a_damaged_position_is_read_or_refused(
        at in any::<Index>(),
        cut in 0..3_usize,
        patch in "[-#./,|> 0-9é]{0,3}",
    ) {
        let mut text = format!("{EXAMPLE} > 2,3,2,2");
        let at = at.index(text.len());
        text.replace_range(at..text.len().min(at + cut), &patch);
        read_every_way(&text);
    }

    #[test]
    fn fields_and_turns_round_trip(field in fields(), red in actions(), blue in actions()) {
        prop_assert_eq!(field.to_string().parse(), Ok(field));
        prop_assert_eq!(Turn { red, blue }.to_string().parse(), Ok(Turn { red, blue }));
        prop_assert_eq!(Action::from_numbers(red.numbers().map(i64::from)), Ok(red));
    }
}

#[test]
fn positions_round_trip() {
    for position in (0..20).flat_map(random_game) {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
}

#[test]
fn a_game_is_written_and_drawn() {
    let mut position = Position::new("j".parse().unwrap(), Rules::Combo);
    for turn in ["3,2,1,2:1,2,1,2", "5,5,1,2:2,1,4,1", "2,8,1,2:2,4,2,1"] {
        position.try_play(turn.parse().unwrap()).unwrap();
    }
    assert_eq!(position.to_string(), EXAMPLE);

    let diagram = position.diagram();
    let lines: Vec<_> = diagram.lines().collect();
    assert_eq!(lines[0], "        red             blue");
    assert_eq!(
        lines[19..],
        [
            "     2  #..#...##.      #####.....",
            "     1  ########..      ###.......",
            " piece  2 (S)           2 (S)",
            "  next  LZTIO           LJSZTIO",
            "streak  0               0",
            "points  0               0",
        ]
    );
}

#[test]
fn a_bad_turn_is_refused_with_its_place_and_cause() {
    for (text, expected) in [
        ("0,1,1,0", "expected red's t,x,y,o, a colon and blue's"),
        ("0,1,1:0,1,1,0", "in red's action, expected t,x,y,o"),
        ("7,1,1,0:0,1,1,0", "in red's action, piece is 7, but must be from 0 to 6"),
        ("0,1,1,0:0,0,1,0", "in blue's action, x is 0, but must be from 1 to 10"),
        ("0,1,1,0:0,1,277,0", "y is 277"),
        ("0,1,1,0:0,1,1,-1", "orientation is -1"),
        ("0,1,1,0:0,one,1,0", "\"one\" is not a number"),
    ] {
        assert_says(&text.parse::<Turn>().unwrap_err(), expected);
    }
}

#[test]
fn a_bad_position_is_refused_with_its_place_and_cause() {
    let too_tall = "........../".repeat(19) + "#..#...##.";
    for (old, new, expected) in [
        ("########..", "##########", "on red's board, row 1 is full"),
        ("#####.....", "#####....", "on blue's board, row 2 from the bottom has 9 cells"),
        ("#..#...##.", "#..x...##.", "cell (4, 2) is 'x'"),
        ("#..#...##.", &too_tall, "more than 20 rows"),
        ("0,2,2,0", "0,1,3,0", "at most 2 apart"),
        ("0,2,2,0", "0,2,0,2", "leave out piece 2"),
        ("0,2,2,0", "1,2,2,0", "add up to 5, but blue's to 4"),
        ("0 | combo", "-1 | combo", "the points must be 0 to 65535"),
        ("combo", "classic", "combo or no-combo"),
        ("combo", "combo resigned red", "expected forfeit or overflow"),
        ("combo", "combo > 2,5,9,0", "rests on nothing"),
    ] {
        assert_says(&EXAMPLE.replace(old, new).parse::<Sequential>().unwrap_err(), expected);
    }
}
