//! The UGI server, driven by scripts.

use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use proptest::sample::select;
use proptest::{collection, prop_assert_eq, proptest};
use tilewright::search::SearcherBuilder;
use tilewright::tetress::Position;
use tilewright::{Game, PlayerSpec, Players};
use tilewright_protocols::UgiServer;
use tilewright_tests::players::FirstMove;
use tilewright_tests::seeded;

const OPENING: &str = "position startpos moves 6-3,7-2,7-3,7-4 2-7,2-8,3-7,3-8";
/// Red has filled row 6, and so taken all of Blue's tokens.
const FINISHED: &str = "position startpos moves 6-0,6-1,6-2,6-3 6-4,6-5,6-6,6-7 5-10,6-8,6-9,6-10";
/// Red's lead is too large for Blue to make up.
const LOPSIDED: &str = "rrrrrrrr.../rrrrrrrr.../rrrrrrrr.../.........../.........../.........../\
                        ....bbbb.../.........../.........../.........../...........";

fn server() -> UgiServer<Position> {
    let spec: PlayerSpec = "plain:hash=1".parse().unwrap();
    UgiServer::with_players(Players::built_in(), spec, &mut |warning| panic!("{warning}")).unwrap()
}

fn replies(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut output = Vec::new();
    server().serve(script.as_ref(), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().map(str::to_owned).collect()
}

/// The replies but for a search's progress, with each `bestmove` cut to that word.
fn outline(script: &str) -> Vec<String> {
    let kept = replies(script).into_iter().filter(|line| !line.starts_with("info depth"));
    kept.map(|line| if line.starts_with("bestmove") { "bestmove".to_owned() } else { line })
        .collect()
}

fn last_info(script: &str) -> String {
    replies(script).into_iter().rfind(|line| line.starts_with("info depth")).unwrap()
}

#[test]
fn the_handshake_lists_the_options() {
    let lines = replies("\u{FEFF}ugi\r\n\r\n  IsReady");
    assert!(lines[0].starts_with("id name Tilewright"));
    let options: Vec<_> = lines
        .iter()
        .filter_map(|line| line.strip_prefix("option name ")?.split(' ').next())
        .collect();
    assert_eq!(options[..7], ["hash", "threads", "multipv", "player", "weights", "level", "seed"]);
    let selective = replies("setoption name player value mobility\nugi");
    assert!(
        selective.iter().any(|line| line.starts_with("option name overdraft")),
        "{selective:?}"
    );
    assert_eq!(lines[lines.len() - 2..], ["ugiok", "readyok"]);
}

#[test]
fn queries_follow_the_position() {
    for (setup, answers) in [
        ("position startpos moves".to_owned(), ["true", "false", "none"]),
        (FINISHED.to_owned(), ["false", "true", "p1win"]),
        (format!("{FINISHED}\nuginewgame"), ["true", "false", "none"]),
        (format!("position fen {LOPSIDED} b 149 moves 7-4,7-5,7-6,7-7"), ["true", "true", "p1win"]),
        (format!("position fen {} r 150", LOPSIDED.replace('r', "b")), ["true", "true", "p2win"]),
        (
            format!("position fen {} r 150", LOPSIDED.replace(['r', 'b'], ".")),
            ["true", "true", "draw"],
        ),
    ] {
        let lines = replies(format!("{setup}\nquery p1turn\nquery gameover\nquery result\n"));
        assert_eq!(lines, answers.map(|answer| format!("response {answer}")), "{setup}");
    }
}

#[test]
fn every_limit_gives_a_legal_move() {
    for limit in [
        "depth 0",
        "depth 1",
        "nodes 0",
        "nodes 500",
        "movetime 0",
        "movetime 5",
        "p1time 50 p2time 50 p1inc 1 p2inc 1",
        "p1time 0 p2time 0",
        "p1time -20 p2time 600000",
        "infinite",
    ] {
        let lines = replies(format!("go {limit}"));
        let best = lines.last().unwrap().strip_prefix("bestmove ").expect(limit);
        assert!(Position::default().is_legal(best.parse().unwrap()), "{limit}");
    }
}

#[test]
fn commands_behind_a_search_wait_for_it() {
    let script =
        format!("{OPENING}\ngo depth 2\nquery gameover\ngo depth 1\n{FINISHED}\nquery gameover\n");
    assert_eq!(outline(&script), ["bestmove", "response false", "bestmove", "response true"]);
    assert!(last_info(&format!("{OPENING}\ngo depth 3")).starts_with("info depth 3 score cp "));
}

#[test]
fn stop_and_quit_end_the_searches_before_them_and_no_others() {
    assert_eq!(outline("go depth 99\ngo infinite\nquit\nisready"), ["bestmove", "bestmove"]);
    let script = format!("stop\n{OPENING}\ngo depth 99\nstop\nuginewgame\n{OPENING}\ngo depth 2");
    assert_eq!(outline(&script), ["bestmove", "bestmove"]);
    assert!(last_info(&script).starts_with("info depth 2 "));
}

#[test]
fn mate_is_counted_in_moves() {
    for (turn, mate) in [("b 149", "mate -1 "), ("r 148", "mate 1 "), ("b 147", "mate -2 ")] {
        let info = last_info(&format!("position fen {LOPSIDED} {turn}\ngo depth 3"));
        assert!(info.contains(mate), "{turn}: {info}");
    }
}

#[test]
fn a_finished_game_has_no_best_move() {
    for go in ["go depth 1", "go infinite"] {
        assert_eq!(
            replies(format!("{FINISHED}\n{go}")),
            ["info string the game is over", "bestmove none"]
        );
    }
}

#[test]
fn options_change_the_search() {
    let two_lines = format!(
        "setoption name MultiPV value 2\nsetoption name threads value 2\n{OPENING}\ngo depth 2"
    );
    assert!(last_info(&two_lines).starts_with("info depth 2 multipv 2 "));

    let random = |seed| {
        replies(format!(
            "setoption name player value random\nsetoption name seed value {seed}\nuginewgame\ngo"
        ))
        .pop()
    };
    assert_eq!(random(1), random(1));
    assert_ne!(random(1), random(2));
}

#[test]
fn a_bad_line_gets_one_remark_and_changes_nothing() {
    let state = "\nquery result\nugi\n";
    let untouched = replies(format!("{FINISHED}{state}"));
    for (line, cause) in [
        (&b"dance"[..], "unknown command \"dance\""),
        (b"\xC3\x80\x81go", "unknown command"),
        (&vec![b'x'; 3 << 20], "longer than"),
        (b"position", "expected position"),
        (b"position startpos 0-0,0-1,0-2,0-3", "expected position"),
        (b"position fen rb r 2", "rows"),
        (
            b"position startpos moves 0-0,0-1,0-2,0-3 0-0,0-1,0-2,0-3",
            "move 2: 0-0,0-1,0-2,0-3 is illegal",
        ),
        (b"go depth", "whole number"),
        (b"go movetime NaN", "milliseconds"),
        (b"go faster", "\"faster\""),
        (b"query weather", "\"weather\""),
        (b"setoption hash 4", "expected setoption"),
        (b"setoption name colour value red", "unknown option"),
        (b"setoption name threads value 0", "from 1 to"),
        (b"setoption name player value nobody", "nobody"),
        (b"setoption name weights value no such file", "weights"),
    ] {
        let lines = replies([FINISHED.as_bytes(), b"\n", line, state.as_bytes()].concat());
        assert!(
            lines[0].starts_with("info string error: ") && lines[0].contains(cause),
            "{}",
            lines[0]
        );
        assert_eq!(lines[1..], untouched, "{cause}");
    }
}

#[test]
fn a_closed_output_ends_even_a_long_search() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let error = server().serve(&b"go depth 99\n"[..], writer).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenPipe);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_jumble_of_words_leaves_the_server_answering(
        words in collection::vec(select(vec![
            "\ngo", "\nposition", "\nsetoption name", "\nquery", "\nstop", "\nuginewgame", "startpos", "fen",
            "moves", "value", "depth", "infinite", "p1time", "multipv", "level", "result", "0", "2", "-1",
            "1e99", "é", "0-0,0-1,0-2,0-3", LOPSIDED,
        ]), 0..20),
    ) {
        let lines = replies(format!("{}\nuginewgame\nquery result\nquit", words.join(" ")));
        prop_assert_eq!(lines.last().unwrap(), "response none");
    }
}

#[test]
fn the_table_is_made_once_the_client_has_chosen_a_size() {
    let settings = |megabytes| format!("{:?}", SearcherBuilder::new().table_megabytes(megabytes));
    let tables = |script: &str| {
        let built = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&built);
        let players = Players::<Position>::new().with("First", move |search| {
            log.lock().unwrap().push(format!("{search:?}"));
            Ok(Box::new(FirstMove))
        });
        let server = UgiServer::with_players(players, PlayerSpec::named("first"), &mut drop);
        server.unwrap().serve(script.as_bytes(), Vec::new()).unwrap();
        let mut built = built.lock().unwrap().clone();
        built.retain(|search| *search != settings(0));
        built
    };
    let setup = "ugi\nsetoption name hash value 900\nsetoption name hash value 3\nuginewgame\n";
    assert_eq!(tables(setup), [""; 0]);
    assert_eq!(tables(&format!("{setup}isready\nisready\ngo depth 1")), [settings(3)]);
    assert_eq!(tables("go depth 1"), [settings(16)]);
}
