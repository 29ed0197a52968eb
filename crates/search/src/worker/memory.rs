//! What outlasts a search on each thread.

use smallvec::SmallVec;
use tilewright_core::TwoPlayer;

use super::{MAX_PLY, Variation};
use crate::cache::Cache;
use crate::hints::Hints;
use crate::{Children, Evaluator, Score};

/// What a thread keeps from one search to the next.
pub(crate) struct Memory<G: TwoPlayer, E> {
    pub(crate) evaluator: E,
    pub(crate) cache: Cache,
    pub(super) hints: Hints<G>,
    pub(super) plies: Vec<PlyMemory<G::Move>>,
}

#[derive(Clone)]
pub(super) struct PlyMemory<M> {
    pub(super) children: Children<M>,
    pub(super) line: Variation<M>,
    /// Whether the last node here that looked at all its moves was not cut off.
    pub(super) failed_low: bool,
}

impl<G: TwoPlayer, E: Evaluator<G>> Memory<G, E> {
    pub(crate) fn new(evaluator: E) -> Self {
        let ply =
            PlyMemory { children: Children::default(), line: SmallVec::new(), failed_low: false };
        Self { evaluator, cache: Cache::new(), hints: Hints::new(), plies: vec![ply; MAX_PLY + 1] }
    }

    #[inline]
    pub(super) fn cached_score(&mut self, position: &G) -> Score {
        self.cache.score(position.key(), || self.evaluator.score(position))
    }

    pub(crate) fn reset(&mut self, root: &G) {
        self.evaluator.reset(root);
        self.hints.clear();
        self.plies.iter_mut().for_each(|ply| ply.failed_low = false);
    }
}
