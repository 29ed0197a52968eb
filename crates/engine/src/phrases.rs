//! Numbers and moves in words.

use std::fmt::Display;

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
pub fn words(moves: &[impl Display]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
