//! What can go wrong with a weights file.

use std::io;

use crate::text::TextError;

/// Why a weights file was refused, or was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// It cannot be read.
    #[error(transparent)]
    Unreadable(#[from] TextError),
    /// Its content is wrong.
    #[error("{file}: {cause}")]
    Invalid {
        /// The file's name.
        file: String,
        /// What is wrong, and where.
        cause: String,
    },
    /// It cannot be written.
    #[error("cannot write {file}: {cause}")]
    Unwritable {
        /// The file's name.
        file: String,
        /// The system's error.
        cause: io::Error,
    },
}
