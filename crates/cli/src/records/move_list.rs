//! Plain lists of moves, in a file or in `--moves`.

use anyhow::{Context, Result};
use tilewright::text::words;

use super::Record;
use crate::games::ToolGame;
use crate::output;

/// Reads one game from the starting position, or `None` if `text` holds no move at all.
pub fn read<G: ToolGame>(text: &str) -> Result<Option<Record<G>>> {
    // Comments and Markdown fences hold no moves.
    let lines =
        || (1..).zip(text.lines().map(|line| line.split(['#', '`']).next().unwrap_or(line).trim()));
    let has_move = |line| words(line).any(|word| word.parse::<G::Move>().is_ok());
    if !lines().any(|(_, line)| has_move(line)) {
        return Ok(None);
    }
    let mut record = Record::new(G::default());
    for (number, line) in lines() {
        if record.moves.is_empty() && could_be_title(line) && !has_move(line) {
            output::warn(format_args!("taking line {number} for a title"));
            continue;
        }
        for word in words(line) {
            record.play(word).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(Some(record))
}

/// A line of prose, as a mistyped first move is not.
fn could_be_title(line: &str) -> bool {
    let is_prose = |word: &str| word.trim_end_matches([':', ',']).chars().all(char::is_alphabetic);
    words(line).next().is_some_and(is_prose)
}
