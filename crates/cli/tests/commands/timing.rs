//! Repeats and baselines. No test here hangs on how fast anything really is.

use std::fs;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{Run, quoted, run};

const SMALL: &str = "perft samegame 1 --position 000/000";

/// Runs a command with a baseline that it has saved itself, and that was then edited.
fn with_edited_baseline(command: &str, edit: impl Fn(&mut Value)) -> Run {
    let file = NamedTempFile::new().unwrap();
    run(&format!("{command} --save-baseline {}", quoted(file.path()))).text();
    let mut baseline: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    edit(&mut baseline["timings"][0]);
    fs::write(&file, baseline.to_string()).unwrap();
    run(&format!("{command} --json --baseline {}", quoted(file.path())))
}

#[test]
fn a_small_count_is_repeated_on_one_thread() {
    let timed = run(&format!("{SMALL} --repeat-for 100ms --json")).json();
    assert!(timed["runs"].as_u64() > Some(2) && timed["spread"].is_f64(), "{timed}");
    assert_eq!(timed["count"], 1);
    assert_eq!(run(&format!("{SMALL} --repeat-for 0 --json")).json()["runs"], 1);
}

#[test]
fn only_a_change_beyond_the_noise_and_the_machines_pace_fails() {
    for (seconds, loop_seconds, spread, verdict, status) in [
        (1e-12, 1e-5, 0.0, "slower", 1),
        (1e6, 1e-5, 0.0, "faster", 0),
        (1e-12, 1e-5, 1e15, "same", 0),
        // The fixed loop has slowed down even more, and so it is the machine.
        (1e-11, 1e-12, 1e3, "same", 0),
    ] {
        let run = with_edited_baseline(SMALL, |timing| {
            timing["seconds"] = json!(seconds);
            timing["loop_seconds"] = json!(loop_seconds);
            timing["spread"] = json!(spread);
        });
        let judged: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!((&judged["baseline"]["verdict"], run.status), (&json!(verdict), Some(status)));
    }
}

#[test]
fn a_baseline_of_other_work_is_refused() {
    with_edited_baseline(SMALL, |timing| timing["work"]["depth"] = json!(4))
        .assert_refused("has depth 4 there and 1 here");
    with_edited_baseline(SMALL, |timing| timing["seconds"] = json!(-1))
        .assert_refused("an impossible time");
    with_edited_baseline("bench tetress --player greedy", |timing| {
        timing["work"]["nodes"] = json!(1);
    })
    .assert_refused("has nodes 1 there");
    // A sample of the format, which must still be read.
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/baseline.json");
    run(&format!("{SMALL} --baseline '{sample}'"))
        .assert_refused(r#"no timing of "perft samegame", but has "perft tetress""#);
}

#[test]
fn saving_a_baseline_spares_other_files() {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, "notes").unwrap();
    run(&format!("{SMALL} --save-baseline {}", quoted(file.path())))
        .assert_refused("it would replace another file");
    assert_eq!(fs::read_to_string(&file).unwrap(), "notes");
}

#[cfg(unix)]
#[test]
fn a_program_is_ranked_only_by_the_time_of_its_counting() {
    let only_move = run(&format!("{SMALL} --divide")).text().lines().next().unwrap().to_owned();
    let against = |more: &str| {
        let program = format!("sh -c 'echo {only_move}; {more}'");
        run(&format!("{SMALL} --json --against \"{program}\"")).json()["against"].take()
    };
    let (stated, silent) = (against("echo seconds 2"), against(":"));
    assert_eq!((&stated["clock"], &stated["seconds"]), (&json!("own"), &json!(2.0)));
    assert!(stated["ratio"].as_f64() > Some(0.0));
    assert_eq!((&silent["clock"], &silent["ratio"]), (&json!("with-start"), &Value::Null));
}
