//! Writing results so that a crash leaves the old file or the new, never half of one.

use std::io::{self, Write};
use std::path::Path;

use tilewright::Weights;

use crate::Error;

pub(crate) fn replace(path: &Path, content: &[u8]) -> Result<(), Error> {
    let write = || -> io::Result<()> {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut draft_path = path.as_os_str().to_owned();
        draft_path.push(".part");
        let mut draft = std::fs::File::create(&draft_path)?;
        draft.write_all(content)?;
        draft.sync_all()?;
        std::fs::rename(draft_path, path)
    };
    write().map_err(|cause| Error::file(path, cause))
}

pub(crate) fn save_weights(path: &Path, weights: &Weights) -> Result<(), Error> {
    weights.files(path).iter().try_for_each(|(path, content)| replace(path, content))
}

/// Text that differs whenever the weights do.
pub(crate) fn fingerprint(weights: &Weights) -> String {
    let files = weights.files(Path::new("weights.toml"));
    let toml = files.last().map_or(&[][..], |(_, content)| content);
    format!("weights {:016x}", tilewright::digest(toml))
}
