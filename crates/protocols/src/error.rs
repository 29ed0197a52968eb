//! What stops a server whose protocol has no way to answer with an error.

use std::io;

use tilewright_engine::PlayerError;

/// Why a server could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The player could not be built.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// The referee's message is malformed, impossible or missing.
    #[error("{place}: {cause}")]
    Message {
        /// The turn or the file.
        place: String,
        /// What is wrong there.
        cause: String,
    },
}
