//! Games as JSON: an object to a line, or a single document.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use serde_json::value::RawValue;
use tilewright_engine::text::without_comment;

use super::limits::{GAME_BYTES, add_game};
use crate::Warn;
use crate::any::Record;

/// Reads the game with this index in its file.
pub type ReadGame<'a> = dyn Fn(usize, &Value) -> Result<Record> + 'a;

/// Whether some line of `text` opens an object.
pub fn is_json(text: &str) -> bool {
    let opens_object = |line: &str| {
        line.trim_start_matches(|symbol: char| symbol == '[' || symbol.is_whitespace())
            .starts_with('{')
    };
    // An agent's own output can put an object further down a referee's console log.
    text.lines().filter(|line| !is_remark(line)).take(2).any(opens_object)
}

/// Reads every game. A torn last line costs that line alone.
pub fn read(text: &str, read_game: &ReadGame, warn: Warn) -> Result<Vec<Record>> {
    match serde_json::from_str::<&RawValue>(text).map(RawValue::get) {
        Ok(array) if array.starts_with('[') => read_array(array, read_game),
        Ok(game) if game.contains('\n') => Ok(vec![read_game(0, &parse(game)??)?]),
        Err(error) if matches!(text.trim_start().lines().next(), Some("{" | "[")) => {
            bail!("bad JSON: {error}")
        }
        _ => read_lines(text, read_game, warn),
    }
}

/// One game, unless it is too long to be one. A `Value` takes many times the room of its text.
fn parse(game: &str) -> Result<serde_json::Result<Value>> {
    ensure!(game.len() <= GAME_BYTES, "one game may take at most 1 MiB");
    Ok(serde_json::from_str(game))
}

/// Reads an array that is known to be well formed, a game at a time.
fn read_array(mut rest: &str, read_game: &ReadGame) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    while let Some(items) = rest.strip_prefix(['[', ',']).map(str::trim_start)
        && let Some(Ok(game)) =
            serde_json::Deserializer::from_str(items).into_iter::<&RawValue>().next()
    {
        let record = parse(game.get()).and_then(|game| read_game(records.len(), &game?));
        let record = record.with_context(|| format!("game {}", records.len() + 1))?;
        add_game(&mut records, record)?;
        rest = items[game.get().len()..].trim_start();
    }
    Ok(records)
}

fn read_lines(text: &str, read_game: &ReadGame, warn: Warn) -> Result<Vec<Record>> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line)).peekable();
    if let Some((number, _)) = lines.next_if(|(_, line)| is_title(line)) {
        warn(format!("taking line {number} for a title"));
    }
    let mut records = Vec::new();
    while let Some((number, line)) = lines.next() {
        match parse(line.trim().trim_end_matches(',')).with_context(|| format!("line {number}"))? {
            Ok(game) => {
                let record = read_game(records.len(), &game);
                add_game(&mut records, record.with_context(|| format!("line {number}"))?)?;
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

/// A blank line, a comment or a Markdown fence. A comment may hold a whole game.
pub fn is_remark(line: &str) -> bool {
    let has_lost_brace = has_field(line.split('{').next().unwrap_or_default());
    without_comment(line).trim().is_empty() && !has_lost_brace
}

/// Whether a line is neither an object nor what is left of one.
pub fn is_title(line: &str) -> bool {
    !line.contains('{') && !has_field(line)
}

fn has_field(text: &str) -> bool {
    text.contains("\":")
}
