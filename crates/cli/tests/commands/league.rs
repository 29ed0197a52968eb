//! Names, gauntlets and what a match keeps of each move.

use std::fs;

use serde_json::Value;

use crate::{engine, quoted, run};

#[test]
fn identical_players_play_alike_in_every_seat_and_through_a_program() {
    for (game, games) in [("tetress", 2), ("blokus-two", 2), ("blokus", 4)] {
        let folder = tempfile::tempdir().unwrap();
        let (program, out) = (engine("name=outside", game), quoted(folder.path()));
        let options = format!("--games {games} --nodes 40 --concurrency 1 --out {out} --json");
        let report = run(&format!("match {game} default {program} {options}")).json();
        assert_eq!(report["players"][1]["name"], "outside");
        let moves = |line| serde_json::from_str::<Value>(line).unwrap()["moves"].take();
        let records = fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
        let records: Vec<_> = records.lines().map(moves).collect();
        assert_eq!(records, vec![records[0].clone(); games], "{game}");
    }
}

#[test]
fn replay_shows_each_search_of_the_one_game_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    let players = "plain:depth=2 random greedy --gauntlet --concurrency 1";
    let report = run(&format!("match tetress {players} --games 4 --out {out} --json")).json();
    assert_eq!(report["crosstable"][1][2], Value::Null);
    let file = folder.path().join("games.jsonl");
    let damaged = fs::read_to_string(&file).unwrap().replacen("\"moves\"", "\"lost\"", 1);
    fs::write(file, damaged).unwrap();

    let game = run(&format!("replay tetress {out} --record 3 --json")).json();
    let (searches, moves) = (game["searches"].as_array().unwrap(), game["moves"].as_array());
    assert_eq!((searches.len(), searches[3].as_array()), (moves.unwrap().len(), Some(&vec![])));
    assert_eq!(searches[4][0]["depth"], 2);
    let words = format!("score {:+}, depth 2, ", searches[4][0]["score"].as_i64().unwrap());
    for page in ["", "--html -"] {
        assert!(run(&format!("replay tetress {out} --record 3 {page}")).text().contains(&words));
    }
    run(&format!("replay tetress {out} --record 1")).assert_refused("line 1");
}

#[test]
fn a_stored_gauntlet_is_rated_and_replayed() {
    let folder = format!("'{}/tests/formats/gauntlet'", env!("CARGO_MANIFEST_DIR"));
    let report = run(&format!("stats {folder}"));
    assert!(report.text().starts_with("Gauntlet: 4 games"), "{report:?}");
    let game = run(&format!("replay tetress {folder} --record 1 --json")).json();
    assert_eq!(game["searches"][4][0]["depth"], 1);
}

#[test]
fn two_players_may_not_take_one_name() {
    run("match tetress greedy:name=a random:name=a --games 2").assert_refused("are called `a`");
}
