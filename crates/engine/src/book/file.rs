//! A book as text: a heading, and then a weight, a move and a position on each line.
//!
//! Positions are written out, since a game's keys may change from one build to the next.

use std::fmt;
use std::io;
use std::path::Path;

use super::{Book, BookMove};
use crate::Notation;
use crate::phrases::excerpt;
use crate::phrases::refusal;
use crate::text::{self, TextError};

const FORMAT: &str = "tilewright-book";
const VERSION: u32 = 1;
const LIMIT_BYTES: u64 = 256 << 20;

/// Why a file gives no [`Book`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// It can't be read.
    #[error(transparent)]
    Read(#[from] TextError),
    /// It has no book's heading.
    #[error("{0} is no book: it has no line that begins with {FORMAT}")]
    NoHeading(String),
    /// One of its lines is wrong.
    #[error("{name}, line {line}: {cause}")]
    Line {
        /// The file.
        name: String,
        /// The line's number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

impl<G: Notation> Book<G> {
    /// Reads a file of at most 256 MiB.
    ///
    /// # Errors
    ///
    /// Names the line that is wrong. An illegal move is an error, as is a book of another game.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BookError> {
        let path = path.as_ref();
        Self::parse(&text::name(path), &text::read(path, LIMIT_BYTES)?)
    }

    /// Reads a book's text, which errors call `name`.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn parse(name: &str, text: &str) -> Result<Self, BookError> {
        let mut book = Self::new();
        read_moves(name, text, G::NAME, &mut |weight, mv, position| {
            let position = position.parse::<G>().map_err(|cause| cause.to_string())?;
            let mv = mv.parse::<G::Move>().map_err(|cause| cause.to_string())?;
            match position.try_after(mv) {
                Ok(_) => _ = book.add(&position, mv, weight),
                Err(rule) => return Err(refusal::<G>(mv, &rule)),
            }
            Ok(())
        })?;
        Ok(book)
    }

    /// Writes the book, so that a crash leaves the old file or the new.
    ///
    /// # Errors
    ///
    /// The system refused.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        text::replace(path.as_ref(), self.to_string().as_bytes())
    }
}

impl<G: Notation> fmt::Display for Book<G> {
    /// As its file has it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{FORMAT} {VERSION} {}\n# weight, move, position", G::NAME)?;
        for BookMove { position, mv, weight } in &self.moves {
            writeln!(f, "{weight} {mv} {position}")?;
        }
        Ok(())
    }
}

/// Takes a weight, a move and a position, or says what is wrong with them.
type Add<'a> = &'a mut dyn FnMut(u32, &str, &str) -> Result<(), String>;

/// Whatever stands before the heading is a title, unless it could be a move. Books that have been
/// joined have a heading each.
fn read_moves(name: &str, text: &str, game: &str, add: Add) -> Result<(), BookError> {
    if !text.lines().any(|line| first_word(line).0 == FORMAT) {
        return Err(BookError::NoHeading(name.to_owned()));
    }
    let mut has_begun = false;
    for (line, content) in (1..).zip(text.lines()) {
        let (first, rest) = first_word(content);
        let (second, rest) = first_word(rest);
        let outcome = match first.parse() {
            _ if first.is_empty() || first.starts_with(['#', '`']) => Ok(()),
            _ if first == FORMAT => {
                has_begun = true;
                check_heading(second, rest, game)
            }
            Ok(weight) if has_begun => add(weight, second, rest),
            Ok(_) => Err(format!("the line that begins with {FORMAT} must come first")),
            Err(_) if has_begun => {
                Err(format!("expected a whole number as the weight, not {:?}", excerpt(first)))
            }
            Err(_) => Ok(()),
        };
        outcome.map_err(|cause| BookError::Line { name: name.to_owned(), line, cause })?;
    }
    Ok(())
}

fn check_heading(version: &str, stated_game: &str, game: &str) -> Result<(), String> {
    if version.parse() != Ok(VERSION) {
        let version = excerpt(version);
        return Err(format!("the book's version is {version:?}, and this program reads {VERSION}"));
    }
    if stated_game != game {
        return Err(format!("the book is for {:?}, not {game}", excerpt(stated_game)));
    }
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
