//! `analyse`.

use serde_json::{Value, json};

use crate::{MIDDLE_GAME, OPENING, SHORTEST_GAME, WIN_IN_ONE, run};

#[test]
fn it_shows_the_board_and_the_move_that_the_json_gives() {
    let arguments =
        format!("analyse tetress --position '{MIDDLE_GAME}' --depth 2 --threads 1 --hash 1");
    let json = run(&format!("{arguments} --json")).json();
    let best = json["best_move"].as_str().unwrap();
    assert_eq!((&json["depth"], &json["position"]), (&json!(2), &json!(MIDDLE_GAME)));

    let shown = run(&arguments);
    assert!(shown.text().contains("10  b  .  .  .  .  r  r  b  .  .  ."), "{shown:?}");
    assert!(
        shown.text().lines().last().unwrap().starts_with(&format!("Best move: {best} ")),
        "{shown:?}"
    );
    assert_eq!(
        run(&format!("perft tetress 0 --position '{MIDDLE_GAME}' --moves {best}")).text(),
        "1\n"
    );
}

#[test]
fn it_proves_a_win_without_being_given_a_limit() {
    let json = run(&format!("analyse tetress --moves '{WIN_IN_ONE}' --json")).json();
    assert_eq!((&json["plies_to_end"], &json["proven"]), (&json!(1), &json!(true)));
}

#[test]
fn several_lines_come_best_first_and_terms_by_name() {
    let json = run(&format!(
        "analyse tetress --moves '{OPENING}' --player plain:depth=2 --lines 3 --terms --json"
    ))
    .json();
    let scores: Vec<_> = json["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|line| line["score"].as_i64().unwrap())
        .collect();
    assert!(scores.len() == 3 && scores.iter().rev().is_sorted(), "{scores:?}");
    assert_eq!(json["lines"][0]["moves"][0], json["best_move"]);
    assert!(json["terms"].as_object().unwrap().keys().any(|name| name.contains("mobility")));
}

#[test]
fn a_finished_position_is_reported_as_such() {
    let arguments = format!("analyse tetress --moves '{SHORTEST_GAME}'");
    assert!(run(&arguments).text().contains("The game is over: red wins (blocked)"));
    let json = run(&format!("{arguments} --json")).json();
    assert_eq!((&json["result"], &json["best_move"]), (&json!("red"), &Value::Null));
}

#[cfg(unix)]
#[test]
fn an_interrupt_prints_the_best_move_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Command;

    let mut child =
        crate::tool(&format!("analyse tetress --moves '{OPENING}' --time 1m --threads 1"))
            .spawn()
            .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("depth")));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert!(lines.last().unwrap().starts_with("Best move: "));
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_programs_mate_is_as_long_as_its_whole_line() {
    let folder = tempfile::tempdir().unwrap();
    let last = SHORTEST_GAME.rsplit(' ').next().unwrap();
    let script = format!(
        "while read -r command rest; do case $command in ugi) echo ugiok;; isready) echo readyok;; \
         go) echo info score mate 2 pv {last}; echo bestmove {last};; quit) exit;; esac; done"
    );
    let path = folder.path().join("engine.sh");
    std::fs::write(&path, script).unwrap();
    let player = format!("--player 'cmd:sh {}'", path.display());
    let json = run(&format!("analyse tetress --moves '{WIN_IN_ONE}' {player} --json")).json();
    assert_eq!(json["plies_to_end"], 1);
}
