//! What can stop a match, a self-play run or the reading of their files.

use std::io;
use std::path::{Path, PathBuf};

use tilewright_engine::text::TextError;

/// Why the arena could not do what it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system refused to read or write a file.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
    /// A text file could not be read.
    #[error(transparent)]
    Text(#[from] TextError),
    /// A line of a file is wrong.
    #[error("{file}, line {line}: {cause}")]
    Line {
        /// The file.
        file: String,
        /// The line, counted from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// A folder can't be resumed or merged.
    #[error("{}: {cause}", path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// What stands in the way.
        cause: String,
    },
    /// A player is described wrongly, can't be started or, in self-play, broke the rules.
    #[error("player `{name}`: {cause}")]
    Player {
        /// The player's name.
        name: String,
        /// What went wrong.
        cause: String,
    },
    /// The game has too few openings of the length asked for.
    #[error(
        "found only {found} distinct unfinished openings of {plies} plies, too few for so many \
         games; play fewer games or change the openings' length"
    )]
    TooFewOpenings {
        /// How many there are.
        found: usize,
        /// Their length.
        plies: u32,
    },
    /// A setting is malformed, out of range or at odds with another.
    #[error("{0}")]
    Setting(String),
}

impl Error {
    /// For `map_err`: names the file that a system error is about.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
