//! Ctrl-C during a search.

use anyhow::{Context, Result};
use tilewright::search::StopHandle;

/// A handle that Ctrl-C stops, instead of ending the tool.
pub fn stop_on_interrupt() -> Result<StopHandle> {
    let stop = StopHandle::new();
    let handle = stop.clone();
    ctrlc::set_handler(move || handle.stop()).context("cannot watch for Ctrl-C")?;
    Ok(stop)
}
