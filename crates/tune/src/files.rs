//! Writing results.

use std::path::Path;

use tilewright_engine::{Weights, text};

use crate::error::Error;

pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    text::replace(path, content).map_err(|cause| Error::file(path, cause))
}

pub(crate) fn save_weights(path: &Path, weights: &Weights) -> Result<(), Error> {
    weights.files(path).iter().try_for_each(|(path, content)| replace(path, content))
}

/// Text that differs whenever the weights do.
pub(crate) fn fingerprint(weights: &Weights) -> String {
    format!("weights {:016x}", weights.digest())
}
