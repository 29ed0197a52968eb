//! Tetris2 in each command.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tilewright::tetris2::{Field, Piece};
use tilewright_tests::shared;

use crate::{data, engine, quoted, run, run_with};

const REPLAY: &str = "replay tetris2 - --json";

#[test]
fn perft_counts_poses_on_reds_field() {
    assert_eq!(run("perft tetris2 1 --first-piece O").text(), "36\n");
    let expected = format!("{}\n", Field::EMPTY.perft(&[Piece::T, Piece::S]));
    for pieces in ["TS", "4,2", "'4 2 5'"] {
        assert_eq!(run(&format!("perft tetris2 2 --pieces {pieces}")).text(), expected);
    }
    let divided = run_with("perft tetris2 1 - --pieces O --divide", "#########.\n".repeat(19));
    assert_eq!(divided.text(), "0\n");
    run("perft tetris2 3 --pieces TS")
        .assert_refused("--pieces: the depth is 3, but the sequence has 2 pieces");
    run("perft tetris2 1 --pieces 7").assert_refused("--pieces: \"7\" is not a piece");
}

#[test]
fn analyse_searches_for_either_side() {
    let start = "analyse tetris2 --first-piece J --moves 3,2,1,2:1,2,1,2 --nodes 100 --json";
    let [red, blue] = ["", "--side blue"].map(|side| run(&format!("{start} {side}")).json());
    assert_eq!([&red["to_move"], &blue["to_move"]], ["red", "blue"]);
    let [red, blue] = [&red, &blue].map(|report| report["best_move"].as_str().unwrap());
    let game =
        run_with(&format!("{REPLAY} --first-piece J"), format!("3,2,1,2:1,2,1,2 {red}:{blue}"));
    assert_eq!(game.json()["result"], Value::Null);
}

#[test]
fn an_illegal_move_is_a_forfeit_in_a_record_and_an_error_on_the_command_line() {
    let sound = json!([3, 2, 1, 2]);
    for (red, blue, result, reason) in [
        (sound.clone(), json!([3, 2, 9, 2]), "red", "rests on nothing"),
        (json!([7, 2, 1, 2]), sound.clone(), "blue", "piece is 7"),
        (Value::Null, json!([3, 0, 1, 2]), "draw", "red gave no answer"),
    ] {
        let turns = [json!({"red": red, "blue": blue}), json!({"red": sound, "blue": sound})];
        let replay =
            |turns| run_with(REPLAY, json!({"first_piece": 1, "turns": turns}).to_string());
        let game = replay(&turns[..1]).json();
        assert_eq!([&game["result"], &game["ending"]], [result, "forfeit"]);
        assert!(game["reason"].as_str().unwrap().contains(reason), "{game}");
        replay(&turns).assert_refused("the game goes on after move 1, but");
        assert_eq!(run_with(REPLAY, game.to_string()).json(), game);
    }
    run("perft tetris2 1 --moves 3,2,9,2:3,2,1,2").assert_refused("--moves: move 1: red's");
}

#[test]
fn a_bad_record_is_refused_with_its_place() {
    for (text, cause) in [
        (r#"{"turns":[]}"#, "--first-piece"),
        ("3,2,1,2:1,2,1,2", "--first-piece"),
        (r#"{"rules":"no-combo","turns":[]}"#, "--rules no-combo"),
        (r#"{"first_piece":9,"turns":[]}"#, "line 1: first_piece"),
        (r#"{"first_piece":1,"turns":[{"red":[3,2,1,2]}]}"#, "move 1: there is no \"blue\""),
        (r#"{"first_piece":1,"turns":[{"red":[3,2],"blue":null}]}"#, "move 1"),
        (r#"{"first_piece":1,"turns":[],"points":[1,0]}"#, "points"),
    ] {
        run_with(REPLAY, text).assert_refused(cause);
    }
}

#[test]
fn the_judges_games_replay_to_their_results_and_boards() {
    for (file, rules) in [("games.jsonl", "combo"), ("games-no-combo.jsonl", "no-combo")] {
        let full = shared(&format!("tetris2/{file}")).map(|path| quoted(&path));
        for path in full.into_iter().chain([data("tetris2", file)]) {
            let games = run(&format!("replay tetris2 {path} --rules {rules} --json")).json_lines();
            assert!(games.len() > 1 && games.iter().all(|game| game["result"].is_string()));
        }
    }
    let unnamed = run(&format!("replay tetris2 {}", data("tetris2", "games-no-combo.jsonl")));
    unnamed.assert_refused("valid with --rules no-combo");
}

#[test]
fn a_match_gives_each_colour_each_first_piece_under_its_rules() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    let options = format!("--games 28 --opening-plies 0 --rules no-combo --out {out} --json");
    run(&format!("match tetris2 random random:seed=1 {options}")).clean_match();
    let mut starts = HashMap::new();
    for line in fs::read_to_string(folder.path().join("games.jsonl")).unwrap().lines() {
        let game: Value = line.parse().unwrap();
        assert!(game["position"].as_str().unwrap().ends_with("no-combo"));
        *starts.entry(format!("{} {}", game["position"], game["entrants"])).or_insert(0) += 1;
    }
    assert_eq!(starts.into_values().collect::<Vec<_>>(), [2; 14]);
    assert_eq!(run(&format!("replay tetris2 {out} --json")).json_lines().len(), 28);
}

#[test]
fn bots_are_driven_in_both_interactions_restarted_or_running() {
    for (red, blue) in [("", "--keep-running"), ("--keep-running", "")] {
        let simple = engine("", &format!("tetris2 --player random {red}"));
        let json = engine("protocol=json", &format!("tetris2 --player random {blue}"));
        let options = "--games 2 --nodes 1 --json";
        let report = run(&format!("match tetris2 {simple} {json} {options}")).clean_match();
        assert_eq!(report["games"], 2);
    }
}

#[cfg(unix)]
#[test]
fn blue_is_not_told_reds_move_and_two_fouls_make_a_draw() {
    let folder = tempfile::tempdir().unwrap();
    let (out, heard) = (quoted(&folder.path().join("out")), folder.path().join("heard"));
    let red = "'cmd:echo 3 2 1 2'";
    let blue = format!("\"cmd:sh -c 'cat >> {}; echo 1 2 1 2'\"", heard.display());
    let options = format!("--games 1 --first-piece 1 --opening-plies 0 --nodes 1 --out {out}");
    let report = run(&format!("match tetris2 {red} {blue} {options} --json")).json();
    assert_eq!(fs::read_to_string(heard).unwrap(), "1\n1 1\n2\n1 1\n1 2 1 2\n3 2 1 2\n");
    assert_eq!([&report["draws"], &report["players"][1]["forfeits"]], [1, 1]);
    let game = run(&format!("replay tetris2 {out} --json")).json();
    assert_eq!([&game["result"], &game["ending"]], ["draw", "forfeit"]);
}
