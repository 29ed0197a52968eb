//! The state of one node while its moves are searched.

use smallvec::SmallVec;

use super::selectivity::Reductions;
use super::table::{Bound, Entry};
use crate::Score;

/// No line is searched further than this.
pub(crate) const MAX_PLY: usize = 200;

pub(crate) type Variation<M> = SmallVec<[M; 16]>;

/// The scores between which a search must be exact, and beyond which a bound will do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    /// Asks only whether the score is above `alpha`.
    #[inline]
    pub(crate) fn null(alpha: Score) -> Self {
        Self { alpha, beta: Score(alpha.0 + 1) }
    }

    pub(crate) fn above(alpha: Score) -> Self {
        Self { alpha, beta: Score::INFINITE }
    }

    /// The window as the other side sees it, if the turn `passes`.
    #[inline]
    pub(crate) fn flipped_if(self, passes: bool) -> Self {
        if passes { Self { alpha: -self.beta, beta: -self.alpha } } else { self }
    }

    /// The part of the window that matters for a score from `lower` to `upper`.
    #[inline]
    pub(crate) fn around(self, lower: Score, upper: Score) -> Self {
        Self { alpha: self.alpha.max(lower.plus(-1)), beta: self.beta.min(upper.plus(1)) }
    }

    /// Whether `score` is a win or a loss beyond the window, which no estimate can have faked.
    #[inline]
    pub(crate) fn is_proven_cutoff(self, score: Score) -> bool {
        (score.is_win() && score >= self.beta) || (score.is_loss() && score <= self.alpha)
    }

    #[inline]
    pub(crate) fn is_open(self) -> bool {
        self.alpha.0 + 1 < self.beta.0
    }

    /// What a search in this window has shown by returning `score`.
    #[inline]
    pub(crate) fn bound(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score <= self.alpha {
            Bound::Upper
        } else {
            Bound::Exact
        }
    }

    /// Whether `entry`, whose score is `score` from the root, answers a search to `depth`.
    #[inline]
    pub(crate) fn is_answered(self, entry: Entry, score: Score, depth: i32) -> bool {
        // The principal variation is searched again, so that its line is whole.
        let trusted = entry.proven
            || (entry.depth >= depth && !self.is_open())
            || self.is_proven_cutoff(score);
        trusted && (entry.bound == Bound::Exact || entry.bound == self.bound(score))
    }
}

pub(crate) struct Node<'a, G, M> {
    pub(crate) position: &'a G,
    pub(crate) ply: usize,
    pub(crate) depth: i32,
    /// Alpha rises as better moves are found.
    pub(crate) window: Window,
    pub(crate) reductions: Reductions,
    pub(crate) best_score: Score,
    /// The last move that raised alpha.
    pub(crate) best_move: Option<M>,
    pub(crate) moves_searched: usize,
    /// The position's own score, if the moves' gains are kept.
    pub(crate) evaluation: Option<Score>,
    /// The moves that were tried before the children were scored.
    pub(crate) early_moves: SmallVec<[M; 4]>,
}

impl<'a, G, M> Node<'a, G, M> {
    #[inline]
    pub(crate) fn new(
        position: &'a G,
        ply: usize,
        depth: i32,
        window: Window,
        reductions: Reductions,
    ) -> Self {
        Self {
            position,
            ply,
            depth,
            window,
            reductions,
            best_score: -Score::INFINITE,
            best_move: None,
            moves_searched: 0,
            evaluation: None,
            early_moves: SmallVec::new(),
        }
    }

    /// Whether a move has reached beta, so that the rest need no search.
    #[inline]
    pub(crate) fn is_cut_off(&self) -> bool {
        self.best_score >= self.window.beta
    }
}
