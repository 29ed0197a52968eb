//! What can stop a tuning run.

use std::path::PathBuf;

use tilewright_engine::{ParameterError, PlayerError, WeightsError};

/// Why tuning could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Games could not be played or read.
    #[error(transparent)]
    Arena(#[from] tilewright_arena::Error),
    /// The weights give no player.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// A parameter is unknown, or cannot take a value.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// Weights that an earlier run left cannot be read.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// A file cannot be written, or is not what it should be.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong.
        cause: String,
    },
    /// An option, a term, a weight or a sample has a value that cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// The data cannot be fitted.
    #[error("{0}")]
    Data(&'static str),
    /// Game after game of a tuning by play ended in a forfeit.
    #[error(
        "{games} games in a row ended in a forfeit; freeze any parameter that the player cannot \
         have changed. The last: {cause}"
    )]
    Forfeits {
        /// How many.
        games: u64,
        /// What went wrong in the last.
        cause: String,
    },
    /// The stop handle was used.
    #[error("stopped; the same command goes on from here")]
    Stopped,
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl std::fmt::Display) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
