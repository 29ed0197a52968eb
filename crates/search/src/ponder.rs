//! Searching on the opponent's time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Tells a search that [ponders](crate::Limits::ponder) that its guess was right. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct PonderHandle(Arc<AtomicBool>);

impl PonderHandle {
    /// A handle that has had no hit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the opponent has played the expected move, so that the limits on time now hold.
    pub fn hit(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`hit`](Self::hit) has been called.
    pub fn is_hit(&self) -> bool {
        self.0.load(Relaxed)
    }
}
