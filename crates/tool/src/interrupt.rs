//! Ctrl-C and SIGTERM. SIGHUP is left alone, so that `nohup` works.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use tilewright_engine::search::StopHandle;

/// The exit status that shells give to a command ended by Ctrl-C.
pub const STATUS: u8 = 130;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A handle that a signal stops, instead of ending the tool. A second signal ends it at once.
///
/// A command calls this once.
pub fn stop_on_interrupt() -> Result<StopHandle> {
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_shutdown(signal, STATUS.into(), INTERRUPTED.clone())
            .and_then(|_| flag::register(signal, INTERRUPTED.clone()))
            .context("cannot watch for Ctrl-C")?;
    }
    Ok(INTERRUPTED.clone().into())
}

/// Whether a signal has cut the work short.
pub fn happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
