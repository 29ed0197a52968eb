//! Games as JSON: an object to a line, or a single document.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use crate::Warn;
use crate::any::Record;

/// Reads the game with this index in its file.
pub type ReadGame<'a> = dyn Fn(usize, &Value) -> Result<Record> + 'a;

/// Whether some line of `text` opens an object.
pub fn is_json(text: &str) -> bool {
    let opens_object = |line: &str| line.trim_start_matches(['[', ' ', '\t']).starts_with('{');
    // An agent's own output can put an object further down a referee's console log.
    text.lines().filter(|line| !is_remark(line)).take(2).any(opens_object)
}

/// Reads every game. A torn last line costs that line alone.
pub fn read(text: &str, read_game: &ReadGame, warn: Warn) -> Result<Vec<Record>> {
    match serde_json::from_str(text) {
        Ok(Value::Array(games)) => {
            let read = |(index, game)| {
                read_game(index, game).with_context(|| format!("game {}", index + 1))
            };
            games.iter().enumerate().map(read).collect()
        }
        Ok(game) if text.trim().contains('\n') => Ok(vec![read_game(0, &game)?]),
        Err(error) if matches!(text.trim_start().lines().next(), Some("{" | "[")) => {
            bail!("bad JSON: {error}")
        }
        _ => read_lines(text, read_game, warn),
    }
}

fn read_lines(text: &str, read_game: &ReadGame, warn: Warn) -> Result<Vec<Record>> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line)).peekable();
    if let Some((number, _)) = lines.next_if(|(_, line)| !line.contains('{')) {
        warn(format!("taking line {number} for a title"));
    }
    let mut records = Vec::new();
    while let Some((number, line)) = lines.next() {
        match serde_json::from_str(line.trim().trim_end_matches(',')) {
            Ok(game) => {
                let record = read_game(records.len(), &game);
                records.push(record.with_context(|| format!("line {number}"))?);
            }
            Err(error) if error.is_eof() && lines.peek().is_none() && !records.is_empty() => {
                warn(format!("leaving out line {number}, which is cut short"));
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
pub fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with(['#', '`'])
}
