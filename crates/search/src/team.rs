//! The threads of a search.

use crate::crew::{Alone, Crew};
#[cfg(feature = "threads")]
use crate::pool::Pool;

/// The calling thread, and a pool for any others.
#[derive(Debug)]
#[doc(alias = "ThreadPool")]
pub struct Team {
    pub(crate) size: usize,
    #[cfg(feature = "threads")]
    pub(crate) pool: Option<Pool>,
}

impl Default for Team {
    /// The calling thread alone.
    fn default() -> Self {
        Self {
            size: 1,
            #[cfg(feature = "threads")]
            pool: None,
        }
    }
}

impl Crew for Team {
    fn size(&self) -> usize {
        self.size
    }

    fn run<T: Send>(&self, members: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        #[cfg(feature = "threads")]
        if let (Some(pool), [leader, helpers @ ..]) = (&self.pool, &mut *members)
            && !helpers.is_empty()
            && let Some(pool) = pool.threads()
        {
            return pool.in_place_scope(|scope| {
                for (index, helper) in helpers.iter_mut().enumerate() {
                    let work = &work;
                    scope.spawn(move |_| work(index + 1, helper));
                }
                work(0, leader);
            });
        }
        Alone.run(members, work);
    }
}
