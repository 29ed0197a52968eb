//! A user's own bot, game and move generator, through the examples of the tool's library.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tilewright_catalogue::any::TuneOptions;

use crate::{MIDDLE_GAME, OPENING, Run, engine, quoted, run, words};

/// The example's path, as one word. Cargo builds examples beside the tool.
fn example_path(name: &str) -> String {
    quoted(&Path::new(env!("CARGO_BIN_EXE_tilewright")).with_file_name("examples").join(name))
}

fn example_with(name: &str, arguments: &str, input: &str) -> Run {
    let mut command = Command::new(&words(&example_path(name))[0]);
    command
        .args(words(arguments))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().expect("`cargo test` builds the examples");
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    Run::of(child)
}

fn connect4(arguments: &str) -> Run {
    example_with("connect4", arguments, "")
}

#[test]
fn a_bot_is_tuned_and_then_served_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let (out, file) = (quoted(folder.path()), folder.path().join("weights.toml"));
    let options = "--generations 1 --games 100 --epochs 1 --nodes 100 --test-games 0";
    example_with("own_bot", &format!("tune tetress {options} --out {out}"), "").text();
    let weights = fs::read_to_string(&file).unwrap();
    assert!(
        weights.contains("\nour_room = ") && !weights.contains("our_elbows = 0.0\n"),
        "{weights}"
    );

    let arguments = format!("engine tetress --player 'elbows:weights={}'", file.display());
    let served = example_with("own_bot", &arguments, "ugi\ngo nodes 100\n");
    assert!(served.text().starts_with("id name Elbows\noption"), "{served:?}");
    assert!(served.text().contains("\nbestmove "));
    assert!(
        example_with("own_bot", "engine tetress", "ugi\n").text().starts_with("id name Tilewright")
    );

    let arguments =
        format!("analyse tetress --player elbows --nodes 9 --terms --json --moves '{OPENING}'");
    assert_eq!(example_with("own_bot", &arguments, "").json()["terms"]["our_elbows"], 8.0);
    example_with("own_bot", "bench blokus", "").assert_refused("[possible values: tetress]");
}

#[test]
fn a_game_has_the_verbs_that_read_and_search() {
    assert_eq!(connect4("perft connect4 7").text(), "823536\n");
    for player in ["default", "playout"] {
        let found = connect4(&format!(
            "analyse connect4 --position 445566 --player {player} --nodes 300 --json"
        ));
        assert!(["3", "7"].contains(&found.json()["best_move"].as_str().unwrap()), "{found:?}");
    }
    let record = example_with("connect4", "replay connect4 - --json", "4 4 5 5 6 6 7");
    assert_eq!(record.json()["result"], "red");
    let page = example_with("connect4", "replay connect4 - --html -", "4 4 5");
    assert_eq!(page.text().matches(r#"class=\"placed\""#).count(), 3);
    assert!(
        connect4("bench --json connect4 --player playout:level=4").json()["nodes"].as_u64()
            > Some(500)
    );
    assert!(
        example_with("connect4", "engine connect4", "ugi\n")
            .text()
            .starts_with("id name connect4\n")
    );
    for verb in ["match", "perft", "engine"] {
        let help = connect4(&format!("{verb} --help"));
        for foreign in ["tilewright", "--first-piece", "--to-move", "--seat", "--rules", "gtp"] {
            assert!(!help.text().contains(foreign), "{help:?}");
        }
    }
}

#[test]
fn a_game_is_solved_line_by_line() {
    let solve = |options: &str, lines: &str| {
        example_with("connect4", &format!("solve connect4 - {options}"), lines)
    };
    let lines =
        "# a loss, a win and a finished game\n2233572322143744675323611166 -4\r\n\n4455\n1212121\n";
    // Enough positions give each thread its own.
    for (options, repeats) in [("--threads 2 --json", 1), ("--threads 2 --warm --json", 6)] {
        let answers = solve(options, &lines.repeat(repeats)).json_lines();
        let plies: Vec<_> = answers.iter().map(|answer| answer["plies_to_end"].as_i64()).collect();
        assert_eq!(plies, [Some(-8), Some(3), None].repeat(repeats));
        assert!(
            answers.iter().all(|answer| answer["proven"] == true && answer["winner_only"] == false)
        );
        assert_eq!((&answers[1]["score"], &answers[2]["result"]), (&31_997.into(), &"red".into()));
    }
    assert!(solve("", lines).text().contains("4455: win in 3, by "));

    let stopped = solve("--nodes 500 --json", "empty").json();
    assert!(stopped["proven"] == false && stopped["lower"].as_i64() < stopped["upper"].as_i64());
    solve("", "44\n448 3\n").assert_refused("line 2: move 3: \"8\" is not a column");
    solve("", "\n").assert_refused("no position");
    solve("--moves 4", "4\n5\n").assert_refused("2 positions");
}

#[test]
fn playouts_beat_random_moves_in_a_program_of_their_own() {
    let program = format!("\"cmd:{} engine connect4 --player playout\"", example_path("connect4"));
    let report =
        connect4(&format!("match connect4 {program} random --games 10 --nodes 300 --json"));
    assert!(report.clean_match()["wins"].as_u64() >= Some(9), "{report:?}");
}

#[test]
fn a_game_learns_from_more_games_than_it_has_short_openings() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        "--generations 1 --games 300 --opening-plies 1 --epochs 2 --nodes 30 --test-games 2";
    let report =
        connect4(&format!("tune connect4 {options} --out {} --json", quoted(folder.path())));
    assert_eq!(report.json()["match"]["games"], 2);

    // The table is played: it is not the built-in one, and it is no playout.
    let own = format!("'default:weights={}'", folder.path().join("weights.toml").display());
    let scores = [&own[..], "default", "playout"].map(|player| {
        connect4(&format!(
            "analyse connect4 --position 4453 --depth 2 --threads 1 --json --player {player}"
        ))
        .json()["score"]
            .clone()
    });
    assert!(scores[0] != scores[1] && scores[0] != scores[2], "{scores:?}");
    connect4(&format!("analyse connect4 --player {}", own.replace("default:", "playout:")))
        .assert_refused("takes no option weights");
}

#[test]
fn analyse_asks_an_outside_program() {
    let start = format!("analyse tetress --position '{MIDDLE_GAME}' --depth 2 --json --player");
    let (inside, outside) = (
        run(&format!("{start} default:threads=1")),
        run(&format!("{start} {}", engine("", "tetress"))),
    );
    for field in ["best_move", "score", "nodes", "lines"] {
        assert_eq!(outside.json()[field], inside.json()[field], "{field}");
    }
    let duo = run(&format!(
        "analyse blokus-duo --moves e10 --nodes 9 --json --player {}",
        engine("", "blokus-duo")
    ));
    assert!(duo.json()["best_move"].as_str().unwrap().contains("j5"));
    run(&format!("{start} cmd:no-such-program")).assert_refused("cannot start `no-such-program`");
}

#[cfg(unix)]
mod against {
    use super::*;

    /// Compares with a generator that is ours, with its input or its output damaged by `sed`.
    fn compared(depth: u32, position_edit: &str, output_edit: &str) -> Run {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            "{} perft connect4 \"$1\" --divide --position \"$(echo \"$2\" | sed '{position_edit}')\" 2>/dev/null \
             | sed '$d' | sed \"{output_edit}\"",
            example_path("connect4"),
        );
        fs::write(folder.path().join("perft.sh"), script).unwrap();
        let command = format!("\"sh {}\"", quoted(&folder.path().join("perft.sh")));
        connect4(&format!("perft connect4 {depth} --position 44444 --against {command}"))
    }

    #[test]
    fn a_right_generator_agrees_and_is_timed() {
        let run = compared(3, "", "s/ /: /");
        assert!(
            run.text().contains("every move listed, 1 thread")
                && run.text().contains("The counts agree")
        );
    }

    #[test]
    fn the_first_wrong_move_is_named_with_its_board() {
        for (position_edit, output_edit, expected) in [
            ("", "/^6/d", "at the start:\n\n. . . . . . .\n. . . R . . ."),
            ("", "/^6/d", "leaves out the legal move 6"),
            ("", "/^2/p", "lists the move 2 more than once"),
            // It loses a stone, and so takes the full column for open one move later.
            ("s/^44444/4444/", "", "after 1 4:"),
            ("s/^44444/4444/", "", "lists the illegal move 4"),
        ] {
            let run = compared(3, position_edit, output_edit);
            assert!(run.status == Some(1) && run.stdout.contains(expected), "{expected}: {run:?}");
        }
    }

    #[test]
    fn output_of_another_form_is_refused() {
        compared(1, "", "s/^3 1/3 one/")
            .assert_refused("line 3: \"3 one\" is not a move and its count");
        compared(1, "", "s/^7 1/99/").assert_refused("its total is 99");
    }
}

#[test]
fn every_way_of_counting_gives_the_same_count() {
    for start in [&format!("tetress 2 --position '{MIDDLE_GAME}'"), "tetris2 3 --pieces TSI"] {
        let counts = ["list", "one-ply", "two-ply"].map(|how| {
            let counted = run(&format!("perft {start} --counting {how} --json")).json();
            assert_eq!(counted["counting"], how);
            counted["count"].as_u64().unwrap()
        });
        assert_eq!(counts, [counts[2]; 3]);
    }
}

#[test]
fn a_change_to_a_games_tuning_keeps_its_other_defaults() {
    let game = tilewright_tool::games::tetris2().tuning(|tuning| tuning.random_moves(0.5)).erase();
    let folder = tempfile::tempdir().unwrap();
    let options = tilewright_tool::tune::Options::default();
    options.stop.stop();
    let tuning = TuneOptions { out: folder.path().to_owned(), player: None, start: None, options };
    drop(game.tune(&tuning, &mut |_| {}, &mut drop));
    let settings = fs::read_to_string(folder.path().join("tuning.json")).unwrap();
    let settings: serde_json::Value = settings.parse().unwrap();
    assert_eq!([&settings["chance of a random move"], &settings["limit"]], ["0.5", "nodes=10000"]);
}
