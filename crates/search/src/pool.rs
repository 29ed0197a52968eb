//! A thread pool that outlives a `fork`.

use std::sync::{Arc, Mutex, PoisonError};
use std::{mem, process};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A child process has its parent's pool but none of the threads, and would wait for them for
/// ever. So it starts its own.
#[derive(Debug)]
pub(crate) struct Pool(Mutex<Started>);

#[derive(Debug)]
struct Started {
    process: u32,
    threads: Arc<ThreadPool>,
}

impl Pool {
    pub(crate) fn new(threads: Arc<ThreadPool>) -> Self {
        Self(Mutex::new(Started { process: process::id(), threads }))
    }

    /// This process's threads, unless it cannot start any.
    pub(crate) fn threads(&self) -> Option<Arc<ThreadPool>> {
        let mut started = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if started.process != process::id() {
            let builder =
                ThreadPoolBuilder::new().num_threads(started.threads.current_num_threads());
            *started = Started { process: process::id(), threads: builder.build().ok()?.into() };
        }
        Some(Arc::clone(&started.threads))
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        if self.process != process::id() {
            // Ending the parent's pool would take locks that its threads may have held.
            mem::forget(Arc::clone(&self.threads));
        }
    }
}
