//! What all commands have in common.

use tilewright::VectorPath;

use crate::{Run, run, run_with, tool};

#[test]
fn each_help_has_an_example() {
    let overview = run("--help");
    let commands =
        overview.text().split("\n\n").find(|part| part.starts_with("Commands:")).unwrap();
    let verbs = commands.lines().skip(1).filter_map(|line| line.split_whitespace().next());
    for verb in verbs.filter(|&verb| verb != "help") {
        let help = run(&format!("{verb} --help"));
        let (_, examples) = help.text().split_once("\nExample").unwrap();
        assert!(examples.contains(&format!("tilewright {verb} ")), "{help:?}");
    }
}

#[test]
fn the_help_lists_what_each_game_adds() {
    let help = run("engine --help");
    for part in [
        "any-corner for blokus-duo, blokus, blokus-two; no-combo for tetris2",
        "gtp or blokus-hacker for blokus-duo",
        "For botzone: ask not to be restarted",
        r"printf '1\n4 0\n' | tilewright engine tetris2",
    ] {
        assert!(help.text().contains(part), "{help:?}");
    }
}

#[test]
fn completions_know_the_options() {
    assert!(run("completions bash").text().contains("--first-piece"));
}

#[test]
fn bad_arguments_are_refused_with_their_place_and_cause() {
    for (arguments, cause) in [
        ("perft chess 1", "tetress"),
        ("perft tetress 1 --threads 0", "--threads"),
        ("perft tetress 1 no-such-file", "cannot read no-such-file"),
        ("perft tetress 1 -", "standard input is empty"),
        ("perft tetress 1 --position 'rb/rb r 2'", "--position: a board has 11 rows"),
        ("perft tetress 1 --actions 3", "bare board"),
        (
            "perft tetress 1 --moves '0-0,0-1,0-2,0-3 0-3,0-4,0-5,0-6'",
            "--moves: move 2: 0-3,0-4,0-5,0-6 is illegal",
        ),
        ("analyse tetress --time soon", "--time"),
        ("analyse tetress --player nobody", "nobody"),
        ("engine tetress --protocol morse", "ugi"),
        ("engine tetress --protocol gtp", "tetress is played over ugi or uai or uci, not gtp"),
        ("engine blokus --protocol blokus-hacker", "blokus is played over gtp, not"),
        ("engine blokus-duo --keep-running", "--keep-running is for --protocol botzone"),
        ("engine blokus-duo --seat 2", "--seat is for --protocol blokus-hacker"),
        ("engine blokus-duo --protocol blokus-hacker --seat 3", "--seat: expected 1 or 2"),
        ("replay tetris2 - --first-piece J --position x", "cannot be used with"),
        ("perft tetress 1 --rules no-combo", "--rules: tetress has only one"),
        ("perft tetris2 1 --rules any-corner", "--rules: tetris2 has combo and no-combo"),
        ("perft blokus 1 --first-piece 3", "--first-piece: blokus has no first piece"),
        ("perft blokus 1 --pieces 3", "--pieces"),
        ("perft blokus 1 --to-move 2", "bare board"),
        ("analyse blokus-duo --side white", "--side: white is not to move"),
    ] {
        run(arguments).assert_refused(cause);
    }
}

#[test]
fn a_protocol_script_may_be_utf16() {
    let board = "0 0 1 2 3 4 0 1 2 3 4 0 1 -1 -1\r\n".repeat(15);
    for (game, script) in [
        ("tetress", "position startpos moves 6-3,7-2,7-3,7-4\r\nquery p1turn\r\n"),
        ("blokus-duo", "play b e10\r\nfinal_score\r\n"),
        ("tetris2", "1\r\n4 0\r\n"),
        ("samegame", &board),
    ] {
        let command = format!("engine {game} --player random");
        let wide: Vec<_> =
            format!("\u{FEFF}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(run_with(&command, wide).text(), run_with(&command, script).text());
    }
}

#[test]
fn an_unknown_vector_path_is_refused() {
    let child = tool("perft tetress 1").env("TILEWRIGHT_SIMD", "abacus").spawn().unwrap();
    Run::of(child).assert_refused("abacus");
}

#[test]
fn a_closed_pipe_ends_the_tool_quietly() {
    for arguments in [
        "analyse tetress --depth 1",
        "perft tetress 1 --divide --json",
        "completions zsh",
        "play tetress",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(tool(arguments).stdout(writer).spawn().unwrap());
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn bench_prints_its_signature_and_vector_path() {
    let bench = run("bench tetress --json").json();
    assert_eq!(
        [&bench["game"], &bench["vector_path"]],
        ["tetress", &VectorPath::active().to_string()]
    );
    assert!(bench["nodes"].as_u64().unwrap() > 0);
}
