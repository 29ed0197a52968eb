//! Telling the time, also where the platform can't.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

static SOURCE: OnceLock<fn() -> Duration> = OnceLock::new();

/// Has all searches tell the time by `now`, which counts up from any fixed moment.
///
/// Bare `wasm32` has no clock, so time limits mean nothing there until this is called. Only a call
/// before the first search has an effect, and the result says whether this one had.
pub fn set_time_source(now: fn() -> Duration) -> bool {
    SOURCE.set(now).is_ok()
}

fn system_time() -> Duration {
    static FIRST_LOOK: OnceLock<Instant> = OnceLock::new();
    static LOOKS: AtomicU32 = AtomicU32::new(0);
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        // `Instant` would panic. Counting looks at least lets a time limit end.
        return Duration::from_millis(LOOKS.fetch_add(1, Relaxed).into());
    }
    FIRST_LOOK.get_or_init(Instant::now).elapsed()
}

fn now() -> Duration {
    SOURCE.get_or_init(|| system_time)()
}

/// Measures time by the source that [`set_time_source`] chose, or else by the system's clock.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    /// Starts from zero.
    pub fn start() -> Self {
        Self(now())
    }

    /// The time since the start.
    pub fn elapsed(self) -> Duration {
        now().saturating_sub(self.0)
    }
}
