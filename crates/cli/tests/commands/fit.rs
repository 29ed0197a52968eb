//! `fit`, and the saved games that `tune` takes too.

use std::fmt::Write;
use std::fs;

use serde_json::Value;

use crate::{SHORTEST_GAME, WIN_IN_ONE, quoted, run};

/// A table in which the side with more of the first term wins three games in four.
fn table(names: &str) -> String {
    let mut text = format!("{names},result\n");
    for game in 0..640 {
        let (term, is_upset) = ([1, -1][game % 2], game % 8 < 2);
        writeln!(text, "{term},{},{}", game % 7, u8::from((term > 0) != is_upset)).unwrap();
    }
    text
}

#[test]
fn a_table_gives_a_file_of_weights_on_the_scale_of_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let [data, out] = ["data.csv", "out.json"].map(|name| folder.path().join(name));
    fs::write(&data, table("material,noise")).unwrap();
    let start = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/fitted.json");
    let fit = format!("fit {} --start '{start}'", quoted(&data));
    let report = run(&format!("{fit} --out {} --json", quoted(&out))).json();
    let written: Value = serde_json::from_slice(&fs::read(&out).unwrap()).unwrap();
    // The start has 50 for a term that varies twice as much.
    assert!((written["material"].as_f64().unwrap() - 100.0).abs() < 3.0, "{written}");
    assert_eq!(written["noise"].as_f64(), report["weights"]["noise"].as_f64());
    run(&format!("{fit} --freeze nose")).assert_refused("material, noise");
}

#[test]
fn a_fit_that_loses_its_match_is_not_handed_back() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data.csv");
    // It teaches that having moves is bad.
    fs::write(&data, table("mobility,lead").replace("\n1,", "\n-2,")).unwrap();
    let player = "--game tetress --player mobility --test-games 8 --nodes 200";
    let report = run(&format!("fit {} {player} --scale 5000 --json", quoted(&data))).json();
    let term = &report["terms"][0];
    assert!(term["fitted"].as_f64().unwrap() < 0.0 && report["is_worse"] == true, "{report}");
    assert_eq!(report["weights"]["mobility"], term["start"]);
}

#[test]
fn matches_and_logs_are_data() {
    let folder = tempfile::tempdir().unwrap();
    let [games, logs, out] = ["games", "logs", "out"].map(|name| folder.path().join(name));
    run(&format!("match tetress greedy random --games 100 --out {}", quoted(&games))).text();
    fs::create_dir(&logs).unwrap();
    let log = include_str!("../readers/referee.log");
    for (name, text) in [("1.txt", SHORTEST_GAME), ("2.log", log), ("3.txt", WIN_IN_ONE)] {
        fs::write(logs.join(name), text).unwrap();
    }
    let data = format!("{} {} --test-games 0 --json", quoted(&games), quoted(&logs));
    let fit = run(&format!("fit {data} --game tetress --player mobility --only mobility"));
    assert_eq!(fit.json()["games"], 101, "{fit:?}");
    assert!(fit.stderr.contains("left out 1 of 103 games"), "{fit:?}");

    let tune = run(&format!("tune tetress {data} --epochs 1 --only lead --out {}", quoted(&out)));
    let weights = fs::read_to_string(out.join("weights.toml")).unwrap();
    assert!(weights.contains("\nmobility = 1.0\n"), "{weights}");
    assert!(tune.json()["weights"].is_string() && tune.stderr.contains("epoch 1"), "{tune:?}");
}
