//! The core traits, and the rules that the recorded games leave out.

use tilewright_core::{Outcome, Side};
use tilewright_tests::{Suite, assert_says};
use tilewright_tetris2::{
    Board, BrokenRule, Cell, Colour, Ending, Field, Piece, Position, Rules, Sequential, Supply,
    Turn, Who,
};

fn position(red: &str, blue: &str) -> Position {
    format!("{red} | {blue} | combo").parse().unwrap()
}

fn turn(text: &str) -> Turn {
    text.parse().unwrap()
}

#[test]
fn the_sequential_view_conforms() {
    Suite::new(Sequential::default()).two_player().notation().games(20).run().unwrap();
    Suite::new(Sequential::from(Position::new(Piece::O, Rules::NoCombo)))
        .two_player()
        .notation()
        .games(2)
        .run()
        .unwrap();
}

#[test]
fn each_fault_is_named() {
    let roofed = "#########./........../.......... O 0,0,0,0,0,0,2 0 0";
    let mut position = position(roofed, roofed);
    for (action, rule, message) in [
        ("6,1,4,3", BrokenRule::PieceCount(Piece::O), "forbids giving piece 6 (O)"),
        ("0,10,4,3", BrokenRule::Outside, "sticks out"),
        ("0,1,3,3", BrokenRule::Occupied(Cell::new(1, 3).unwrap()), "cell (1, 3) is occupied"),
        ("0,1,1,3", BrokenRule::NoRoute, "no route"),
        ("0,1,5,3", BrokenRule::NotGrounded, "rests on nothing"),
    ] {
        let before = position;
        let error = position.try_play(turn(&format!("0,1,4,3:{action}"))).unwrap_err();
        assert_eq!((error.colour, error.rule), (Colour::Blue, rule));
        assert_says(&error, message);
        assert_eq!(position, before);
    }
    position.judge(None, None);
    assert_eq!(position.try_play(turn("0,1,4,3:0,1,4,3")).unwrap_err().rule, BrokenRule::GameOver);
}

#[test]
fn a_piece_may_start_beneath_a_block_in_the_top_row() {
    let field: Field = format!(".#########{}", "/..########".repeat(19)).parse().unwrap();
    assert!(field.placements(Piece::L).contains("1,2,1".parse().unwrap()));
    assert!(field.is_blocked(Piece::O));
}

#[test]
fn two_forfeits_draw_whatever_the_points() {
    let mut position = position(".......... L 1,0,0,0,0,0,0 0 9", ".......... L 1,0,0,0,0,0,0 0 0");
    position.judge(None, Some("0,5,9,0".parse().unwrap()));
    assert_eq!(position.ending(), Some(Ending::Forfeit(Who::Both)));
    assert_eq!(position.outcome(), Some(Outcome::Draw));

    let finished = position;
    position.judge(Some("0,2,2,0".parse().unwrap()), None);
    assert_eq!(position, finished);
}

#[test]
fn an_overflow_loses_even_if_the_other_is_blocked() {
    let full_height = |row: &str| [row; 18].join("/");
    let red = format!("######..../#.#######./{} I 0,0,0,0,0,1,0 0 0", full_height("#########."));
    let blue = format!("#########./#########./{} I 0,0,0,0,0,1,0 0 0", full_height("#.#######."));
    let mut position = position(&red, &blue);
    position.try_play(turn("6,8,20,3:6,10,2,0")).unwrap();
    assert!(position.board(Colour::Red).is_blocked());
    assert_eq!(position.ending(), Some(Ending::Overflow(Who::Only(Colour::Blue))));
    assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
}

#[test]
fn the_third_clear_running_repeats_the_lowest_row() {
    let pose = "9,1,3".parse().unwrap();
    for (streak, rules, sent) in
        [(1, Rules::Combo, 2), (2, Rules::Combo, 3), (2, Rules::NoCombo, 2)]
    {
        let board: Board =
            format!("########../########.. O 0,0,0,0,0,0,1 {streak} 0").parse().unwrap();
        let (after, rows) = board.place(pose, rules);
        assert_eq!((rows.len(), after.points(), after.streak()), (sent, 3, streak + 1));
    }
    let board: Board = "########.#/#######... T 0,0,0,0,1,0,0 2 0".parse().unwrap();
    let (_, rows) = board.place("9,1,0".parse().unwrap(), Rules::Combo);
    assert_eq!(rows.cells().to_string(), "########.#/#######.../#######...");
}

#[test]
fn no_count_passes_101() {
    let last = Supply::new([101, 101, 100, 101, 101, 101, 101]).unwrap();
    assert_eq!(last.allowed().iter().collect::<Vec<_>>(), [Piece::S]);

    let board = ".......... O 101,101,100,101,101,101,101 0 0";
    let mut position = position(board, board);
    position.try_play(turn("2,1,1,3:2,1,1,3")).unwrap();
    assert_eq!((position.turns(), position.ending()), (706, Some(Ending::TurnLimit)));
    assert_eq!(position.outcome(), Some(Outcome::Draw));
}

#[test]
fn a_key_tells_every_part_of_a_position_apart() {
    let blue = ".......... L 1,1,0,0,0,0,0 0 0";
    let keys = [
        format!("{blue} | {blue} | combo"),
        format!("{blue} | {blue} | no-combo"),
        format!("{blue} | {blue} | combo forfeit red"),
        format!("{blue} | {blue} | combo forfeit both"),
        format!("{blue} | {blue} | combo overflow red"),
        format!("#......... L 1,1,0,0,0,0,0 0 0 | {blue} | combo"),
        format!("{blue} | #......... L 1,1,0,0,0,0,0 0 0 | combo"),
        format!(".......... J 1,1,0,0,0,0,0 0 0 | {blue} | combo"),
        format!(".......... L 1,0,1,0,0,0,0 0 0 | {blue} | combo"),
        format!(".......... L 1,1,0,0,0,0,0 1 0 | {blue} | combo"),
        format!(".......... L 1,1,0,0,0,0,0 0 1 | {blue} | combo"),
    ]
    .map(|text| text.parse::<Position>().unwrap().key());
    assert_eq!(std::collections::HashSet::from(keys).len(), keys.len());
}
