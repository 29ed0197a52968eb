//! Files as people really keep them.

use std::path::Path;

use serde_json::json;

use crate::{Run, quoted, run, run_with};

fn on(file: &str, arguments: &str) -> Run {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(file);
    run(&format!("{arguments} {} --json", quoted(&path)))
}

#[test]
fn a_console_log_without_its_top_starts_from_its_first_board() {
    let game = on("log-top-lost.txt", "replay tetress").json();
    assert!(game["position"].as_str().unwrap().ends_with("/r.rr.rbr..r r 22"), "{game}");

    let moves = "RED to play (turn 21) ...\nRED plays action PLACE(8-0, 9-0, 10-0, 10-10)";
    run_with("replay tetress -", moves).assert_refused("begins at turn 21");
}

#[test]
fn the_courses_csv_may_have_spare_commas_and_remarks() {
    for (file, rows) in [
        ("csv-row-length.csv", [(2, ".rrrr......"), (6, "...bb......"), (7, "...bb......")]),
        ("remarks-column.csv", [(2, ".......bb.."), (6, "...r......."), (7, "..rrr......")]),
    ] {
        let report = on(file, "analyse tetress --depth 1").json();
        let board: Vec<&str> = report["position"].as_str().unwrap().split('/').collect();
        assert!(rows.iter().all(|&(row, cells)| board[row] == cells), "{report}");
    }
}

#[test]
fn blokus_records_give_their_scores() {
    for (file, points) in [
        ("old-colour-names.blksgf", &[(3, 2)][..]),
        ("several-games.blksgf", &[(3, 1), (1, 4)]),
        ("four-character.txt", &[(5, 4)]),
    ] {
        let games = on(file, "replay blokus-duo").json_lines();
        let scores = games.iter().map(|game| [&game["scores"]["black"], &game["scores"]["white"]]);
        assert_eq!(json!(scores.collect::<Vec<_>>()), json!(points), "{file}");
    }
    let moves = &on("four-character.txt", "replay blokus-duo").json()["moves"];
    assert_eq!(*moves, json!(["e9,d10,e10,f10,e11", "j4,k4,j5,k5"]));
}

#[test]
fn a_finished_game_is_held_to_its_result() {
    let folder = tempfile::tempdir().unwrap();
    run(&format!("match blokus-duo random greedy --games 2 --out {}", quoted(folder.path())))
        .text();
    let game =
        run(&format!("replay blokus-duo {} --record 1 --json", quoted(folder.path()))).json();
    let moves = game["moves"].as_array().unwrap().iter().zip(["B", "W"].iter().cycle());
    let nodes = moves
        .filter(|(mv, _)| *mv != "pass")
        .map(|(mv, side)| format!(";{side}[{}]", mv.as_str().unwrap()));
    let nodes: String = nodes.collect();
    let replay = |result: &str| {
        run_with("replay blokus-duo -", format!("(;GM[Blokus Duo]RE[{result}]{nodes})"))
    };

    replay("B+200").assert_refused("game 1: RE states B+200, but the game gives");
    let loser = if game["result"] == "black" { "W" } else { "B" };
    replay(loser).assert_refused("RE states");
    assert_eq!(replay(&format!("{loser}+Resign")).status, Some(0));
}

#[test]
fn a_move_by_an_unknown_colour_is_not_skipped() {
    run_with("replay blokus-duo -", "(;GM[Blokus Duo];PURPLE[e10];ORANGE[j5])")
        .assert_refused("PURPLE seems to hold a move");
}

#[test]
fn each_variation_of_a_tree_is_an_opening() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    on(
        "opening-tree.blksgf",
        &format!("match blokus-duo random greedy --games 4 --concurrency 1 --out {out} --openings"),
    )
    .text();
    let games = run(&format!("replay blokus-duo {out} --json")).json_lines();
    let firsts: Vec<_> = games.iter().map(|game| game["moves"][0].as_str().unwrap()).collect();
    assert_eq!(firsts, ["e10,e11,e12", "e10,e11,e12", "e10,f10", "e10,f10"]);
}

#[test]
fn samegame_boards_keep_their_shape() {
    for (file, board) in [
        ("header-width-first.txt", "01210/01210"),
        ("doubled-returns.csv", "0112/0222/1100"),
        ("nested-rows.json", "011/022/112"),
        ("lettered-columns.csv", "0112/0022"),
        ("short-title.txt", "01201/11200"),
        ("assigned-rows.txt", "211/233/113"),
        ("assigned-rows-wrapped.txt", "211/233/113"),
        ("indented.json", "011/022/112"),
    ] {
        assert_eq!(on(file, "solve samegame --nodes 100").json()["board"], board, "{file}");
    }
    assert_eq!(on("header-width-first.txt", "solve samegame").json()["score"], 1008);
    on("letter-for-zero.txt", "solve samegame").assert_refused("the letter O stands among digits");
}

#[test]
fn a_line_that_could_be_a_row_is_not_passed_over() {
    for (file, command, cause) in [
        ("ref-row.csv", "solve samegame", "line 2, column 1: \"#REF!\""),
        ("nan-first-row.csv", "solve samegame", "line 1, column 1: \"NaN\""),
        ("pandas-header.csv", "solve samegame", "the first row may be column numbers"),
        ("tetress-first-row-lost.csv", "analyse tetress", "11 rows, but this has 10"),
    ] {
        on(file, command).assert_refused(cause);
    }
}

#[test]
fn a_log_that_was_copied_through_a_web_page_keeps_its_moves() {
    assert_eq!(on("log-nbsp.txt", "replay tetress").json()["moves"].as_array().unwrap().len(), 2);
}

#[test]
fn a_bots_input_is_a_record_for_its_own_side() {
    let typed = "analyse tetris2 --first-piece 6 --moves '5,2,1,0:4,4,1,0 0,8,1,0:1,8,2,0'";
    let expected = run(&format!("{typed} --depth 1 --json")).json();
    assert_eq!(
        on("botzone-history.txt", "analyse tetris2 --depth 1").json()["position"],
        expected["position"]
    );

    let action = |x| json!({ "block": 5, "x": x, "y": 1, "o": 0 });
    let input =
        json!({ "requests": [{ "block": 6, "color": 1 }, action(2)], "responses": [action(4)] });
    let report = run_with("analyse tetris2 - --depth 1 --json", format!("{input:#}")).json();
    let typed = "analyse tetris2 --first-piece 6 --moves 5,2,1,0:5,4,1,0 --side blue";
    let expected = run(&format!("{typed} --depth 1 --json")).json();
    assert!(["position", "to_move", "best_move"].iter().all(|&key| report[key] == expected[key]));

    run_with("replay tetris2 -", "1\n6 0\n5 2 1 0\n4 4 1 0\n")
        .assert_refused("announces 1 request");
}

#[test]
fn one_game_of_a_long_file_is_read_without_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.jsonl");
    let game = format!("{{\"moves\":[\"e10\"],\"note\":\"{}\"}}\n", "x".repeat(100_000));
    std::fs::write(&path, game.repeat(30) + "{broken\n{}").unwrap();
    let analyse = |record| {
        run(&format!("analyse blokus-duo {} --record {record} --nodes 1 --json", quoted(&path)))
    };
    assert_eq!(analyse(2).json()["to_move"], "white");
    analyse(29).assert_refused("line 31");

    let endless = format!("[{{\"moves\":[]}}, {{\"moves\":[{}0]}}]", "0,".repeat(600_000));
    run_with("replay tetress -", endless).assert_refused("game 2: one game may take at most 1 MiB");
}

#[test]
fn a_match_does_not_take_weights_from_standard_input() {
    let run = crate::run_with("match tetress mobility:weights=- random --games 2", "tempo = 1");
    run.assert_refused("give a file");
}
