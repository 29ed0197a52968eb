//! Reading moves.

use tilewright_tests::assert_says;
use tilewright_tetress::Move;

#[test]
fn every_form_reads_as_the_same_move() {
    for form in [
        "6-0,6-10,7-0,7-1",
        " 7-1, 6-10 ,7-0,06-0 ",
        "PLACE[(6, 10), (6, 0), (7, 0), (7, 1)]",
        "PLACE(6-10, 6-0, 7-0, 7-1)",
        "place (6–10, 6–0, 7–0, 7–1)",
        "[[6,0],[6,10],[7,0],[7,1]]",
    ] {
        assert_eq!(form.parse::<Move>().unwrap().to_string(), "6-0,6-10,7-0,7-1", "{form}");
    }
}

#[test]
fn a_bad_move_is_quoted_with_its_fault() {
    for (text, fault) in [
        ("", "four cells"),
        ("6-3,7-2,7-3", "four cells"),
        ("6-3,7-2,7-3,7-4,7-5", "four cells"),
        ("PLACE[(-6, 3), (7, 2), (7, 3), (7, 4)]", "four cells"),
        ("PLACE(6-3, 7-2, 7-3, 7-4", "four cells"),
        ("6-8,6-9,6-10,6-11", "cell 6-11 is off the board"),
        ("6-3,7-2,7-3,263-4", "cell 263-4 is off the board"),
        ("6-3,7-2,7-3,6-3", "cell 6-3 twice"),
        ("6-3,7-2,7-3,9-9", "tetromino"),
    ] {
        let error = text.parse::<Move>().unwrap_err();
        assert_says(&error, fault);
        assert_says(&error, &format!("{text:?}"));
    }
}
