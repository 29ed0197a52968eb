//! `replay`.

use proptest::prelude::any;
use proptest::sample::{Index, select};
use proptest::{prop_assert, proptest};
use serde_json::{Value, json};
use tilewright_tests::seeded;

use crate::{SHORTEST_GAME, run, run_with};

const REPLAY: &str = "replay tetress - --json";

const LISTED: &str = r#"{"moves":[[[6,0],[6,1],[6,2],[6,3]],[[6,4],[6,5],[6,6],[6,7]],[[5,10],[6,8],[6,9],[6,10]]],"result":"red"}"#;

const FORFEIT_LOG: &str = "T0000.001\treferee\tgame_begin\n\
                           T0001.000\tRED\tturn_end\t1\tPLACE(6-3, 7-2, 7-3, 7-4)\n\
                           T0001.001\treferee\tboard_update\n\
                           T0190.000\treferee\tplayer_error\tERROR: out of time\n\
                           T0190.001\treferee\tgame_end\twinner:RED\n";

fn match_record() -> Value {
    let effort = json!({"moves": 1, "micros": 1, "depth": 1, "nodes": 1});
    json!({
        "format": "tilewright-match", "version": 1, "game": "tetress", "number": 0,
        "players": ["a", "b"], "entrants": [0, 1], "opening_plies": 0,
        "moves": SHORTEST_GAME.split(' ').collect::<Vec<_>>(),
        "result": "red", "scores": [1.0, 0.0], "ending": "blocked",
        "effort": [effort, effort], "arena_micros": 1,
    })
}

#[test]
fn every_form_gives_the_same_game() {
    let expected = run_with(REPLAY, SHORTEST_GAME).json();
    assert_eq!(expected["moves"], json!(SHORTEST_GAME.split(' ').collect::<Vec<_>>()));
    assert_eq!((&expected["result"], &expected["ending"]), (&json!("red"), &json!("blocked")));
    assert_eq!(expected["scores"], json!({"red": 1, "blue": 0}));

    for form in [
        "My game\r\n1. 6-0, 6-1, 6-2, 6-3\r\n2. 6-4,6-5,6-6,6-7 # oops\r\n\r\n3. 5-10,6-8,6-9,6-10".to_owned(),
        "PLACE(6-0, 6-1, 6-2, 6-3), PLACE(6-4, 6-5, 6-6, 6-7); PLACE[(5, 10), (6, 8), (6, 9), (6, 10)]".to_owned(),
        SHORTEST_GAME.replace(' ', ", "),
        LISTED.to_owned(),
        format!("[{LISTED}]"),
        format!("{LISTED}\n{}", &LISTED[..30]),
        format!("{expected:#}"),
        match_record().to_string(),
    ] {
        assert_eq!(run_with(REPLAY, &form).json(), expected, "{form}");
    }
}

#[test]
fn it_shows_each_game_with_its_result() {
    let shown = run_with("replay tetress -", format!("{LISTED}\n{LISTED}\n"));
    assert!(shown.text().contains("Game 2 of 2\n  1. red   6-0,6-1,6-2,6-3\n"), "{shown:?}");
    assert!(shown.text().ends_with("Result: red wins (blocked) after 3 moves; red 1, blue 0\n"));
    let boards = run_with("replay tetress - --boards", LISTED);
    assert_eq!(boards.text().matches("8  9 10\n").count(), 3);
}

#[test]
fn a_forfeit_is_a_result_and_a_cut_log_has_none() {
    let forfeit = run_with(REPLAY, FORFEIT_LOG).json();
    assert_eq!(
        [&forfeit["result"], &forfeit["ending"], &forfeit["reason"]],
        ["red", "forfeit", "ERROR: out of time"]
    );
    let cut = run_with(REPLAY, &FORFEIT_LOG[..90]).json();
    assert_eq!((&cut["result"], &cut["moves"]), (&Value::Null, &json!(["6-3,7-2,7-3,7-4"])));

    let mut record = match_record();
    record["moves"] = json!([]);
    record["result"] = json!("blue");
    record["forfeit"] = json!({"seat": 0, "offence": "crash", "detail": "it exited"});
    let crash = run_with(REPLAY, record.to_string()).json();
    assert_eq!([&crash["result"], &crash["reason"]], ["blue", "crash: it exited"]);
}

#[test]
fn a_forfeit_among_four_is_no_draw() {
    let record = json!({
        "format": "tilewright-match", "version": 1, "game": "blokus", "number": 0,
        "players": ["a", "b", "c", "d"], "entrants": [0, 1, 2, 3], "opening_plies": 0, "moves": [],
        "result": "draw", "scores": [0.0, 1.0, 1.0, 1.0], "ending": "crash",
        "forfeit": {"seat": 0, "offence": "crash", "detail": "it exited"},
        "effort": vec![json!({"moves": 0, "micros": 0, "depth": 0, "nodes": 0}); 4],
        "arena_micros": 0,
    });
    let replay = |options| run_with(&format!("replay blokus - {options}"), record.to_string());
    assert_eq!(replay("--json").json()["result"], "forfeit");
    let shown = replay("");
    assert!(shown.text().contains("Result: forfeited by blue after 0 moves"), "{shown:?}");
}

#[test]
fn a_bad_record_is_refused_with_its_place() {
    let ours = match_record().to_string();
    for (text, cause) in [
        ("Dear diary".to_owned(), "standard input: found no game"),
        (format!("{SHORTEST_GAME}\n0-0,0-1,0-2,0-3"), "line 2: move 4: 0-0,0-1,0-2,0-3 is illegal"),
        (format!("6-0,6-1,6-2\n{SHORTEST_GAME}"), "line 1: move 1: \"6-0,6-1,6-2\" is not a move"),
        (
            format!("{LISTED}\n{}", LISTED.replace("red", "blue")),
            "line 2: the record's result is \"blue\"",
        ),
        (format!("{}\n{LISTED}", &LISTED[..30]), "line 1, column 30: bad JSON"),
        (LISTED.replace("\"result", "\"legal_counts\":[5],\"result"), "counts 5 legal moves"),
        (LISTED.replace("result", "final_board"), "final_board"),
        (FORFEIT_LOG.replace("player_error", "chatter"), "line 5: the log states a win for red"),
        (ours.replace("\"version\":1", "\"version\":99"), "version 99"),
        (ours.replace("tetress", "blokus"), "line 1: the game is \"blokus\""),
    ] {
        run_with(REPLAY, text).assert_refused(cause);
    }
}

#[test]
fn it_reads_the_folders_that_match_and_selfplay_write() {
    for command in ["match tetress random greedy", "selfplay tetress --player greedy"] {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("out").display().to_string();
        run(&format!("{command} --games 2 --depth 1 --out '{folder}'")).text();
        let replayed = run(&format!("replay tetress '{folder}'"));
        assert_eq!(replayed.text().matches("Result: ").count(), 2, "{replayed:?}");
        assert!(!replayed.text().contains("unfinished"), "{replayed:?}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_record_is_read_or_refused(
        sample in select(vec![SHORTEST_GAME, LISTED, FORFEIT_LOG]),
        place in any::<Index>(),
        slip in select(vec!["", "\n", "é", "(", "]", "{", "\"", ", ", "\0", "99999999999999999999"]),
    ) {
        let at = place.index(sample.len());
        let run = run_with(REPLAY, [&sample[..at], slip, &sample[at + 1..]].concat());
        prop_assert!(matches!(run.status, Some(0 | 2)), "{run:?}");
    }
}
