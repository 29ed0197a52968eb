//! Games scored by the referee of `CodinGame`, and our best. Their boards may not be copied here.

use std::fs;
use std::path::Path;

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

#[test]
fn our_records_replay_to_their_scores() {
    let Some(boards) = shared("samegame") else { return };
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records")).unwrap()
    {
        let path = entry.unwrap().path();
        let board = boards.join("standard").join(path.file_name().unwrap()).with_extension("txt");
        let mut position: Position = fs::read_to_string(board).unwrap().parse().unwrap();
        let game: Value = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let play = |mv: &Value| position.try_play(mv.to_string().parse().unwrap()).unwrap();
        let score: u32 = game["moves"].as_array().unwrap().iter().map(play).sum();
        assert_eq!(game["score"], score, "{}", path.display());
    }
}
