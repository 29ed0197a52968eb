//! What a thread has at hand while it searches.

use std::sync::atomic::AtomicBool;

use tilewright_core::TwoPlayer;

use crate::alphabeta::busy::BusyNodes;
use crate::alphabeta::selectivity::PLY;
use crate::alphabeta::table::TranspositionTable;
use crate::alphabeta::thread_data::ThreadData;
use crate::control::{Control, NodeCounter};
use crate::{Evaluator, Selectivity};

/// From this depth on, threads keep out of each other's subtrees.
pub(super) const SHARING_DEPTH: i32 = 2 * PLY;

/// What all threads of a search look at.
#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) table: &'a TranspositionTable,
    pub(crate) control: &'a Control,
    pub(crate) selectivity: Option<&'a Selectivity>,
    /// Present when more than one thread searches.
    pub(crate) busy: Option<&'a BusyNodes>,
}

pub(crate) struct Worker<'a, G: TwoPlayer, E> {
    pub(super) shared: Shared<'a>,
    pub(super) data: &'a mut ThreadData<G, E>,
    /// Set when another thread has finished the root move that this one is on.
    pub(super) aborted: &'a AtomicBool,
    pub(super) counter: NodeCounter,
    /// With this depth or less, no position is searched, however few moves it has.
    pub(super) horizon: i32,
    /// How often a score has rested on an estimate. A subtree that adds nothing is solved.
    pub(crate) estimates: u64,
}

impl<'a, G: TwoPlayer, E: Evaluator<G>> Worker<'a, G, E> {
    pub(crate) fn new(
        shared: Shared<'a>,
        data: &'a mut ThreadData<G, E>,
        aborted: &'a AtomicBool,
    ) -> Self {
        let horizon = shared.selectivity.map_or(0, |rules| -rules.tight_reach);
        Self { shared, data, aborted, counter: NodeCounter::default(), horizon, estimates: 0 }
    }

    pub(crate) fn flush_nodes(&mut self) {
        self.counter.flush(self.shared.control);
    }
}
