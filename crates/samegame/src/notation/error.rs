//! Why a board could not be read.

use std::fmt;

/// Why some text is not a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePositionError {
    /// The line of the text, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

impl ParsePositionError {
    pub(super) fn new(line: usize, column: usize, cause: impl Into<String>) -> Self {
        Self { line, column, cause: cause.into() }
    }
}

impl fmt::Display for ParsePositionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for ParsePositionError {}
