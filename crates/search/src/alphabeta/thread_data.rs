//! What outlasts a search on each thread.

use smallvec::SmallVec;
use tilewright_core::TwoPlayer;

use super::eval_cache::EvalCache;
use super::history::MoveHistory;
use super::lasting_history::LastingHistory;
use super::node::{MAX_PLY, Variation};
use super::order::MoveStack;
use crate::{Children, Evaluator, Score};

/// What a thread keeps from one search to the next.
pub(crate) struct ThreadData<G: TwoPlayer, E> {
    pub(crate) evaluator: E,
    pub(crate) cache: EvalCache,
    pub(super) history: MoveHistory<G>,
    pub(super) lasting: LastingHistory,
    pub(super) moves: MoveStack<G::Move>,
    pub(super) stack: Vec<StackEntry<G::Move>>,
}

#[derive(Clone)]
pub(super) struct StackEntry<M> {
    pub(super) children: Children<M>,
    pub(super) line: Variation<M>,
    /// The key of the position here, in a game that can repeat.
    pub(super) key: u64,
    /// Whether the last node here that looked at all its moves was not cut off.
    pub(super) failed_low: bool,
}

impl<G: TwoPlayer, E: Evaluator<G>> ThreadData<G, E> {
    pub(crate) fn new(evaluator: E) -> Self {
        let ply = StackEntry {
            children: Children::default(),
            line: SmallVec::new(),
            key: 0,
            failed_low: false,
        };
        Self {
            evaluator,
            cache: EvalCache::default(),
            history: MoveHistory::new(),
            lasting: LastingHistory::new::<G>(),
            moves: MoveStack::new(),
            stack: vec![ply; MAX_PLY + 1],
        }
    }

    #[inline]
    pub(super) fn cached_score(&mut self, position: &G) -> Score {
        self.cache.score(position.key(), || self.evaluator.score(position))
    }

    pub(crate) fn reset(&mut self, root: &G) {
        self.evaluator.reset(root);
        self.history.clear();
        self.stack[0].key = root.key();
        self.stack.iter_mut().for_each(|ply| ply.failed_low = false);
    }
}
