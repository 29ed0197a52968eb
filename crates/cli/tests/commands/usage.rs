//! What all commands have in common.

use tilewright::VectorPath;

use crate::{Run, run, tool};

#[test]
fn each_help_has_an_example() {
    for verb in ["analyse", "perft", "bench", "replay", "engine", "match", "selfplay", "tune"] {
        let help = run(&format!("{verb} --help"));
        assert!(help.text().contains(&format!("tilewright {verb} tetress")), "{help:?}");
    }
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
        ("engine tetress --protocol gtp", "tetress is played over ugi, not gtp"),
        ("engine blokus --protocol blokus-hacker", "blokus is played over gtp, not"),
        ("engine blokus-duo --keep-running", "--keep-running is for --protocol botzone"),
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
fn an_unknown_vector_path_is_refused() {
    let child = tool("perft tetress 1").env("TILEWRIGHT_SIMD", "abacus").spawn().unwrap();
    Run::of(child).assert_refused("abacus");
}

#[test]
fn a_closed_pipe_ends_the_tool_quietly() {
    for arguments in ["analyse tetress --depth 1", "perft tetress 1 --divide --json"] {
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
