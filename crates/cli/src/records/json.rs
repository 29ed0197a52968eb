//! Games as JSON: an object to a line, or a single document.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::Record;
use crate::games::ToolGame;
use crate::output;

/// A game from the starting position. Whatever it states beyond its moves is checked.
#[derive(Deserialize)]
#[serde(expecting = "a game: an object with \"moves\"")]
struct ListedGame {
    /// Each a word, or a list of `[row, column]` cells.
    moves: Vec<Value>,
    result: Option<String>,
    /// The number of legal moves before each move.
    legal_counts: Option<Vec<usize>>,
    final_board: Option<String>,
}

/// Whether some line of `text` opens an object.
pub fn is_json(text: &str) -> bool {
    let opens_object = |line: &str| line.trim_start_matches(['[', ' ', '\t']).starts_with('{');
    // An agent's own output can put an object further down a referee's console log.
    text.lines().filter(|line| !is_remark(line)).take(2).any(opens_object)
}

/// Reads every game. A torn last line costs that line alone.
pub fn read<G: ToolGame>(text: &str) -> Result<Vec<Record<G>>> {
    match serde_json::from_str(text) {
        Ok(Value::Array(games)) => {
            let read = |(number, game)| read_game(game).with_context(|| format!("game {number}"));
            (1..).zip(games).map(read).collect()
        }
        Ok(game) if text.trim().contains('\n') => Ok(vec![read_game(game)?]),
        Err(error) if matches!(text.trim_start().lines().next(), Some("{" | "[")) => {
            bail!("bad JSON: {error}")
        }
        _ => read_lines(text),
    }
}

fn read_lines<G: ToolGame>(text: &str) -> Result<Vec<Record<G>>> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line)).peekable();
    if let Some((number, _)) = lines.next_if(|(_, line)| !line.contains('{')) {
        output::warn(format_args!("taking line {number} for a title"));
    }
    let mut records = Vec::new();
    while let Some((number, line)) = lines.next() {
        match serde_json::from_str(line.trim().trim_end_matches(',')) {
            Ok(game) => records.push(read_game(game).with_context(|| format!("line {number}"))?),
            Err(error) if error.is_eof() && lines.peek().is_none() && !records.is_empty() => {
                output::warn(format_args!("leaving out line {number}, which is cut short"));
            }
            Err(error) => {
                // serde saw this line alone, so its own line number would mislead.
                let message = error.to_string();
                let cause = message.split(" at line ").next().unwrap_or_default();
                return Err(anyhow!("line {number}, column {}: bad JSON: {cause}", error.column()));
            }
        }
    }
    Ok(records)
}

/// A blank line, a comment or a Markdown fence.
fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with(['#', '`'])
}

fn read_game<G: ToolGame>(game: Value) -> Result<Record<G>> {
    let game: ListedGame = serde_json::from_value(game)?;
    let mut record = Record::new(G::default());
    for (index, mv) in game.moves.iter().enumerate() {
        if let Some(&stated) = game.legal_counts.as_ref().and_then(|counts| counts.get(index)) {
            let (number, actual) = (index + 1, record.end.count_moves());
            ensure!(
                stated == actual,
                "move {number}: the record counts {stated} legal moves, but there are {actual}"
            );
        }
        record.play(&mv.as_str().map_or_else(|| mv.to_string(), str::to_owned))?;
    }
    if let Some(stated) = &game.result {
        record.require_result(stated)?;
    }
    if let Some(stated) = &game.final_board {
        let position = record.end.to_string();
        let actual = position.split(' ').next().unwrap_or_default();
        ensure!(
            stated.trim().eq_ignore_ascii_case(actual),
            "the record's final_board is not the one that the moves give, {actual}"
        );
    }
    Ok(record)
}
