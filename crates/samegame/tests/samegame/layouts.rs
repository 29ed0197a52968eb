//! Boards as people write them.

use proptest::prelude::proptest;
use tilewright_samegame::{Move, Position, read_boards};
use tilewright_tests::seeded;

#[test]
fn every_layout_gives_the_same_board() {
    let board: Position = "0.../1201/0122".parse().unwrap();
    for text in [
        "0 -1 -1 -1\n1 2 0 1\n0 1 2 2\n",
        "\u{FEFF}0...\r\n1201\r\n0122\r\n\r\n",
        "0,,,\n1,2,0,1\n0,1,2,2",
        "\"0\";\"\";\"\";\"\"\n1;2;0;1\n0;1;2;2",
        " 0\t.\t.\t.\n 1  2  0  1 # the middle\n 0  1  2  2 ",
        "a...\nBCAB\nabcc",
        "7 . . .\n8 9 7 8\n7 8 9 9",
        "My first board\n\n0-1-1-1\n1201\n0122",
        "3 4 3\n0...\n1201\n0122",
        "3 4 3\n\n0 -1 -1 -1 1 2 0 1 0 1 2 2",
        "3,4,3\n0...12010122",
        "[[0,-1,-1,-1],\n[1,2,0,1],\n[0,1,2,2]]",
        "[[0, -1, -1, -1], [1, 2, 0, 1], [0, 1, 2, 2]]",
        "4 3 3\n0...\n1201\n0122",
        "A,B,C,D\n0,,,\n1,2,0,1\n0,1,2,2",
        "My board,,,\n,,,\nA,B,C,D,\n0,,,\n1,2,0,1\n0,1,2,2",
        "[0] [.] [.] [.]\n[1] [2] [0] [1]\n[0] [1] [2] [2]",
        "Board\n0...\n1201\n0122",
        "Board 1 of 20\n# 0 1 2 3\n0 . . .\n1 2 0 1\n# 1 1 1 1\n0 1 2 2",
        "grid = np.array([[0, -1, -1, -1],  # top\n\n [1, 2, 0, 1], [0, 1,\n 2, 2,],\n], dtype=int)",
        "[[ 0 -1 -1 -1]\n [ 1  2  0  1]\n [ 0  1  2  2]]",
    ] {
        assert_eq!(text.parse(), Ok(board), "{text:?}");
    }
}

#[test]
fn blank_lines_part_boards() {
    let boards = read_boards("Board 1\n01\n10\n\n\nBoard 2\n1 2 3\n1 2 3\n").unwrap();
    assert_eq!(boards.iter().map(Position::to_string).collect::<Vec<_>>(), ["01/10", "123/123"]);
}

#[test]
fn a_list_is_one_board_and_a_row_of_letters_may_be_tiles() {
    let boards = read_boards("[[0,1],[1,0]]\n[[1,1]]\naab\n001").unwrap();
    let boards: Vec<_> = boards.iter().map(Position::to_string).collect();
    assert_eq!(boards, ["01/10", "11", "223/001"]);
}

#[test]
fn three_numbers_above_three_columns_are_a_header_only_if_they_are_no_row() {
    for (text, board) in [
        ("2 3 2\n0 0 1\n1 0 1", "001/101"),
        ("2 3 3\n\n1 2 3\n1 2 3", "123/123"),
        ("2 3 1\n1 2 3\n1 2 3", "231/123/123"),
        ("[2,3,3]\n[1,2,3]\n[1,2,3]", "233/123/123"),
    ] {
        assert_eq!(text.parse::<Position>().unwrap().to_string(), board);
    }
}

#[test]
fn an_error_names_line_column_and_cause() {
    for (text, expected) in [
        ("0.../12?1/0122".into(), "line 1, column 8: \"?\" is not a digit"),
        ("0 1\n0 1 2\n".into(), "line 2, column 5: this row has 3 cells, but the first has 2"),
        ("\n01\n1.".into(), "line 2, column 2: the tile at 1,1 floats"),
        ("0 . 1".into(), "line 1, column 5: the tile at 2,0 has an empty column"),
        ("0123456789".into(), "line 1, column 9: a board has at most 8 colours"),
        ("0".repeat(1 << 20), "1 to 32 rows and columns"),
        ("0\n".repeat(1 << 20), "1 to 32 rows and columns"),
        ("2 2 5\n0 1\n1".into(), "2 rows of 2 are announced, but 3 cells follow"),
        ("01\n1O".into(), "line 2, column 2: the letter O stands among digits"),
        ("[[0,1], [1,?]]".into(), "line 1, column 12: \"?\" is not a digit"),
        ("[\n [[0,1]],\n [[1,0]]\n]".into(), "line 2, column 1: give each board a list"),
        ("OOO\n012".into(), "the letter O stands among digits"),
        ("rgb\n...".into(), "floats"),
        ("2 3 3\n1 2 3\n1 2 3".into(), "line 1, column 1: this may be a header or a row"),
        (
            "ab ba\nabab".into(),
            "line 1, column 1: \"ab\" is no cell, though its line could be a row",
        ),
        ("top: 0 1 1\n1 0 1".into(), "its line could be a row"),
        ("0 1 1\n# 0 1".into(), "line 2, column 1: \"#\" is no cell"),
        ("0 x 1\n1 0 1".into(), "the letter x stands among digits"),
        ("[[0,1],\n[1,0],".into(), "this list is never closed"),
        ("0 1\n\n1 0\n\n1 1".into(), "these may be the rows of one"),
        ("[[\nnull,\n1]]".into(), "line 2, column 1: \"null\" is not a digit"),
        ("# nothing".into(), "there is no board"),
    ] {
        let message = read_boards(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn whatever_is_read_reads_back(text in "[0-3 ,./\n#aBé\\[\\]-]{0,24}") {
        for board in read_boards(&text).unwrap_or_default() {
            assert_eq!(board.to_string().parse(), Ok(board));
        }
        if let Ok(mv) = text.parse::<Move>() {
            assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }
}
