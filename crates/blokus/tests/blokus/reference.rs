//! Agreement with Pentobi's games, counts and files.

use std::fmt::Write;
use std::fs;

use serde_json::Value;
use tilewright_blokus::sgf::{self, Record};
use tilewright_blokus::{Classic, ClassicTwo, Colour, Duo, Move, Position, Variant};
use tilewright_core::{Game, Outcome, Side, TwoPlayer, perft};
use tilewright_tests::{perft_file, shared};

use crate::after;

/// Replays a game, and returns its last position and the referee's final score.
fn replay<V: Variant>(line: &str) -> (Position<V>, String) {
    let game: Value = serde_json::from_str(line).unwrap();
    let mut position = Position::default();
    for (index, turn) in game["moves"].as_array().unwrap().iter().enumerate() {
        let (colour, word) = (position.to_move(), turn[1].as_str().unwrap());
        assert_eq!(turn[0], colour.to_string());
        assert_eq!(game["legal_counts"][index], position.frontier(colour).count(), "{position}");
        let mv: Move<V> = word.parse().unwrap();
        assert_eq!(mv.to_string(), word);
        position.play(mv);
    }
    assert!(position.is_over(), "{position}");
    for colour in Colour::all() {
        let bonus = match game["all_placed"][colour.to_string()].as_str() {
            Some("monomino_last") => 20,
            Some(_) => 15,
            None => 0,
        };
        assert_eq!(position.bonus(colour), bonus, "{position}");
    }
    (position, game["final_score"].as_str().unwrap().to_owned())
}

/// Returns the number of games.
fn check_duo_games(text: &str) -> usize {
    for (end, expected) in text.lines().map(replay::<Duo>) {
        let score = match end.outcome().unwrap() {
            Outcome::Win(Side::First) => format!("B+{}", end.lead(Side::First)),
            Outcome::Win(Side::Second) => format!("W+{}", end.lead(Side::Second)),
            Outcome::Draw => "0".to_owned(),
        };
        assert_eq!(score, expected);
    }
    text.lines().count()
}

/// Returns the number of games, each of which is also a game for two.
fn check_classic_games(text: &str) -> usize {
    for line in text.lines() {
        let (end, expected) = replay::<Classic>(line);
        let scores: Vec<i32> = expected.split(' ').map(|score| score.parse().unwrap()).collect();
        assert_eq!(
            Colour::all().map(|colour| end.score(colour) as i32).collect::<Vec<_>>(),
            scores
        );
        let lead = scores[0] + scores[2] - scores[1] - scores[3];
        assert_eq!(replay::<ClassicTwo>(line).0.lead(Side::First), lead);
    }
    text.lines().count()
}

/// Checks lines of `name | moves | counts`, and returns the number of counts.
fn check_duo_perft(text: &str) -> usize {
    let mut table = String::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split(" | ").collect();
        let position = after::<Duo>(fields[1].trim_matches('-'));
        writeln!(table, "{position} ; {}", fields[2].replace(' ', " ; ")).unwrap();
    }
    perft_file::check::<Position<Duo>>(&table, u64::MAX)
}

fn read_shared(name: &str) -> Option<String> {
    shared(&format!("blokus/{name}")).map(|path| fs::read_to_string(path).unwrap())
}

#[test]
fn games_with_every_kind_of_ending() {
    assert_eq!(check_duo_games(include_str!("../data/duo-games.jsonl")), 8);
    assert_eq!(check_classic_games(include_str!("../data/classic-games.jsonl")), 3);
}

#[test]
fn perft_counts() {
    assert_eq!(check_duo_perft(include_str!("../data/duo-perft.txt")), 46);
    let large = [1, 2, 3, 4].map(|depth| perft(&Position::<Classic>::default(), depth));
    assert_eq!(large, [58, 3364, 195_112, 11_316_496]);
}

#[test]
fn all_shared_games() {
    let Some(duo) = read_shared("duo-games.jsonl") else { return };
    assert!(check_duo_games(&duo) > 8);
    assert!(check_classic_games(&read_shared("classic-games.jsonl").unwrap()) > 3);
}

#[test]
fn all_shared_perft_counts() {
    let Some(text) = read_shared("duo-perft.txt") else { return };
    assert!(check_duo_perft(&text) >= 46);
}

/// Checks that a file is written back byte for byte, and returns the end of its main line.
fn check_record<V: Variant>(text: &str) -> Position<V> {
    assert_eq!(sgf::game_name(text), Ok(V::NAME));
    let record: Record<V> = text.parse().unwrap();
    assert_eq!(record.to_string(), text);
    let (start, moves) = record.game().unwrap();
    let end = moves.into_iter().fold(start, |position, mv| position.after(mv));
    assert_eq!(record.main_line().last().unwrap().position(), &end);
    end
}

#[test]
fn shared_records() {
    let Some(classic) = read_shared("records/classic.blksgf") else { return };
    assert!(check_record::<Classic>(&classic).is_over());

    let end = check_record::<Duo>(&read_shared("records/duo_all_placed.blksgf").unwrap());
    assert_eq!(end.score(Colour::FIRST), 109);

    let end = check_record::<Duo>(&read_shared("records/duo_setup_variations.blksgf").unwrap());
    assert_eq!(end.placed(Colour::FIRST).count(), 5);
}
