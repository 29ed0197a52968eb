//! `engine` over Botzone's protocol.

use serde_json::{Value, json};

use crate::{run, run_with};

const BOT: &str = "engine tetris2 --player default:nodes=200";
const KEEP_RUNNING: &str = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<";

/// Three turns, as Red is told them and as a list.
const HISTORY: &str = "4\n1 0\n3 2 1 2\n1 2 1 2\n5 5 1 2\n2 1 4 1\n2 8 1 2\n2 4 2 1\n";
const TURNS: &str = "3,2,1,2:1,2,1,2 5,5,1,2:2,1,4,1 2,8,1,2:2,4,2,1";

fn message([block, x, y, o]: [i64; 4]) -> Value {
    json!({"block": block, "x": x, "y": y, "o": o})
}

#[test]
fn both_interactions_get_the_same_legal_answer_and_nothing_else() {
    let simple = run_with(BOT, format!("{HISTORY}stored data\n"));
    let numbers = simple.text().strip_suffix('\n').unwrap().split(' ').map(str::parse::<i64>);
    let numbers: [i64; 4] = numbers.collect::<Result<Vec<_>, _>>().unwrap().try_into().unwrap();
    let [t, x, y, o] = numbers;
    run(&format!("perft tetris2 0 --first-piece 1 --moves '{TURNS} {t},{x},{y},{o}:4,8,2,0'"))
        .text();

    let envelope = json!({
        "requests": [
            {"block": 1, "color": 0},
            message([1, 2, 1, 2]), message([2, 1, 4, 1]), message([2, 4, 2, 1]),
        ],
        "responses": ([[3, 2, 1, 2], [5, 5, 1, 2], [2, 8, 1, 2]].map(message)),
    });
    assert_eq!(run_with(BOT, envelope.to_string()).json(), json!({"response": message(numbers)}));
}

#[test]
fn a_running_bot_marks_each_answer_and_takes_bare_requests() {
    for input in [
        "1\n1 1\nstored data\n\n3 2 1 2\n",
        "{\"requests\":[{\"block\":1,\"color\":1}],\"responses\":[]}\n\
         {\"block\":3,\"x\":2,\"y\":1,\"o\":2}\n",
    ] {
        let run = run_with(&format!("{BOT} --keep-running"), input);
        let marks: Vec<_> = run.text().lines().map(|line| line == KEEP_RUNNING).collect();
        assert_eq!(marks, [false, true, false, true], "{run:?}");
    }
    let refused = run_with(&format!("{BOT} --keep-running"), "1\n4 0\n9 9 9 9\n");
    assert!(refused.status == Some(2) && refused.stderr.contains("turn 2"), "{refused:?}");
}

#[test]
fn a_bad_history_is_refused_with_its_turn() {
    for (input, cause) in [
        (String::new(), "it is empty"),
        ("1\n7 0".to_owned(), "turn 1: in the request, piece is 7"),
        (HISTORY.replace("5 5 1 2", "5 5 9 2"), "turn 2: red's 5,5,9,2 is illegal"),
        (HISTORY.replace("2 1 4 1", "2 1 4"), "turn 3: in the request"),
        (HISTORY.replacen('4', "4000000000", 1), "turn 4: the input ends"),
        (r#"{"requests":[{"block":1}],"responses":[]}"#.to_owned(), "turn 1: in the request"),
        (r#"{"requests":[],"responses":[]}"#.to_owned(), "one request more"),
    ] {
        run_with(BOT, input).assert_refused(cause);
    }
}

/// A bot for `sh` that keeps running, and reads only the first request of its first input.
#[cfg(unix)]
const STAYS_RUNNING: &str = r#"read number; read told; turn=1
while answer=$(printf '%s\n%s\n' $turn "$told" | "$1" engine tetris2 --player greedy); do
    printf '%s\n>>>BOTZONE_REQUEST_KEEP_RUNNING<<<\n' "$answer"
    read request || exit
    told=$(printf '%s\n' "$told" "$answer" "$request") turn=$((turn + 1))
done"#;

#[cfg(unix)]
#[test]
fn a_bot_that_keeps_running_need_read_only_its_first_request() {
    let script = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&script, STAYS_RUNNING).unwrap();
    let bot = format!("sh {} '{}'", crate::quoted(script.path()), env!("CARGO_BIN_EXE_tilewright"));
    let command = format!("match tetris2 random \"cmd:{bot}\" --games 2 --nodes 1 --json");
    run(&format!("{command} --opening-plies 0")).clean_match();
    let opened = run(&command);
    assert!(opened.status == Some(2) && opened.stderr.contains("--opening-plies 0"), "{opened:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_launcher_starts_a_stored_file_with_or_without_its_execute_bit() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    let folder = tempfile::tempdir().unwrap();
    let (launcher, bot) = (folder.path().join("launcher"), folder.path().join("data/botzone"));
    let source =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../tetris2/players/examples/botzone/launcher.c");
    let compiler =
        Command::new("cc").args([source, "-DKEEP_RUNNING", "-o"]).arg(&launcher).status();
    assert!(compiler.unwrap().success());
    let launch = || Command::new(&launcher).current_dir(folder.path()).output().unwrap();
    assert!(launch().stderr.starts_with(b"data/botzone: "));

    fs::create_dir(folder.path().join("data")).unwrap();
    fs::write(&bot, "#!/bin/sh\necho \"$@\"\n").unwrap();
    for mode in [0o644, 0o755] {
        fs::set_permissions(&bot, fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(launch().stdout, b"--keep-running\n", "{mode:o}");
    }
}
