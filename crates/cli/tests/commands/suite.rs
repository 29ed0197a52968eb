//! `perft` with no depth.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, quoted, run};

/// A generator for `SameGame` that looks each answer up in the suite, and then runs `edit` on it.
/// It knows no other position, so it shrinks nothing and takes no other size.
struct LookUp(TempDir, usize);

impl LookUp {
    fn new() -> Self {
        let (folder, cases) =
            (tempfile::tempdir().unwrap(), run("perft samegame --suite --json").json_lines());
        let arm = |case: &Value| {
            let moves = case["divide"].as_object().unwrap().iter();
            let lines: Vec<_> = moves.map(|(word, paths)| format!("{word} {paths}\\n")).collect();
            format!("{}{}) printf '{}';;\n", case["depth"], case["position"], lines.concat())
        };
        let arms: String = cases.iter().map(arm).collect();
        let script = format!("answer() {{ case \"$1$2\" in\n{arms}esac; }}\n");
        fs::write(folder.path().join("answer.sh"), script).unwrap();
        Self(folder, cases.len())
    }

    fn check(&self, script: &str, options: &str) -> Run {
        let (answer, path) =
            (quoted(&self.0.path().join("answer.sh")), self.0.path().join("perft.sh"));
        fs::write(&path, format!(". {answer}\n{script}")).unwrap();
        run(&format!("perft samegame --against \"sh {}\" {options}", quoted(&path)))
    }
}

#[test]
fn a_program_may_take_one_position_or_many_and_is_told_what_it_gets_wrong() {
    let program = LookUp::new();
    let one = program.check("answer \"$@\"", "");
    assert!(
        one.text().ends_with(&format!("agrees with ours on all {} positions.\n", program.1)),
        "{one:?}"
    );
    assert!(one.stdout.contains("Not checked: boards of other sizes"), "{one:?}");
    assert!(one.stderr.contains(&format!("in {} runs", program.1 + 1)), "{one:?}");

    let many = program
        .check("answer \"$@\"; echo end; while read d p; do answer $d $p; echo end; done", "");
    assert_eq!(many.text(), one.text());
    assert!(
        !many.stderr.contains("warning")
            && !many.stderr.contains(&format!("in {} runs", program.1 + 1))
    );
    let deaf = program.check("answer \"$@\"; echo end", "--json");
    assert!(
        deaf.json()["difference"].is_null() && deaf.stderr.contains("one at a time"),
        "{deaf:?}"
    );

    for (script, options, words) in [
        (
            "answer \"$@\" | sed /^14,/d",
            "",
            "probably broken: A region may begin in any column (14)",
        ),
        ("answer \"$@\"; echo 40,0 1", "", "no move: \"40,0\""),
        ("answer \"$@\" | sed 's/$/ points 0/'", "--json", "\"rule\":\"A region of n tiles scores"),
        ("echo thinking", "", "line 1: \"thinking\" is not a move and its count"),
        (
            "echo out of range >&2; exit 3",
            "",
            "failed (exit status: 3). Its standard error ends:\nout of range",
        ),
        ("sleep 60", "--timeout 100ms", "had not ended after 100ms"),
    ] {
        let run = program.check(script, options);
        assert!(run.status == Some(1) && run.stdout.contains(words), "{words}: {run:?}");
    }
}

#[test]
fn the_written_suite_has_the_counts_of_perft_under_the_rules_asked_for() {
    let written = run("perft blokus-two --suite --rules any-corner");
    let (position, counts) = written.text().lines().last().unwrap().split_once(" ; ").unwrap();
    assert!(position.ends_with("any-corner"), "{position}");
    let counts: Vec<_> = counts.split(" ; ").collect();
    let deepest =
        run(&format!("perft blokus-two {} --position '{position}' --repeat-for 0", counts.len()));
    assert_eq!(deepest.text().trim(), counts[counts.len() - 1]);
}

#[test]
fn a_command_that_cannot_start_and_a_position_with_no_depth_are_refused() {
    run("perft samegame --against ./no-such-program")
        .assert_refused("cannot start `./no-such-program`");
    run("perft samegame --against true --position 00").assert_refused("give a DEPTH");
    run("perft samegame").assert_refused("DEPTH");
}
