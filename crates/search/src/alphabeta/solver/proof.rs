//! What a solver is asked, and what it answers.

use std::time::Duration;

use crate::Score;

/// How much a [`Solver`](crate::Solver) is to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Who wins, if anyone.
    #[doc(alias = "weak")]
    Winner,
    /// The exact distance of the win or the loss, or the exact margin in a game that has one.
    #[doc(alias = "strong")]
    Exact,
    /// The exact score if it lies strictly between these two, and otherwise on which side it lies.
    Window(Score, Score),
}

impl Goal {
    pub(super) fn window(self) -> (Score, Score) {
        match self {
            Self::Winner => (Score(-1), Score(1)),
            Self::Exact => (-Score::INFINITE, Score::INFINITE),
            Self::Window(alpha, beta) => (alpha.min(beta), beta.max(alpha)),
        }
    }
}

/// What a [`Solver`](crate::Solver) has proven. It is all true, however early it was stopped.
///
/// Scores are for the side to move: points in a game with a margin, and otherwise wins, losses and
/// the draw. A bound of +1 there says only that the game is won, and one of −1 that it is lost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof<M> {
    /// The position is worth at least this.
    pub lower: Score,
    /// The position is worth at most this.
    pub upper: Score,
    /// A move that is worth at least `lower`.
    pub best_move: M,
    /// Whether the [`Goal`] was reached.
    pub complete: bool,
    /// The work of all threads, as a [limit](crate::Limits::nodes) counts it: the positions
    /// searched, and the moves that were scored or looked up in a batch.
    pub nodes: u64,
    /// The positions that all threads stepped into, without the moves that were only ranked.
    pub positions: u64,
    /// How long it took.
    pub elapsed: Duration,
}

impl<M> Proof<M> {
    /// The same proof, with its move in another form.
    pub fn map<N>(self, convert: impl FnOnce(M) -> N) -> Proof<N> {
        let Self { lower, upper, best_move, complete, nodes, positions, elapsed } = self;
        Proof { lower, upper, best_move: convert(best_move), complete, nodes, positions, elapsed }
    }

    /// The exact score, if the bounds have met.
    pub fn score(&self) -> Option<Score> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// Whether the side to move wins (`Greater`), draws or loses, if that is known.
    pub fn sign(&self) -> Option<std::cmp::Ordering> {
        let [lower, upper] = [self.lower, self.upper].map(|bound| bound.cmp(&Score::DRAW));
        (lower == upper).then_some(lower)
    }
}
