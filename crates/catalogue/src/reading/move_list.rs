//! Plain lists of moves.

use anyhow::{Context, Result};
use tilewright_engine::text::{could_be_move, without_comment, words};

use crate::Warn;
use crate::any::{AnyGame, Record, State};

/// Reads one game, or `None` if `text` holds no move at all.
pub fn read(
    game: &dyn AnyGame,
    text: &str,
    start: Result<State>,
    warn: Warn,
) -> Result<Option<Record>> {
    let is_move = |word: &str| game.check_word(word).is_ok();
    let lines =
        || (1..).zip(text.lines().map(|line| without_comment(line).trim().trim_matches('`')));
    // A move that has a line to itself may have spaces in it.
    let moves_on = |line| {
        let is_whole = is_move(line);
        words(line).take_while(move |_| !is_whole).chain(is_whole.then_some(line))
    };
    let has_move = |line| moves_on(line).any(is_move);
    if !lines().any(|(_, line)| has_move(line)) {
        return Ok(None);
    }
    let mut record = Record::new(start?);
    for (number, line) in lines() {
        if record.moves.is_empty() && could_be_title(line) && !has_move(line) {
            warn(format!("taking line {number} for a title"));
            continue;
        }
        for word in moves_on(line) {
            record.enter(word).with_context(|| format!("line {number}"))?;
        }
    }
    Ok(Some(record))
}

/// A line of prose, as a mistyped first move is not.
fn could_be_title(line: &str) -> bool {
    let is_prose = |word: &str| word.trim_end_matches([':', ',']).chars().all(char::is_alphabetic);
    words(line).next().is_some_and(is_prose) && !could_be_move(line)
}
