//! A node's moves, scored, and handed out best first.

use crate::Score;

/// Below every score: marks a move that has been handed out.
const TAKEN: Score = Score(i16::MIN);

/// Moves are sorted this many at a time, since the last are seldom needed.
const BATCH: usize = 32;

/// The moves of one position, each with a score for the side that plays it.
#[derive(Clone, Debug)]
#[doc(alias("MoveList", "MovePicker"))]
pub struct Children<M> {
    moves: Vec<M>,
    scores: Vec<Score>,
    /// The moves that are left, each as its score above the complement of its place.
    order: Vec<i32>,
    /// How many at the end of that are the best, in ascending order.
    sorted: usize,
    /// Whether `order` has been filled.
    has_order: bool,
    /// Where [`take_next`](Self::take_next) goes on.
    next: usize,
    visited: Option<usize>,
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

    /// Says how many positions were looked at to score the moves, if not one for each.
    #[inline]
    pub fn count_visited(&mut self, positions: usize) {
        self.visited = Some(positions);
    }

    pub(crate) fn nodes(&self) -> usize {
        self.visited.unwrap_or(self.len())
    }

    pub(crate) fn len(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn clear(&mut self) {
        self.moves.clear();
        self.scores.clear();
        self.order.clear();
        (self.sorted, self.has_order, self.next) = (0, false, 0);
        self.visited = None;
    }

    /// Drops the moves that `skips` picks. None may have been handed out.
    #[inline]
    pub(crate) fn skip(&mut self, skips: impl Fn(M) -> bool) {
        for (score, &mv) in self.scores.iter_mut().zip(&self.moves) {
            if skips(mv) {
                *score = TAKEN;
            }
        }
    }

    /// Adds a bonus to each score that is an estimate.
    #[inline]
    pub(crate) fn adjust(&mut self, bonus: impl Fn(M) -> i32) {
        for (score, &mv) in self.scores.iter_mut().zip(&self.moves) {
            if !score.is_decisive() {
                *score = Score::from_value(score.value() + bonus(mv));
            }
        }
    }

    /// Replaces each estimate with how far it lies from the best, in other units.
    #[inline]
    pub(crate) fn rescale(&mut self, convert: impl Fn(i32) -> i32) {
        let Some(best) = self.best_score().filter(|best| !best.is_decisive()) else { return };
        for score in &mut self.scores {
            if !score.is_decisive() {
                *score = Score::from_value(convert(score.value() - best.value()));
            }
        }
    }

    /// The best score, with no move handed out.
    #[inline]
    pub(crate) fn best_score(&self) -> Option<Score> {
        Some(best_of(&self.scores)).filter(|&best| best != TAKEN)
    }

    /// The first move with this score.
    #[inline]
    pub(crate) fn scoring(&self, score: Score) -> Option<M> {
        self.iter().find_map(|(mv, its_score)| (its_score == score).then_some(mv))
    }

    /// Hands out the earliest move left. It cannot be followed by [`take_best`](Self::take_best).
    #[inline]
    pub(crate) fn take_next(&mut self) -> Option<(M, Score)> {
        let skipped = self.scores[self.next..].iter().position(|&score| score != TAKEN)?;
        self.next += skipped + 1;
        Some((self.moves[self.next - 1], self.scores[self.next - 1]))
    }

    /// Hands out the best move left, the earliest of equals. Nothing may be added afterwards.
    #[inline]
    pub(crate) fn take_best(&mut self) -> Option<(M, Score)> {
        if !self.has_order {
            self.find_best();
        } else if self.sorted == 0 {
            self.sort_batch();
        }
        let key = self.order.pop().filter(|key| key >> 16 != TAKEN.0.into())?;
        self.sorted -= 1;
        let place = usize::from(!key as u16);
        Some((self.moves[place], std::mem::replace(&mut self.scores[place], TAKEN)))
    }

    /// The first move often cuts off, so it is found without sorting.
    fn find_best(&mut self) {
        let key =
            |(place, score): (usize, &Score)| i32::from(score.0) << 16 | i32::from(!place as u16);
        self.order.extend(self.scores.iter().enumerate().map(key));
        let best = self.order.iter().copied().fold(i32::MIN, i32::max);
        if let Some(place) = self.order.iter().position(|&key| key == best) {
            self.order.swap(place, self.scores.len() - 1);
        }
        (self.sorted, self.has_order) = (1, true);
    }

    fn sort_batch(&mut self) {
        let start = self.order.len().saturating_sub(BATCH);
        if start > 0 {
            self.order.select_nth_unstable(start);
        }
        self.order[start..].sort_unstable();
        self.sorted = self.order.len() - start;
    }
}

#[inline]
fn best_of(scores: &[Score]) -> Score {
    Score(scores.iter().fold(TAKEN.0, |best, score| best.max(score.0)))
}

impl<M> Default for Children<M> {
    fn default() -> Self {
        let (moves, scores, order) = Default::default();
        Self { moves, scores, order, sorted: 0, has_order: false, next: 0, visited: None }
    }
}
