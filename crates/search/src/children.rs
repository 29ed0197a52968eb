//! A node's moves, scored, and handed out best first.

use crate::Score;

/// Below every score: marks a move that has been handed out.
const TAKEN: Score = Score(i16::MIN);

/// Scores are searched for their maximum this many at a time, which compiles to vector code.
const BLOCK: usize = 16;

/// The moves of one position, each with a score for the side that plays it.
#[derive(Clone, Debug)]
pub struct Children<M> {
    moves: Vec<M>,
    scores: Vec<Score>,
    /// The best score left in each block, so that a pick reads these and one block.
    block_bests: Vec<Score>,
}

impl<M: Copy> Children<M> {
    /// Adds a move.
    #[inline]
    pub fn push(&mut self, mv: M, score: Score) {
        self.moves.push(mv);
        self.scores.push(score);
    }

    /// Adds several moves, and lends their scores to be filled in.
    #[inline]
    pub fn extend(&mut self, moves: &[M]) -> &mut [Score] {
        let start = self.moves.len();
        self.moves.extend_from_slice(moves);
        self.scores.resize(self.moves.len(), Score::DRAW);
        &mut self.scores[start..]
    }

    /// The moves with their scores, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (M, Score)> {
        self.moves.iter().copied().zip(self.scores.iter().copied())
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn clear(&mut self) {
        self.moves.clear();
        self.scores.clear();
        self.block_bests.clear();
    }

    /// Hands out the best move left, the earliest of equals. Nothing may be added afterwards.
    #[inline]
    pub(crate) fn take_best(&mut self) -> Option<(M, Score)> {
        if self.block_bests.is_empty() {
            self.scores.resize(self.moves.len().next_multiple_of(BLOCK), TAKEN);
            self.block_bests.extend(self.scores.as_chunks().0.iter().map(block_best));
        }
        let best = self.block_bests.iter().copied().fold(TAKEN, Score::max);
        if best == TAKEN {
            return None;
        }
        let block = self.block_bests.iter().position(|&score| score == best)?;
        let scores = &mut self.scores.as_chunks_mut::<BLOCK>().0[block];
        let place = scores.iter().position(|&score| score == best)?;
        scores[place] = TAKEN;
        self.block_bests[block] = block_best(scores);
        Some((self.moves[block * BLOCK + place], best))
    }
}

#[inline]
fn block_best(scores: &[Score; BLOCK]) -> Score {
    Score(scores.iter().fold(TAKEN.0, |best, score| best.max(score.0)))
}

impl<M> Default for Children<M> {
    fn default() -> Self {
        Self { moves: Vec::new(), scores: Vec::new(), block_bests: Vec::new() }
    }
}
