//! `match`, `stats` and `selfplay`, run as processes.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

fn tool(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn json_of(folder: &Path, words: &str) -> Value {
    let output = tool(folder, words).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        thread::sleep(Duration::from_millis(5));
    }
    panic!("it never happened");
}

#[test]
fn a_killed_match_resumes_to_the_same_result() {
    const MATCH: &str = "match tetress plain greedy --nodes 3000 --games 60";
    let folder = tempfile::tempdir().unwrap();
    let (folder, resumable) = (folder.path(), format!("{MATCH} --out run"));
    let stored = || fs::read_to_string(folder.join("run/games.jsonl")).unwrap_or_default();
    for games in [3, 12] {
        let mut child = tool(folder, &resumable).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| stored().lines().count() >= games);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let (resumed, whole) = (json_of(folder, &resumable), json_of(folder, MATCH));
    for key in ["games", "wins", "draws", "losses", "counts", "elo", "endings"] {
        assert_eq!(resumed[key], whole[key], "{key}");
    }
    assert_eq!(stored().lines().count(), 60);
    assert_eq!(json_of(folder, "stats run"), resumed);
}

#[test]
fn stats_gives_the_reference_ratio_and_rates_a_clean_sweep() {
    let here = Path::new(".");
    let llr = &json_of(here, "stats --counts 127,4883,10712,5150,104 --sprt -1.75,0.25")["llr"];
    assert!((llr.as_f64().unwrap() - 3.0102).abs() < 1e-4);
    let sweep = json_of(here, "stats --counts 0,0,0,0,25");
    assert_eq!(sweep["elo"].as_f64().map(f64::round), Some(798.0));
    assert_eq!([&sweep["elo_error"], &sweep["score"]], [&Value::Null, &json!(1.0)]);
}

#[test]
fn selfplay_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let play = |games| {
        json_of(folder.path(), &format!("selfplay tetress --nodes 100 --out data --games {games}"))
    };
    assert_eq!(play(3)["new_games"], 3);
    assert_eq!(play(5)["new_games"], 2);
}

#[test]
fn bad_input_exits_with_status_2() {
    let folder = tempfile::tempdir().unwrap();
    for (words, cause) in [
        ("match tetress random --games 2", "2 to 64 players"),
        ("match tetress random nobody --games 2", "nobody"),
        ("match tetress random cmd:./absent --games 2", "cannot start"),
        ("match tetress random random --games 2 --shard 3/2", "no shard 3 of 2"),
        ("selfplay tetress --games 2 --out data --random-moves 2", "from 0 to 1"),
        ("stats --counts 1,2", "has 2 counts"),
        ("stats absent", "absent"),
    ] {
        let output = tool(folder.path(), words).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{words}: {message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_a_match() {
    const STUBBORN: &str = "trap '' INT TERM HUP; sleep 60 & echo $$ $! > draft; mv draft pids
        echo ugiok; echo readyok; echo readyok; wait";
    let is_alive = |pid: &str| {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
    };
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("engine"), STUBBORN).unwrap();
        let mut command = tool(folder.path(), "match tetress --games 1 --nodes 1 random");
        command.arg("cmd:sh engine").stdout(Stdio::null()).stderr(Stdio::null());
        let mut arena = command.spawn().unwrap();
        wait_until(|| folder.path().join("pids").exists());
        let pids = fs::read_to_string(folder.path().join("pids")).unwrap();
        assert!(pids.split_whitespace().all(is_alive));

        let kill = format!("kill -s {signal} {}", arena.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(arena.wait().unwrap().code(), status);
        wait_until(|| !pids.split_whitespace().any(is_alive));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_solve_outlasts_a_hang_up_under_nohup_and_says_when_it_is_cut_short() {
    const SIGTERM: u32 = 15;
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_tilewright"));
    nohup.args("solve samegame --random 1 --time 1h --threads 1".split(' '));
    let mut solver = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let catches = |signal: u32| {
        let status = fs::read_to_string(format!("/proc/{}/status", solver.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
    };
    wait_until(|| catches(SIGTERM));
    assert!(!catches(1), "the hang-up is no longer ignored");

    let kill = format!("kill -s HUP {0}; kill -s TERM {0}", solver.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(solver.wait().unwrap().code(), Some(130));
}

#[test]
fn tuning_writes_weights_that_a_player_can_use() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    json_of(folder, "selfplay tetress --games 100 --player mobility --nodes 300 --out games");
    let tuned = json_of(folder, "tune tetress games --epochs 2 --nodes 300 --test-games 10");
    assert_eq!(tuned["match"]["games"], 10);
    let written = |name| fs::read_to_string(folder.join("tuning").join(name)).unwrap();
    assert!(written("changes.txt").contains("our_room"));
    assert!(written("loss.svg").starts_with("<svg"));

    let spec = format!("mobility:weights={}", tuned["weights"].as_str().unwrap());
    let played = json_of(folder, &format!("match tetress {spec} random --games 10 --nodes 2000"));
    assert!(played["wins"].as_u64() > played["losses"].as_u64(), "{played}");
}
