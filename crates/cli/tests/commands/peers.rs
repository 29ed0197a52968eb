//! Other people's programs, where the environment names them.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::{Run, gtp, quoted, run};

/// The path in this variable. Without one, it reports the calling test as skipped.
fn peer(variable: &str) -> Option<String> {
    let path = env::var(variable).ok().filter(|path| !path.is_empty());
    if path.is_none() {
        // The test harness would swallow `eprintln!`.
        let _ = writeln!(io::stderr(), "skipped: a test needs {variable}");
    }
    path
}

#[test]
fn pentobi_plays_matches_and_scores_our_records_as_we_do() {
    let Some(pentobi) = peer("TILEWRIGHT_PENTOBI") else { return };
    for game in ["blokus-duo", "blokus", "blokus-two"] {
        let folder = tempfile::tempdir().unwrap();
        let program = format!("\"cmd:'{pentobi}' -l 1 -r 1 --nobook -q\"");
        let options = format!("--games 1 --out {} --json", quoted(folder.path()));
        run(&format!("match {game} greedy {program} {options}")).clean_match();

        let record = folder.path().join("blksgf/game-0000.blksgf");
        let script = format!("loadsgf {}\nfinal_score\n", record.display());
        let mut command = Command::new(&pentobi);
        command.args(["-l", "1", "--nobook", "-q"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let score = &gtp::replies("--player random", &script)[1];
        assert_eq!(Run::of(child).text().trim_end(), format!("= \n\n{score}"));
        assert!(fs::read_to_string(record).unwrap().contains(&format!("RE[{}]", &score[2..])));
    }
}

#[test]
fn a_botzone_bot_plays_a_whole_game() {
    let Some(bot) = peer("TILEWRIGHT_BOTZONE_BOT") else { return };
    let report = run(&format!("match tetris2 random \"cmd:'{bot}'\" --games 1 --json"));
    assert_eq!(report.clean_match()["games"], 1);
}
