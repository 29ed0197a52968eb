//! Reading, writing and drawing Tetris2.

mod actions;
mod diagram;
mod field;
mod position;

use tilewright_core::excerpt;

/// Text that could not be read. The message quotes it, and says what is wrong and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}: {cause}")]
pub struct ParseError {
    text: String,
    expected: &'static str,
    cause: String,
}

impl ParseError {
    /// Says that `text` is not the thing `expected`, such as "a pose", and why.
    pub fn new(text: &str, expected: &'static str, cause: String) -> Self {
        Self { text: excerpt(text), expected, cause }
    }
}

/// Why a part of some text could not be read.
type Cause = String;

/// Reads `text`, less the space around it, as the thing `expected`.
fn parse<T>(
    text: &str,
    expected: &'static str,
    read: impl FnOnce(&str) -> Result<T, Cause>,
) -> Result<T, ParseError> {
    read(text.trim()).map_err(|cause| ParseError::new(text, expected, cause))
}

/// The parts, if there are as many as `form` shows.
fn exactly<'a, const N: usize>(
    parts: impl Iterator<Item = &'a str>,
    form: &str,
) -> Result<[&'a str; N], Cause> {
    let parts: Vec<_> = parts.take(N + 1).map(str::trim).collect();
    parts.try_into().map_err(|_| format!("expected {form}"))
}

/// Whole numbers parted by commas.
fn numbers<const N: usize>(text: &str, form: &str) -> Result<[i64; N], Cause> {
    let mut numbers = [0; N];
    for (number, word) in numbers.iter_mut().zip(exactly::<N>(text.split(','), form)?) {
        *number = word.parse().map_err(|_| format!("{:?} is not a number", excerpt(word)))?;
    }
    Ok(numbers)
}
