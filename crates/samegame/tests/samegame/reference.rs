//! Games scored by the referee of `CodinGame`. Their boards may not be copied here.

use std::fs;

use serde_json::Value;
use tilewright_core::Game;
use tilewright_samegame::Position;
use tilewright_tests::shared;

#[test]
fn the_referees_games_replay_to_its_scores() {
    let Some(folder) = shared("samegame") else { return };
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let games = read("games.jsonl");
    assert!(games.lines().count() > 10);
    for line in games.lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        let mut position: Position = read(game["board"].as_str().unwrap()).parse().unwrap();
        let mut score = 0;
        for (ply, mv) in game["moves"].as_array().unwrap().iter().enumerate() {
            assert_eq!(game["legal_counts"][ply], position.count_moves(), "{position}");
            score += position.try_play(mv.to_string().parse().unwrap()).unwrap();
        }
        assert_eq!(game["score"], score, "{position}");
    }
}
