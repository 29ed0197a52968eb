//! One game as a JSON object. Whatever it states beyond its moves is checked.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::any::{Record, State};
use crate::word_of;

/// The fields that all games share.
#[derive(Deserialize)]
#[serde(expecting = "a game: an object with \"moves\"")]
struct ListedGame {
    #[serde(alias = "turns")]
    moves: Vec<Value>,
    result: Option<String>,
    /// The number of legal moves before each move. A forced pass may count as none.
    legal_counts: Option<Vec<usize>>,
}

/// Reads a game that begins at `start`. An object that is no game is refused for that first.
pub fn read(object: &Value, start: Result<State>) -> Result<Record> {
    let game = ListedGame::deserialize(object)?;
    let mut record = Record::new(start?);
    record.players = object["players"].as_array().into_iter().flatten().map(word_of).collect();
    for (index, entry) in game.moves.iter().enumerate() {
        let number = index + 1;
        let word = record.end.json_move(entry).with_context(|| format!("move {number}"))?;
        if let Some(&stated) = game.legal_counts.as_ref().and_then(|counts| counts.get(index)) {
            let actual = record.end.count_moves(record.end.next_seat());
            ensure!(
                stated == actual || (stated, word.as_str()) == (0, "pass"),
                "move {number}: the record counts {stated} legal moves, but there are {actual}"
            );
        }
        record.enter(&word)?;
    }
    if let Some(stated) = &game.result {
        record.require_result(stated)?;
    }
    for (field, actual) in record.end.json_facts() {
        let agrees = match (&object[field], &actual) {
            (Value::Null, _) => true,
            (Value::String(stated), Value::String(actual)) => {
                stated.trim().eq_ignore_ascii_case(actual)
            }
            (stated, actual) => stated == actual,
        };
        ensure!(agrees, "the record's {field} is not the one that the moves give, {actual}");
    }
    Ok(record)
}
