//! Long work that leaves the interpreter free, and that Ctrl-C ends.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use tilewright::search::StopHandle;

use crate::errors::refusal;

const SIGNAL_PERIOD: Duration = Duration::from_millis(20);

/// Python's functions may recurse as deeply here as on its own threads.
const STACK_BYTES: usize = 8 << 20;

/// Stops the work at the first exception, whether from a signal or a callback, and then raises it.
#[derive(Clone, Default)]
pub struct Interrupt {
    pub stop: StopHandle,
    raised: Arc<Mutex<Option<PyErr>>>,
    /// A function that raises once the work is no longer wanted.
    check: Option<Arc<Py<PyAny>>>,
}

impl Interrupt {
    pub fn checking(check: Option<Py<PyAny>>) -> Self {
        Self { check: check.map(Arc::new), ..Self::default() }
    }

    /// Does `work` on another thread, since only this one can hear of signals.
    pub fn run_watched<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> anyhow::Result<T> + Send,
    ) -> PyResult<T> {
        let outcome = py.detach(|| {
            thread::scope(|scope| {
                let (alive, ended) = mpsc::channel::<()>();
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, move || {
                    let _alive = alive;
                    // Callbacks then share one thread state, with its thread-local values.
                    Python::attach(|py| py.detach(work))
                })?;
                while ended.recv_timeout(SIGNAL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                    #[expect(clippy::redundant_closure_for_method_calls, reason = "lifetimes")]
                    self.attempt(|py| py.check_signals());
                    self.check.iter().for_each(|check| self.call(check, ()));
                }
                worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        });
        self.conclude(outcome)
    }

    /// Does `work` on this thread. Only its callbacks can hear of signals.
    pub fn run_here<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> anyhow::Result<T> + Send,
    ) -> PyResult<T> {
        self.conclude(py.detach(work))
    }

    fn conclude<T>(&self, outcome: anyhow::Result<T>) -> PyResult<T> {
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| outcome.map_err(refusal), Err)
    }

    /// Runs some Python from any thread. An exception gives `None`, and stops the work.
    pub fn attempt<T>(&self, code: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        let keep_first = |error| {
            self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            self.stop.stop();
        };
        Python::try_attach(code)?.map_err(keep_first).ok()
    }

    /// Calls a function whose result doesn't matter.
    pub fn call(&self, function: &Py<PyAny>, arguments: impl for<'py> PyCallArgs<'py>) {
        self.attempt(|py| function.call1(py, arguments).map(drop));
    }
}
