//! Reading and drawing positions and boards.

use tilewright::Notation;
use tilewright_tests::assert_says;
use tilewright_tetress::{BoardReader, Colour, Position};

use crate::{MIDDLE_GAME, SHORTEST_GAME, after};

fn middle_game() -> Position {
    MIDDLE_GAME.parse().unwrap()
}

fn bare(position: &Position) -> String {
    position.to_string().split(' ').next().unwrap().to_owned()
}

/// The middle game with a row to a line.
fn laid_out(separator: &str) -> String {
    let row = |row: &str| row.chars().map(String::from).collect::<Vec<_>>().join(separator) + "\n";
    bare(&middle_game()).split('/').map(row).collect()
}

fn csv() -> String {
    laid_out(",").replace('.', "")
}

#[test]
fn every_form_reads_as_the_same_board() {
    let coloured =
        laid_out(" ").replace('r', "\u{1B}[31mr\u{1B}[0m").replace('b', "\u{1B}[34mb\u{1B}[0m");
    let prefix = "\u{1B}[37m* referee : \u{1B}[0m";
    let console = format!("{prefix}==== game board ====\n{coloured}=====")
        .replace('\n', &format!(" \n{prefix}     "));
    for form in [
        MIDDLE_GAME.to_owned(),
        format!("Saved on 25/3/2024\n\n{}\n", MIDDLE_GAME.to_uppercase()),
        bare(&middle_game()),
        middle_game().diagram(),
        laid_out(""),
        laid_out(" "),
        coloured,
        console,
        csv(),
        csv().to_uppercase().replace('\n', "\r\n\r\n"),
        csv().replace(',', ";"),
        csv().replace(',', "\t"),
        csv().replace('r', " \"r\" ").replace('\n', ",\n"),
        csv().replace('\n', ",,checked\n"),
        csv().lines().map(|row| row.trim_end_matches(',').to_owned() + "\n").collect(),
        format!("A\n{}1\n", csv()),
        format!("\u{FEFF}My board,,,,,,,,,,\n{}", csv()),
    ] {
        let (position, assumed) = BoardReader::new().actions(10).read(&form).expect(&form);
        assert_eq!((position, assumed), (middle_game(), None), "{form}");
    }
}

#[test]
fn the_diagram_numbers_its_rows_and_columns() {
    let diagram = middle_game().diagram();
    let lines: Vec<_> = diagram.lines().collect();
    assert_eq!(lines[0], "    0  1  2  3  4  5  6  7  8  9 10");
    assert_eq!(lines[11], "10  b  .  .  .  .  r  r  b  .  .  .");
}

#[test]
fn a_board_with_no_cleared_line_gives_its_own_turn() {
    for position in
        [after(&[]), after(&SHORTEST_GAME[..1]), after(&SHORTEST_GAME[..2]), middle_game()]
    {
        let (read, assumed) = BoardReader::new().read(&bare(&position)).unwrap();
        assert_eq!(read, position);
        assert_eq!(
            assumed.map(|assumed| (assumed.to_move, assumed.actions)),
            Some((Some(read.to_move()), read.actions()))
        );
    }
}

#[test]
fn only_what_was_not_given_is_assumed() {
    let assumed =
        |reader: BoardReader| reader.read(&csv()).unwrap().1.map(|assumed| assumed.to_string());
    assert_eq!(assumed(BoardReader::new()).unwrap(), "assuming red to move and 10 actions played");
    assert_eq!(
        assumed(BoardReader::new().to_move(Colour::Blue)).unwrap(),
        "assuming 11 actions played"
    );
    assert_eq!(assumed(BoardReader::new().actions(77)), None);
}

#[test]
fn a_csv_that_stops_after_its_last_token_says_so() {
    let (_, assumed) = BoardReader::new().actions(2).read("r,r,r,r,,,,,,,\nb,b,b,b\n").unwrap();
    assert_says(&assumed.unwrap(), "empty rows below these, as there are only 2 of 11");
}

#[test]
fn a_bad_position_names_its_fault() {
    for (old, new, fault) in [
        ("r 10", "b 10", "blue can't be to move after 10 actions"),
        ("r 10", "r 152", "152 actions"),
        ("r 10", "r -2", "action count is \"-2\""),
        ("r 10", "g 10", "mover is \"g\""),
        ("r 10", "r", "not a position"),
        ("/b....rrb...", "", "this has 10"),
        ("b....rrb...", "b....rrb..", "row 10 has 10 cells"),
        ("b....rrb...", "b....rxb...", "cell 10-6 is \"x\""),
        ("b....rrb...", "bbbbbrrbbbb", "row 10 is full"),
    ] {
        assert_says(&MIDDLE_GAME.replace(old, new).parse::<Position>().unwrap_err(), fault);
    }
}

#[test]
fn a_bad_board_names_its_fault() {
    let plain = BoardReader::new();
    for (reader, text, fault) in [
        (plain, String::new(), "this has 0"),
        (plain, format!("Title\n{}", csv().replacen('b', "x", 1)), "line 2: cell 0-7 is \"x\""),
        (plain, laid_out(",").replacen(".,", "", 1), "line 1: row 0 has 10 cells"),
        (
            plain,
            csv().replacen(",r,", "\n\n", 1).split_inclusive('\n').take(6).collect(),
            "this has 5",
        ),
        (plain, csv() + ",,,,,,,,,,\n", "this has 12, counting each line of blank cells"),
        (plain, ",,,,,,,,,,,r\n".repeat(11), "row 0 has 12 cells"),
        (plain, "||r||||||||||\n".repeat(11), "row 0 has 13 cells"),
        (plain, format!("#{}", csv()), "line 1: cell 0-0 is \"#\""),
        (plain, csv().repeat(2), "found 2 boards"),
        (plain.to_move(Colour::Blue).actions(20), csv(), "blue can't be to move after 20"),
        (plain.actions(20), MIDDLE_GAME.to_owned(), "the options say otherwise"),
    ] {
        assert_says(&reader.read(&text).unwrap_err(), fault);
    }
}
