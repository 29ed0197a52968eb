//! Reading the games that the judge recorded.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tilewright_tetris2::{Action, Piece, Position, Rules, Turn};

/// A file of the selection that is kept with the crate.
pub fn selection(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

pub fn read(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    assert!(!text.is_empty(), "{} is empty", path.display());
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each turn with the position before it, and then the last position.
pub fn replay(game: &Value, rules: Rules) -> (Vec<(Position, Turn)>, Position) {
    let action = |numbers: &Value| {
        Action::from_numbers(serde_json::from_value(numbers.clone()).unwrap()).unwrap()
    };
    let first: Piece = game["first_piece"].to_string().parse().unwrap();
    let mut position = Position::new(first, rules);
    let mut turns = Vec::new();
    for turn in game["turns"].as_array().unwrap() {
        let (red, blue) = (action(&turn["red"]), action(&turn["blue"]));
        turns.push((position, Turn { red, blue }));
        position.judge(Some(red), Some(blue));
    }
    (turns, position)
}
