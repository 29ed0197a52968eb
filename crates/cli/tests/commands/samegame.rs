//! `SameGame` in the commands that all games share.

use std::fs;

use serde_json::json;
use tilewright_tests::shared;

use crate::{quoted, run, run_with};

/// Removing the four 0s and then the two 1s clears it, for 4 points and the bonus.
const BOARD: &str = "001/001";

#[test]
fn perft_and_analyse_take_any_board_of_a_file() {
    assert_eq!(run(&format!("perft samegame 2 --position {BOARD}")).text(), "2\n");
    let boards = "012\n120\n\n001\n001\n";
    assert_eq!(run_with("perft samegame 1 - --record 2", boards).text(), "2\n");
    assert_eq!(run_with("analyse samegame - --json", boards).json()["ending"], "stuck");
    let last = run_with("analyse samegame - --record 2 --moves 1,1 --nodes 9 --json", boards);
    assert_eq!(last.json()["best_move"], "0,0");
}

#[test]
fn every_form_gives_the_same_game() {
    let folder = tempfile::tempdir().unwrap();
    let (board, record) = (folder.path().join("board.txt"), folder.path().join("game.json"));
    fs::write(&board, "0 0 1\n0 0 1\n").unwrap();
    let expected =
        run_with(&format!("replay samegame - --position {BOARD} --json"), "1,1 0,0").json();
    assert_eq!([&expected["score"], &expected["cleared"]], [&json!(1004), &json!(true)]);

    for form in ["1 1\n0 0\n", r#"{"score":1004,"moves":[[1,1],[0,0]],"cleared":true}"#] {
        let command = format!("replay samegame - --board {} --json", quoted(&board));
        assert_eq!(run_with(&command, form).json(), expected, "{form}");
    }
    for board in [json!("board.txt"), json!(BOARD), json!([[0, 0, 1], [0, 0, 1]])] {
        fs::write(&record, json!({"board": board, "moves": [[1, 1], [0, 0]]}).to_string()).unwrap();
        assert_eq!(run(&format!("replay samegame {} --json", quoted(&record))).json(), expected);
    }
}

#[test]
fn a_bad_record_is_refused_with_its_place() {
    for (text, cause) in [
        (r#"{"moves":[[0,0]]}"#, "--board"),
        (r#"{"board":"no/such.txt","moves":[]}"#, "\"no/such.txt\" is no file"),
        (r#"{"board":"001/001","moves":[[0,0],[2,0]]}"#, "move 2: 2,0 is illegal"),
        (r#"{"board":"001/001","moves":[[0,0]],"score":5}"#, "score is not the one"),
        ("001\n00\n", "line 2"),
    ] {
        run_with("replay samegame -", text).assert_refused(cause);
    }
}

#[test]
fn the_referees_games_replay_to_their_scores() {
    let Some(path) = shared("samegame/games.jsonl") else { return };
    let games = run(&format!("replay samegame {} --json", quoted(&path))).json_lines();
    assert_eq!(games.len(), fs::read_to_string(path).unwrap().lines().count());
}

#[test]
fn a_match_compares_scores_on_the_same_boards() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    let options = format!("--games 2 --concurrency 1 --out {out} --json");
    let report = run(&format!("match samegame random random:seed=1 {options}")).json();
    let games = run(&format!("replay samegame {out} --json")).json_lines();
    assert_eq!(games[0]["start"], games[1]["start"]);
    let [first, second] = [0, 1].map(|game| games[game]["score"].as_f64().unwrap());
    assert_eq!(report["players"][1]["mean_points"], second);
    assert_eq!(report["wins"], u64::from(first > second));
}
