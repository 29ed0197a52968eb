//! Numbers, moves and lists in words, for messages and commentary.

use std::fmt::Display;

use crate::Notation;

pub use tilewright_core::excerpt;

/// A number with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// A count and its noun, as in `1 move` and `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Each move as a word.
pub fn to_strings(moves: &[impl Display]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// Says that a move is illegal, and by which rule.
pub fn refusal<G: Notation>(mv: G::Move, rule: &G::IllegalMove) -> String {
    if G::ERRORS_NAME_THE_MOVE { rule.to_string() } else { format!("`{mv}` is illegal: {rule}") }
}

/// A list of names that stays readable when there are thousands.
pub fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 60;
    match names.len().checked_sub(SHOWN) {
        None | Some(0) => names.join(", "),
        Some(more) => format!("{} and {more} more", names[..SHOWN].join(", ")),
    }
}

/// The text with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The items as in `a, b and c`.
pub fn listed(items: impl IntoIterator<Item: ToString>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
