//! Splitting a board's text into cells.

use tilewright_core::{excerpt, is_missing_value};

use super::ParsePositionError;
use crate::MAX_SIDE;

/// More cells than any board has, which is enough to be refused.
pub(super) const TOO_MANY: usize = MAX_SIDE * MAX_SIDE + 1;

/// The text of a cell or of several, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    pub column: usize,
}

impl Word<'_> {
    pub fn error(self, cause: impl Into<String>) -> ParsePositionError {
        ParsePositionError::new(self.line, self.column, cause)
    }

    /// The colour's letter or digit, or `None` for an empty cell.
    pub fn symbol(self) -> Result<Option<u8>, ParsePositionError> {
        match self.text.as_bytes() {
            b"" | b"." | b"-1" => Ok(None),
            [symbol] if symbol.is_ascii_alphanumeric() => Ok(Some(symbol.to_ascii_lowercase())),
            _ => {
                Err(self
                    .error(format!("{:?} is not a digit, a letter, . or -1", excerpt(self.text))))
            }
        }
    }
}

/// Never empty.
pub(super) type Row<'a> = Vec<Word<'a>>;

/// The cells in a stretch of a line. They are parted by commas, by spaces or not at all.
pub(super) fn cells_of(Word { text, line, column: first_column }: Word<'_>) -> Row<'_> {
    let has_fields = text.contains([',', ';']);
    let is_gap = |c: char| if has_fields { c == ',' || c == ';' } else { c.is_whitespace() };
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '[' | ']');
    let (mut row, mut column) = (Vec::new(), first_column);
    for field in text.split(is_gap) {
        let indent = field.chars().take_while(|&c| is_padding(c)).count();
        let word = Word { text: field.trim_matches(is_padding), line, column: column + indent };
        row.extend(
            Some(word).filter(|word| (has_fields || !word.text.is_empty()) && row.len() < TOO_MANY),
        );
        column += field.chars().count() + 1;
    }
    if has_fields && row.last().is_some_and(|word| word.text.is_empty()) && text.contains(']') {
        row.pop();
    }
    let [Word { mut text, line, mut column }] = row[..] else { return row };
    if is_missing_value(text) {
        return row;
    }
    row.clear();
    while let Some(symbol) = text.chars().next().filter(|_| row.len() < TOO_MANY) {
        let (cell, rest) =
            text.split_at(if text.starts_with("-1") { 2 } else { symbol.len_utf8() });
        row.push(Word { text: cell, line, column });
        (text, column) = (rest, column + cell.chars().count());
    }
    row
}

/// Whether something stands between the row's cells.
pub(super) fn is_parted(row: &[Word<'_>]) -> bool {
    matches!(row, [first, second, ..] if second.column > first.column + first.text.chars().count())
}
