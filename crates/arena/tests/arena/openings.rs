//! Random openings, and files of them.

use std::collections::HashSet;
use std::fs;

use tilewright::Game;
use tilewright::search::{Limits, Searcher};
use tilewright::tetress::{PlainEvaluator, Position};
use tilewright_arena::any::erase;
use tilewright_arena::{Duel, Error, MatchRecord, Openings, Run};

use crate::{assert_refused, entrant, play, tetress};

const RED: &str = "6-3,7-2,7-3,7-4";
const BLUE: &str = "2-7,2-8,3-7,3-8";

fn games(count: u64, openings: Openings) -> Result<Vec<MatchRecord>, Error> {
    Ok(play(&tetress(&["random", "random"], Run::games(count).openings(openings)))?.1)
}

fn from_file(count: u64, text: &str) -> Result<Vec<MatchRecord>, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.txt");
    fs::write(&path, text).unwrap();
    games(count, Openings::read(&path)?)
}

fn after(word: &str) -> Position {
    Position::default().after(word.parse().unwrap())
}

#[test]
fn random_openings_differ_even_by_symmetry() {
    // On a torus, a first move is no more than one of the five free tetrominoes.
    let records = games(10, Openings::random(1)).unwrap();
    let keys: HashSet<u64> =
        records.iter().map(|game| after(&game.moves[0]).canonical_key()).collect();
    assert_eq!(keys.len(), 5);
    assert_refused(games(12, Openings::random(1)), "only 5 distinct");
}

#[test]
fn a_line_holds_moves_or_a_position_or_both() {
    let position = after(RED).to_string();
    let text = format!(
        "\u{FEFF}My openings\r\n\r\n PLACE(6-3, 7-2, 7-3, 7-4);{BLUE} # moves\r\n{position}\r\n{position} {BLUE}\r\n\
         position fen {position} moves {BLUE}\r\nstartpos"
    );
    let records = from_file(12, &text).unwrap();
    let starts = records.iter().step_by(2).map(|game| (game.position.as_ref(), game.opening_plies));
    let set = Some(&position);
    let expected = [(None, 2), (set, 0), (set, 1), (set, 1), (None, 0), (None, 2)];
    assert_eq!(starts.collect::<Vec<_>>(), expected);
    assert_eq!(records[0].moves[..2], [RED, BLUE]);
}

#[test]
fn a_bad_line_is_named() {
    assert_refused(from_file(2, &format!("{RED}\n\n{RED} {RED}")), "book.txt, line 3");
    assert_refused(from_file(2, &format!("{RED}\ne2e4")), "line 2: \"e2e4\" is not a move");
    assert_refused(from_file(2, &format!("r.b/b.r\n{RED}")), "line 1");
    assert_refused(from_file(2, "# nothing"), "holds no openings");
}

#[test]
fn empty_rows_and_fences_are_not_openings() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("book");
    fs::write(&book, "My book,\n,\n```\n0-0,0-1,0-2,0-3\n```\n").unwrap();
    let listed = Openings::read(&book).unwrap().listed_in(erase(Duel(Position::default())).info());
    assert_eq!(listed, Some(1));
}

#[test]
fn balanced_openings_are_those_that_the_judge_finds_level() {
    let judged = |judge: &str, tolerance| Openings::random(4).balanced(entrant(judge), tolerance);
    let scores = |openings| -> Vec<_> {
        let score = |game: &MatchRecord| {
            let play = |position: Position, word: &String| position.after(word.parse().unwrap());
            let opened = game.moves[..4].iter().fold(Position::default(), play);
            let report =
                Searcher::new(PlainEvaluator::default()).search(&opened, &Limits::new().depth(1));
            report.unwrap().score.value()
        };
        games(8, openings).unwrap().iter().map(score).collect()
    };
    assert!(scores(Openings::random(4)).iter().any(|score| score.abs() > 60));
    assert!(scores(judged("plain:depth=1,hash=0", 60)).iter().all(|score| score.abs() <= 60));
    assert_refused(games(2, judged("plain:time=1ms", 60)), "not repeatable");
    assert_refused(games(2, judged("random", 60)), "it does not search");
}

#[test]
fn endless_openings_get_longer_when_they_run_out() {
    let records = games(14, Openings::random(1).endless()).unwrap();
    let lengths: Vec<_> = records.iter().step_by(2).map(|game| game.opening_plies).collect();
    assert_eq!(lengths, [1, 1, 1, 1, 1, 2, 2]);
}

#[test]
fn repeated_games_are_rated_once() {
    let run = Run::games(12).openings(Openings::random(0));
    let (standings, _) = play(&tetress(&["plain:depth=1,hash=0", "greedy"], run)).unwrap();
    assert_eq!((standings.games(), standings.distinct_games()), (12, 2));
    assert_eq!(standings.players()[0].rounds().samples(), 1);
    assert!(standings.to_string().contains("only 2 of the 12 games differ"), "{standings}");
}
