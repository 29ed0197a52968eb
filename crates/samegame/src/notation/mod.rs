//! Moves and boards as text.

mod boards;
mod error;

use std::fmt::{self, Write};
use std::str::FromStr;

pub use boards::read_boards;
pub use error::ParsePositionError;

use crate::{MAX_SIDE, Move, Position};

/// Why some text is not a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseMoveError(String);

impl fmt::Display for ParseMoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} is not a move: expected column,row, each below {MAX_SIDE}", self.0)
    }
}

impl std::error::Error for ParseMoveError {}

impl FromStr for Move {
    type Err = ParseMoveError;

    /// Reads `3,4`, and also `3 4`, `(3, 4)` and `[3,4]`.
    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let inside = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']).trim();
        let number =
            |word: &str| word.trim().parse().ok().filter(|&n: &u8| usize::from(n) < MAX_SIDE);
        let words = inside.split_once(',').or_else(|| inside.split_once(char::is_whitespace));
        let cell = words.and_then(|(column, row)| number(column).zip(number(row)));
        cell.map(|(column, row)| Self { column, row })
            .ok_or_else(|| ParseMoveError(text.chars().take(40).collect()))
    }
}

fn symbol(position: &Position, column: usize, row: usize) -> char {
    let colour = position.colour_at(Move { column: column as u8, row: row as u8 });
    colour.map_or('.', |colour| char::from(b'0' + colour))
}

impl fmt::Display for Position {
    /// The rows from the top, joined by `/`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in (0..self.rows()).rev() {
            (0..self.columns()).try_for_each(|column| f.write_char(symbol(self, column, row)))?;
            f.write_str(if row > 0 { "/" } else { "" })?;
        }
        Ok(())
    }
}

impl FromStr for Position {
    type Err = ParsePositionError;

    /// Reads one board, in any layout that [`read_boards`] knows.
    fn from_str(text: &str) -> Result<Self, ParsePositionError> {
        match read_boards(text)?[..] {
            [position] => Ok(position),
            ref several => {
                Err(ParsePositionError::new(1, 1, format!("there are {} boards", several.len())))
            }
        }
    }
}

pub(crate) fn diagram(position: &Position) -> String {
    let mut text = String::new();
    for row in (0..position.rows()).rev() {
        _ = write!(text, "{row:2} |");
        (0..position.columns())
            .for_each(|column| _ = write!(text, "{:>3}", symbol(position, column, row)));
        text.push('\n');
    }
    _ = write!(text, "   +{}\n    ", "-".repeat(3 * position.columns()));
    (0..position.columns()).for_each(|column| _ = write!(text, "{column:3}"));
    text
}
