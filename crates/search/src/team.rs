//! The threads of a search. Without the feature `threads`, this uses the standard library alone,
//! and compiles in edition 2021, for bots that are bundled into one file.

#[cfg(feature = "threads")]
use crate::pool::Pool;

/// The threads of a search: the calling one, and a pool for any others.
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

impl Team {
    /// How many threads it has.
    pub fn size(&self) -> usize {
        self.size.max(1)
    }

    /// Calls `lead` on this thread, and at the same time `help` on each of the others.
    pub fn together(&self, lead: impl FnOnce(), help: impl Fn() + Sync) {
        #[cfg(feature = "threads")]
        if let Some(pool) = self.helping_pool(self.size) {
            return pool.in_place_scope(|scope| {
                (1..self.size).for_each(|_| scope.spawn(|_| help()));
                lead();
            });
        }
        drop(help);
        lead();
    }

    /// Calls `work` with each member and its index, all at once if there are threads for it.
    #[cfg_attr(not(feature = "threads"), expect(clippy::unused_self, reason = "it has no pool"))]
    pub(crate) fn run<T: Send>(&self, members: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        #[cfg(feature = "threads")]
        if let (Some(pool), [leader, helpers @ ..]) =
            (self.helping_pool(members.len()), &mut *members)
        {
            return pool.in_place_scope(|scope| {
                for (index, helper) in helpers.iter_mut().enumerate() {
                    let work = &work;
                    scope.spawn(move |_| work(index + 1, helper));
                }
                work(0, leader);
            });
        }
        members.iter_mut().enumerate().for_each(|(index, member)| work(index, member));
    }

    #[cfg(feature = "threads")]
    fn helping_pool(&self, members: usize) -> Option<std::sync::Arc<rayon::ThreadPool>> {
        self.pool.as_ref().filter(|_| members > 1)?.threads()
    }
}
