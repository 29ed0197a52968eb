//! A rayon pool as the crew of a beam search.

use rayon::prelude::{IndexedParallelIterator, IntoParallelRefMutIterator, ParallelIterator};

use super::Crew;

impl Crew for rayon::ThreadPool {
    fn size(&self) -> usize {
        self.current_num_threads()
    }

    fn run<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        self.install(|| items.par_iter_mut().enumerate().for_each(|(i, item)| work(i, item)));
    }
}
