//! Agreement with the official referee's games, counts and logs.

use std::fs;

use serde_json::Value;
use tilewright::{Outcome, Side, TwoPlayer};
use tilewright_tests::{perft_file, shared};
use tilewright_tetress::{Colour, LogEnd, Position, RefereeLog};

/// Returns the number of games.
fn check_games(text: &str) -> usize {
    for line in text.lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        let mut position = Position::default();
        for (index, cells) in game["moves"].as_array().unwrap().iter().enumerate() {
            assert_eq!(game["legal_counts"][index], position.legal_moves().len(), "{position}");
            position.play(cells.to_string().parse().unwrap());
        }
        assert_eq!(position.to_string().split(' ').next(), game["final_board"].as_str());
        let result = match position.outcome() {
            Some(Outcome::Win(side)) => Colour::from(side).to_string(),
            Some(Outcome::Draw) => "draw".to_owned(),
            None => "unfinished".to_owned(),
        };
        assert_eq!(game["result"], result, "{}", game["case"]);
    }
    text.lines().count()
}

#[test]
fn games_with_every_kind_of_ending() {
    assert_eq!(check_games(include_str!("../data/games.jsonl")), 10);
}

#[test]
fn perft_counts() {
    assert!(perft_file::check::<Position>(include_str!("../data/perft.txt"), 20_000_000) > 50);
}

#[test]
fn all_shared_games() {
    let Some(path) = shared("tetress/games.jsonl") else { return };
    assert!(check_games(&fs::read_to_string(path).unwrap()) > 10);
}

#[test]
fn all_shared_perft_counts() {
    let Some(path) = shared("tetress/perft.txt") else { return };
    assert!(perft_file::check::<Position>(&fs::read_to_string(path).unwrap(), u64::MAX) > 50);
}

#[test]
fn shared_referee_logs() {
    let Some(folder) = shared("tetress/logs") else { return };
    let read = |name| {
        RefereeLog::read_all(&fs::read_to_string(folder.join(name)).unwrap()).unwrap().remove(0)
    };

    let finished = read("finished.log");
    assert_eq!((finished.moves.len(), finished.end), (35, LogEnd::Finished));
    assert_eq!(finished.position.outcome(), Some(Outcome::Win(Side::First)));

    let forfeit = read("time-forfeit.log");
    assert_eq!(forfeit.moves.len(), 20);
    assert!(matches!(forfeit.end, LogEnd::Forfeit { loser: Colour::Red, .. }));
}
