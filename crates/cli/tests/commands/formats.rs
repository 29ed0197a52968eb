//! What users have stored must still open. The samples are in `tests/formats`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use tempfile::TempDir;

use crate::{quoted, run, run_with};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

/// A copy of a sample folder, for a run to go on in.
fn copy_of(name: &str) -> TempDir {
    fn copy_folder(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() { copy_folder(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
        }
    }
    let copy = tempfile::tempdir().unwrap();
    copy_folder(&sample(name), copy.path());
    copy
}

#[test]
fn records_replay() {
    for (game, file, scores) in [
        ("blokus-duo", "match --record 1", json!({"black": 57, "white": 65})),
        ("blokus-duo", "match/blksgf/game-0000.blksgf", json!({"black": 57, "white": 65})),
        ("blokus-duo", "selfplay", json!({"black": 66, "white": 65})),
        ("samegame", "saved.jsonl", json!({"player": 1})),
        ("samegame", "solution.json", json!({"player": 1002})),
        ("tetress", "replay.json", json!({"red": 1, "blue": 0})),
    ] {
        let command = format!("replay {game} {}{file} --json", quoted(&sample("")));
        assert_eq!(run(&command).json()["scores"], scores, "{file}");
    }
}

#[test]
fn a_title_and_a_fence_change_nothing() {
    let clean = fs::read_to_string(sample("selfplay/games.jsonl")).unwrap();
    let replay = |text: &str| run_with("replay blokus-duo - --json", text).json();
    assert_eq!(replay(&format!("My games\r\n\r\n```\n{clean}```\n")), replay(&clean));
}

#[test]
fn runs_resume() {
    let folder = copy_of("match");
    let out = quoted(folder.path());
    assert_eq!(run(&format!("stats {out} --json")).json()["losses"], 2);
    let longer = run(&format!("match blokus-duo random random --games 4 --out {out} --json"));
    assert!(longer.stderr.contains("resumed after 2 of 4"), "{longer:?}");

    let folder = copy_of("selfplay");
    let command = "selfplay blokus-duo --player greedy --games 2 --random-moves 0.1 --json --out";
    assert_eq!(run(&format!("{command} {}", quoted(folder.path()))).json()["new_games"], 1);

    let folder = copy_of("tuning");
    let command = "tune tetress --spsa 2 --nodes 1 --start plain --test-games 0 --out";
    run(&format!("{command} {}", quoted(folder.path()))).text();
    let state = fs::read_to_string(folder.path().join("spsa.json")).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&state).unwrap()["steps_done"], 2);
}

#[test]
fn generations_go_on_from_the_best_that_passed_its_gate() {
    let folder = copy_of("generations");
    let tune = |generations| {
        let options = "--games 100 --nodes 1 --epochs 1 --gate-games 2 --test-games 0";
        let out = quoted(folder.path());
        run(&format!("tune blokus-duo --generations {generations} {options} --out {out}")).text();
    };
    let read = |file: &str| fs::read_to_string(folder.path().join(file)).unwrap();
    tune(2);
    assert_eq!(read("weights.toml"), read("generation-1/weights.toml"));
    tune(3);
    assert_eq!(read("generation-3/games.jsonl").lines().count(), 100);
    let stored = fs::read_to_string(sample("generations/generation-2/games.jsonl")).unwrap();
    assert_eq!(read("generation-2/games.jsonl"), stored);
}

#[test]
fn a_plan_goes_on_from_its_checkpoint() {
    let folder = copy_of("planned");
    let stages = || {
        let plan = fs::read_to_string(folder.path().join("plan.json")).unwrap();
        serde_json::from_str::<serde_json::Value>(&plan).unwrap()["stages"].clone()
    };
    let (before, out) = (stages(), quoted(folder.path()));
    run(&format!("tune tetress --player default --for 1ms --nodes 1 --test-games 0 --out {out}"))
        .text();
    let after = stages();
    assert_eq!((after.as_array().unwrap().len(), &after[0]), (2, &before[0]));
    assert!(folder.path().join("generation-2/weights.bin").exists());
}

#[test]
fn shards_from_python_are_read_as_one_match() {
    let stats = run(&format!("stats {} --json", quoted(&sample("shards")))).json();
    assert_eq!((&stats["games"], &stats["wins"]), (&json!(8), &json!(8)));
}

#[test]
fn blokus_tables_of_both_versions_play() {
    for (weights, score) in [("blokus-default", 209), ("blokus-two-default", 207)] {
        let weights = quoted(&sample(&format!("blokus-tables/{weights}.toml")));
        let start = "blokus-two --moves 'a20,b20,c20 t20,t19 t1 a1,a2' --nodes 1 --threads 1";
        let report = run(&format!("analyse {start} --player default:weights={weights} --json"));
        assert_eq!(report.json()["score"], score, "{weights}");
    }
}

#[test]
fn a_table_of_integers_has_the_numbers_of_its_origin() {
    use tilewright::samegame::{LearnedFeatures, Position};

    let [floats, rounded] = ["table.toml", "rounded-table.toml"]
        .map(|file| tilewright::Weights::load(&sample(file), &[], &mut drop).unwrap());
    assert_eq!(floats.digest(), rounded.digest());
    let [floats, rounded] =
        [floats, rounded].map(|it| it.layers::<Position, LearnedFeatures>().unwrap().network);
    assert_eq!(floats.len(), rounded.len());
    assert!(floats.iter().zip(rounded).all(|(float, rounded)| (float - rounded).abs() < 2e-4));
}

#[test]
fn books_play() {
    let player = format!("default:book={}", quoted(&sample("tetress.book")));
    let report = run(&format!("analyse tetress --moves 6-3,7-2,7-3,7-4 --player {player} --json"));
    assert_eq!(report.json()["nodes"], 0);
}

#[test]
fn weights_play() {
    let analyse = |start: &str, weights| {
        let player = format!("default:weights={}", quoted(&sample(weights)));
        run(&format!("analyse {start} --depth 1 --player {player} --json")).json()["score"].clone()
    };
    assert_eq!(analyse("samegame --position 011/001", "table.toml"), 1002);
    let start = format!("tetress --moves '{}'", crate::OPENING);
    let plain = run(&format!("analyse {start} --depth 1 --player plain --json")).json();
    assert_eq!(analyse(&start, "tuning/weights.toml"), plain["score"]);
}
