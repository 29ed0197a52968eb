//! Sets of moves.

use std::fmt;

use crate::shapes::SHAPE_COUNT;
use crate::{Bitboard, Cells, Move};

/// A set of moves, held as one bitboard of anchors for each shape, so that its size is a popcount.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct MoveSet(pub(crate) [Bitboard; SHAPE_COUNT]);

impl MoveSet {
    /// The number of moves.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().map(|anchors| anchors.count() as usize).sum()
    }

    /// Whether there is no move.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|anchors| anchors.is_empty())
    }

    /// Whether `mv` is in the set.
    #[inline]
    pub fn contains(&self, mv: Move) -> bool {
        let (shape, anchor) = mv.shape_and_anchor();
        self.0[shape].contains(anchor)
    }

    /// Adds those of `moves` that cover all of `cells`, of which there is at least one.
    #[inline(always)]
    pub(crate) fn add_covering(&mut self, moves: &Self, cells: Bitboard) {
        let first = Bitboard(cells.0 & cells.0.wrapping_neg());
        // No cell of a shape is more than two steps from its anchor.
        let anchors = first | first.neighbours() | first.neighbours().neighbours();
        for (shape, (found, &legal)) in self.0.iter_mut().zip(&moves.0).enumerate() {
            for anchor in legal & anchors {
                if (cells & !Move::new(shape, anchor).mask()).is_empty() {
                    *found |= anchor.into();
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn without(&self, others: &Self) -> Self {
        let mut rest = self.clone();
        for (anchors, others) in rest.0.iter_mut().zip(&others.0) {
            anchors.0 &= !others.0;
        }
        rest
    }
}

impl IntoIterator for MoveSet {
    type Item = Move;
    type IntoIter = Moves;

    #[inline]
    fn into_iter(self) -> Moves {
        Moves { anchors: self.0[0].into_iter(), shape: 0, set: self }
    }
}

impl fmt::Debug for MoveSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.clone()).finish()
    }
}

/// The moves of a [`MoveSet`], in ascending order.
#[derive(Clone, Debug)]
pub struct Moves {
    set: MoveSet,
    shape: usize,
    anchors: Cells,
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        loop {
            if let Some(anchor) = self.anchors.next() {
                return Some(Move::new(self.shape, anchor));
            }
            self.anchors = self.set.0.get(self.shape + 1)?.into_iter();
            self.shape += 1;
        }
    }

    #[inline]
    fn fold<T, F: FnMut(T, Move) -> T>(self, mut folded: T, mut step: F) -> T {
        let later = self.set.0[self.shape + 1..].iter().map(|anchors| anchors.into_iter());
        for (shape, anchors) in (self.shape..).zip(std::iter::once(self.anchors).chain(later)) {
            folded = anchors.fold(folded, |folded, anchor| step(folded, Move::new(shape, anchor)));
        }
        folded
    }
}
