//! Rust's errors as Python's exceptions.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, create_exception};
use tilewright::WeightsError;
use tilewright::text::TextError;

create_exception!(tilewright, IllegalMoveError, PyValueError, "A move breaks a rule.");
create_exception!(tilewright, NotationError, PyValueError, "Text is no move or position.");
create_exception!(tilewright, GameOverError, PyValueError, "There is no move to choose.");

/// An `OSError` if the system refused a file, and otherwise a `ValueError`.
pub fn refusal(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = format!("{error:#}");
    match system_error(&error) {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => PyValueError::new_err(message),
    }
}

pub fn bad_notation(error: impl Into<anyhow::Error>) -> PyErr {
    NotationError::new_err(format!("{:#}", error.into()))
}

fn system_error(error: &anyhow::Error) -> Option<&io::Error> {
    use tilewright_arena::Error::{Io, Text};

    let text = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Io { cause, .. }), _) | (_, Some(WeightsError::Unwritable { cause, .. })) => {
            return Some(cause);
        }
        (Some(Text(text)), _) | (_, Some(WeightsError::Unreadable(text))) => Some(text),
        _ => error.downcast_ref(),
    };
    if let Some(TextError::Io { cause, .. }) = text { Some(cause) } else { error.downcast_ref() }
}
