//! How a search is given its threads. This module uses the standard library alone.

/// The threads of a search.
#[doc(alias("ThreadPool", "Executor"))]
pub trait Crew {
    /// How many there are.
    fn size(&self) -> usize;

    /// Calls `work` with each item and its index, all at once if it can.
    fn run<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync);
}

/// The calling thread alone.
#[derive(Clone, Copy, Debug)]
#[doc(alias = "SingleThread")]
pub struct Alone;

impl Crew for Alone {
    fn size(&self) -> usize {
        1
    }

    fn run<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }
}
