//! `perft`, and through it the ways to give a starting position.

use crate::{MIDDLE_GAME, SHORTEST_GAME, run, run_with};

#[test]
fn the_count_alone_goes_to_standard_output() {
    for (depth, count) in [(0, "1\n"), (1, "2299\n"), (2, "4808298\n")] {
        let run = run(&format!("perft tetress {depth}"));
        assert_eq!(run.text(), count);
        assert!(run.stderr.contains("vector path"), "{run:?}");
    }
}

#[test]
fn divided_counts_add_up_on_any_number_of_threads() {
    let late = "rr.bb.brrrr/rbbbbbb.rrr/rbb...b.rr./r.b...b..rr/r.bbb..r..r/rrrrbb.rrrr/\
                r.rrrbbr.br/rrrrr.b..bb/bbbb.bbbb.b/.r.bbbbb.../rr.bbbbbrrr r 22";
    for threads in [1, 3] {
        let arguments = format!("perft tetress 4 --position '{late}' --divide --threads {threads}");
        let listed = run(&arguments);
        let counts: Vec<u64> = listed
            .text()
            .lines()
            .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert_eq!((counts[..9].iter().sum::<u64>(), &counts[9..]), (1_177_494, &[1_177_494][..]));

        let json = run(&format!("{arguments} --json")).json();
        assert_eq!(json["count"], 1_177_494);
        assert_eq!(json["divide"].as_object().unwrap().len(), 9);
    }
}

#[test]
fn a_bare_board_says_what_was_assumed() {
    let board = MIDDLE_GAME.trim_end_matches(" r 10");
    let csv: String = board
        .split('/')
        .map(|row| row.chars().map(String::from).collect::<Vec<_>>().join(",") + "\r\n")
        .collect();
    let utf16: Vec<u8> = format!("\u{FEFF}{}", csv.replace('.', ""))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    let assumed = run_with("perft tetress 2 -", &utf16);
    assert_eq!(assumed.text(), "98885\n");
    assert!(assumed.stderr.contains("assuming red to move and 10 actions played"), "{assumed:?}");

    let told = run_with("perft tetress 2 - --to-move blue --actions 149", &utf16);
    assert_eq!(told.text(), "0\n");
    assert!(!told.stderr.contains("assuming"), "{told:?}");
}

#[cfg(unix)]
#[test]
fn a_program_that_prints_nothing_never_agrees() {
    run_with("perft tetress 1 - --against true", SHORTEST_GAME)
        .assert_refused("nothing to compare");
    let too_deep = run("perft samegame 5 --position 001/001 --against true");
    assert!(too_deep.status == Some(1) && too_deep.stdout.contains("leaves out"), "{too_deep:?}");
}

#[test]
fn a_record_gives_any_of_its_positions() {
    assert_eq!(run_with("perft tetress 1 -", SHORTEST_GAME).text(), "0\n");
    assert_eq!(run_with("perft tetress 1 - --ply 0", SHORTEST_GAME).text(), "2299\n");
    run_with("perft tetress 1 - --ply 4", SHORTEST_GAME).assert_refused("the game has 3 moves");
    run_with("perft tetress 1 - --record 2", SHORTEST_GAME).assert_refused("holds 1 game");
}
