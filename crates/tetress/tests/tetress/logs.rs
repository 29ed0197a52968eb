//! Reading the referee's logs.

use std::fmt::Write;

use serde_json::Value;
use tilewright_tests::assert_says;
use tilewright_tetress::{Colour, LogEnd, RefereeLog};

use crate::{SHORTEST_GAME, after};

/// A log of these moves up to the last `turn_end`, and then these lines from the referee.
pub fn log(moves: &[&str], closing: &[&str]) -> String {
    let mut log = String::from("T0000.001\treferee\tgame_begin\nT0000.002\tRED\tinitialising\n");
    for ((turn, word), actor) in (1..).zip(moves).zip(["RED", "BLUE"].iter().cycle()) {
        if turn > 1 {
            log.push_str("T0001.000\treferee\tboard_update\n");
        }
        let cells = word.replace(',', ", ");
        writeln!(log, "T0001.000\t{actor}\tturn_begin\t{turn}").unwrap();
        writeln!(log, "T0001.000\t{actor}\tturn_end\t{turn}\tPLACE({cells})").unwrap();
    }
    for line in closing {
        writeln!(log, "T0002.000\treferee\t{line}").unwrap();
    }
    log
}

pub fn finished_log() -> String {
    log(&SHORTEST_GAME, &["board_update", "game_end\twinner:RED"])
}

fn read(text: &str) -> (usize, LogEnd) {
    let [game] = &RefereeLog::read_all(text).unwrap()[..] else { panic!("not one game: {text}") };
    (game.moves.len(), game.end.clone())
}

fn forfeit(loser: Colour, reason: &str) -> LogEnd {
    LogEnd::Forfeit { loser, reason: reason.to_owned() }
}

#[test]
fn a_finished_game_reads_however_it_was_saved() {
    let clean = finished_log();
    for text in [
        clean.clone(),
        clean.replace('\t', "    ").replace('\n', " \r\n\r\n"),
        format!("My game\n{}", clean.to_lowercase()),
        clean.replace("T000", "\u{1B}[33m* game    : \u{1B}[0mT000"),
    ] {
        assert_eq!(read(&text), (3, LogEnd::Finished), "{text}");
        assert_eq!(RefereeLog::read_all(&text).unwrap()[0].position, after(&SHORTEST_GAME));
    }
    assert_eq!(RefereeLog::read_all(&clean.repeat(3)).unwrap().len(), 3);
    assert_eq!(RefereeLog::read_all("no log at all").unwrap(), []);
}

#[test]
fn the_console_commentary_is_a_log_too() {
    let console = "* referee : let the game begin!\n\
                   * referee : RED to play (turn 1) ...\n\
                   an agent's own chatter\n\
                   * referee : RED plays action PLACE(6-0, 6-1, 6-2, 6-3)\n\
                   * referee ! player error: ERROR: out of time\n\
                   * referee : game over, winner is RED\n";
    assert_eq!(read(console), (1, forfeit(Colour::Blue, "ERROR: out of time")));
}

#[test]
fn a_draw_has_no_winner() {
    let games = include_str!("../data/games.jsonl");
    let draw: Value =
        serde_json::from_str(games.lines().find(|line| line.contains("draw")).unwrap()).unwrap();
    let word =
        |cells: &Value| cells.to_string().parse::<tilewright_tetress::Move>().unwrap().to_string();
    let words: Vec<String> = draw["moves"].as_array().unwrap().iter().map(word).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    assert_eq!(
        read(&log(&words, &["board_update", "game_end\twinner:None"])),
        (150, LogEnd::Finished)
    );
}

#[test]
fn an_illegal_last_move_forfeits_and_is_not_played() {
    let closing = ["player_error\tILLEGAL ACTION: no", "game_end\twinner:RED"];
    for bad in [SHORTEST_GAME[0], "0-0,2-2,4-4,6-6", "<invalid coords>"] {
        let moves = [SHORTEST_GAME[0], bad];
        assert_eq!(read(&log(&moves, &closing)), (1, forfeit(Colour::Blue, "ILLEGAL ACTION: no")));
        assert!(matches!(
            read(&log(&moves, &[])),
            (1, LogEnd::Forfeit { loser: Colour::Blue, .. })
        ));
    }
}

#[test]
fn an_error_may_span_lines_and_come_on_the_other_turn() {
    let message =
        "ERROR: exception caught in player 1 [a:Agent] agent\n  File \"a.py\"\nKeyError: 3";
    let closing = ["board_update", &format!("player_error\t{message}"), "game_end\twinner:BLUE"];
    for lines in [&closing[..], &closing[..2]] {
        assert_eq!(read(&log(&SHORTEST_GAME[..1], lines)), (1, forfeit(Colour::Red, message)));
    }
}

#[test]
fn a_fault_in_the_referee_leaves_no_result() {
    let text = log(&SHORTEST_GAME[..1], &["board_update", "unhandled_error\tbroken"]);
    assert_eq!(read(&text), (1, LogEnd::Unfinished { error: Some("broken".to_owned()) }));
}

#[test]
fn a_log_cut_anywhere_keeps_its_whole_moves() {
    let text = finished_log();
    for cut in text.find('\n').unwrap()..text.len() {
        let moves = text[..cut].matches(')').count();
        let end = if moves == 3 { LogEnd::Finished } else { LogEnd::Unfinished { error: None } };
        assert_eq!(read(&text[..cut]), (moves, end), "{}", &text[..cut]);
    }
}

#[test]
fn a_log_that_cannot_be_true_names_the_line() {
    let clean = finished_log();
    let [first, second, third] = SHORTEST_GAME;
    for (text, fault) in [
        (
            clean.replace("winner:RED", "winner:BLUE"),
            "line 12: the log states a win for blue, but the game gives a win for red",
        ),
        (clean.replace("winner:RED", "winner:None"), "line 12: the log states a draw"),
        (clean.replace("winner:RED", "winner:GREEN"), "line 12: the winner is \"GREEN\""),
        (log(&[first], &["game_end\twinner:RED"]), "gives no result yet"),
        (log(&[first, first], &["game_end\twinner:BLUE"]), "gives a win for red"),
        (
            clean.replace("BLUE\tturn_end", "lost"),
            "line 10: expected turn 2, by blue, but found turn 3 by red",
        ),
        (log(&[first, first, third], &[]), "line 7: the game goes on after this move, but"),
        (log(&[first, second, third, first], &[]), "line 13: a move follows the end"),
    ] {
        assert_says(&RefereeLog::read_all(&text).unwrap_err(), fault);
    }
}
