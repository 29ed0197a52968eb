//! `solve`, and the `CodinGame` protocol.

use crate::{engine, quoted, run, run_with};

#[test]
fn each_board_gets_a_solution_that_replays() {
    let boards = "0 1 1\r\n0 0 1\r\n\r\nAB\r\nBA\r\n";
    let solved = run_with("solve samegame - --json", boards);
    let [cleared, stuck] = &solved.json_lines()[..] else { panic!("{solved:?}") };
    assert_eq!((&cleared["score"], &cleared["cleared"]), (&1002.into(), &true.into()));
    assert_eq!((&stuck["score"], stuck["moves"].to_string()), (&0.into(), "[]".to_owned()));
    assert_eq!(run_with("replay samegame - --json", solved.text()).json_lines()[0]["score"], 1002);
    assert!(run_with("solve samegame -", boards).text().ends_with("1,002\n"));
}

#[test]
fn given_moves_come_first_and_count() {
    let solved = run("solve samegame --position 011/001 --moves 2,1 --json").json();
    assert_eq!(
        (solved["moves"].to_string(), &solved["score"]),
        ("[[2,1],[0,0]]".to_owned(), &1002.into())
    );
}

#[test]
fn bad_boards_and_moves_are_refused_with_their_place() {
    run_with("solve samegame -", "011\n00\n").assert_refused("line 2");
    run_with("solve samegame -", "011\n0?1\n").assert_refused("line 2, column 2");
    run("solve samegame --position 011/001 --moves '2,1 5,5'").assert_refused("move 2");
    run("solve samegame --random 2 --moves 0,0").assert_refused("2 boards");
    run("solve tetress --random 1").assert_refused("samegame");
}

#[test]
fn an_ending_of_duo_is_solved_for_its_margin() {
    let game = tilewright::blokus::bench_positions::<tilewright::blokus::Duo>();
    let ending = format!("blokus-duo --json --threads 1 --position '{}'", game[3]);
    let (solved, searched) = (
        run(&format!("solve {ending}")).json(),
        run(&format!("analyse {ending} --nodes 9000000")).json(),
    );
    assert_eq!((&solved["score"], &solved["proven"]), (&searched["score"], &true.into()));
    assert_eq!(solved["margin"].as_i64().map(|points| 100 * points), solved["score"].as_i64());
    let winner = run(&format!("solve {ending} --winner")).json();
    assert!(winner["winner_only"] == true && winner["margin"].is_null(), "{winner}");

    let start = tilewright::blokus::Position::<tilewright::blokus::Classic>::default();
    run(&format!("solve blokus --position '{start}'")).assert_refused("cannot be solved");
}

#[test]
fn the_engine_names_the_turn_of_a_bad_board() {
    let board = format!("{}\n", ["2"; 15].join(" ")).repeat(15);
    assert_eq!(run_with("engine samegame", format!("{board}\n{board}")).text(), "0 0\n0 0\n");
    run_with("engine samegame", &board[..60]).assert_refused("turn 1: the board ends after 2");
    run_with("engine samegame", board.replacen('2', "?", 1))
        .assert_refused("turn 1: line 1, column 1");
}

#[test]
fn the_arena_drives_the_engine() {
    let folder = tempfile::tempdir().unwrap();
    let (bot, out) = (engine("", "samegame --player random"), quoted(folder.path()));
    let report =
        run(&format!("match samegame {bot} random --games 4 --nodes 1 --out {out} --json"));
    assert_eq!(report.clean_match()["games"], 4);
}
