//! Blokus in each command, and over `BlokusHacker`'s files.

use std::time::Duration;
use std::{fs, thread};

use serde_json::json;
use tilewright::blokus::{Cell, Duo};
use tilewright_tests::shared;

use crate::{Run, data, engine, quoted, run, run_with, tool};

const REPLAY: &str = "replay blokus-duo - --json";

#[test]
fn perft_knows_each_board_and_start_rule() {
    for (arguments, count) in [
        ("blokus-duo 2", "171396\n"),
        ("blokus 3", "195112\n"),
        ("blokus-two 1 --rules any-corner", "232\n"),
    ] {
        assert_eq!(run(&format!("perft {arguments}")).text(), count);
    }
}

#[test]
fn analyse_starts_from_any_ply_of_a_record() {
    let record = "(;GM[Blokus Duo];B[e10](;W[j5];B[f11,f12])(;W[j4,j5]))";
    let report = run_with("analyse blokus-duo - --ply 1 --nodes 50 --terms --json", record).json();
    assert_eq!(report["to_move"], "white");
    assert!(report["best_move"].as_str().unwrap().contains("j5"), "{report}");
    assert!(!report["terms"].as_object().unwrap().is_empty());
}

#[test]
fn every_form_gives_the_same_game() {
    let expected = run_with(REPLAY, "e10,f10 j5").json();
    assert_eq!(expected["scores"], json!({"black": 2, "white": 1}));
    for form in [
        "(;GM[Blokus Duo]\r\n;B[F10,E10](;W[j5])(;W[j4,j5]))".to_owned(),
        r#"{"moves":[["b","e10,f10"],["w","j5"]],"final_score":"B+1"}"#.to_owned(),
        expected.to_string(),
    ] {
        assert_eq!(run_with(REPLAY, &form).json(), expected, "{form}");
    }
}

#[test]
fn a_bad_record_is_refused_with_its_place() {
    for (text, cause) in [
        ("(;GM[Blokus Duo]\n;B[e10](;W[j5])\n(;W[a1]))".to_owned(), "line 3, column"),
        ("(;GM[Blokus];1[a20])".to_owned(), "the game is blokus, not blokus-duo"),
        ("(;GM[Blokus Duo];B[j5])".to_owned(), "valid with --rules any-corner"),
        (format!("(;GM[Blokus Duo]{}", "(;".repeat(100_000)), "500"),
        (r#"{"moves":[["w","j5"]]}"#.to_owned(), "move 1: w moves, but it is the turn of b"),
        (r#"{"moves":["e10"],"final_score":"0"}"#.to_owned(), "final_score"),
    ] {
        run_with(REPLAY, text).assert_refused(cause);
    }
}

#[test]
fn pentobis_games_replay_to_their_scores() {
    for (game, file) in [("blokus-duo", "duo-games.jsonl"), ("blokus", "classic-games.jsonl")] {
        let full = shared(&format!("blokus/{file}")).map(|path| quoted(&path));
        for path in full.into_iter().chain([data("blokus", file)]) {
            let games = run(&format!("replay {game} {path} --json")).json_lines();
            assert!(games.len() > 1 && games.iter().all(|game| game["result"].is_string()));
        }
    }
}

#[test]
fn a_match_over_gtp_keeps_its_rules_and_writes_each_game_as_sgf() {
    let folder = tempfile::tempdir().unwrap();
    let (out, program) = (quoted(folder.path()), engine("", "blokus-duo --player random"));
    let options = format!("--games 4 --rules any-corner --nodes 1 --out {out} --json");
    let report = run(&format!("match blokus-two random {program} {options}")).clean_match();
    let has_cpu_time = |player: usize| report["players"][player]["longest_cpu_seconds"].is_number();
    assert_eq!([0, 1].map(has_cpu_time), [false, cfg!(target_os = "linux")]);

    let mut games = run(&format!("replay blokus-two {out} --json")).json_lines();
    // SGF keeps the moves alone.
    for game in &mut games {
        game.as_object_mut().unwrap().remove("searches");
    }
    assert!(games[0]["start"].as_str().unwrap().ends_with("any-corner"));
    for number in 0..4 {
        let file = quoted(&folder.path().join(format!("blksgf/game-000{number}.blksgf")));
        assert!(games.contains(&run(&format!("replay blokus-two {file} --json")).json()));
    }
}

#[test]
fn with_four_seats_a_win_is_a_first_place() {
    let folder = tempfile::tempdir().unwrap();
    let out = quoted(folder.path());
    let report = run(&format!("match blokus random random:seed=1 --games 8 --out {out} --json"));
    let records = fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
    let is_won = |line: &&str| {
        let game: serde_json::Value = line.parse().unwrap();
        let seat = game["number"].as_u64().unwrap() as usize % 4;
        game["result"] == ["blue", "yellow", "red", "green"][seat]
    };
    let firsts = records.lines().filter(is_won).count();
    assert_eq!(report.json()["wins"], firsts);
    assert!(run(&format!("stats {out}")).text().contains(&format!("({firsts} of 8, and ")));
}

#[test]
fn with_four_seats_a_gate_has_each_side_play_alone() {
    let folder = tempfile::tempdir().unwrap();
    let options = "--generations 1 --games 100 --nodes 1 --epochs 1 --gate-games 8 --test-games 0";
    run(&format!("tune blokus --player mobility {options} --out {}", quoted(folder.path()))).text();
    let games = fs::read_to_string(folder.path().join("gate-1/both-ways/games.jsonl")).unwrap();
    let seats = |name: &str| games.matches(&format!("\"{name}\"")).count();
    assert_eq!([seats("candidate"), seats("best")], [16, 16]);
}

#[test]
fn two_engines_finish_a_game_through_the_files_of_blokus_hacker() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: String| folder.path().join(format!("{name}Data.txt"));
    let players = [1, 2].map(|seat| {
        let options = format!("--seat {seat} --folder {}", quoted(folder.path()));
        let command =
            format!("engine blokus-duo --protocol blokus-hacker --player random {options}");
        tool(&command).spawn().unwrap()
    });

    let (mut message, mut moves, mut is_out) = ("-1 -1\n0\n0".to_owned(), Vec::new(), [false; 2]);
    for step in 1..100 {
        let seat = (step - 1) % 2;
        if !is_out[seat] {
            let outbox = file(format!("Player{}", seat + 1));
            fs::write(&outbox, "").unwrap();
            fs::write(file(format!("GUI{}", seat + 1)), &message).unwrap();
            let read = |_| {
                thread::sleep(Duration::from_millis(2));
                fs::read_to_string(&outbox).ok().filter(|text| text.lines().count() == 3)
            };
            message = (0..30_000).find_map(read).expect("the player answers");
            is_out[seat] = message.ends_with('2');
        }
        if is_out[seat] {
            message = format!("-1 -1\n{step}\n0");
        }
        moves.push(if is_out[seat] { "pass".to_owned() } else { move_in(&message) });
    }
    for player in players {
        assert_eq!(Run::of(player).text(), "");
    }
    let moves = moves.join(" ");
    let game = run_with(REPLAY, moves.trim_end_matches(" pass")).json();
    assert_eq!(game["ending"], "no moves left");
}

/// The move in a message, whose first line holds rows from the top and columns.
fn move_in(message: &str) -> String {
    let numbers = message.lines().next().unwrap().split(' ').map(|word| word.parse().unwrap());
    let numbers: Vec<u8> = numbers.collect();
    let cell = |pair: &[u8]| Cell::<Duo>::new(pair[1], 13 - pair[0]).unwrap().to_string();
    numbers.chunks(2).map(cell).collect::<Vec<_>>().join(",")
}
