//! A set of placements, held as bitboards.

use std::fmt;

use tilewright_simd::vectorized;

use crate::grid::{Grid, ones};
use crate::kernels::Anchors;
use crate::{Bitboard, Cell, Move, Variant};

/// Placements, on the stack: for each orientation, the cells at which it may go.
///
/// They come in the order of their indices, so smallest piece first. A pass is never among them.
#[derive(Clone)]
pub struct MoveSet<V: Variant>(pub(crate) Anchors<V::Grid>);

impl<V: Variant> MoveSet<V> {
    pub(crate) const EMPTY: Self = Self(Anchors { by_shape: [V::Grid::EMPTY; _], filled: [0; _] });

    /// The number of placements.
    pub fn len(&self) -> usize {
        vectorized(
            #[inline(always)]
            || self.0.by_shape.iter().map(|&anchors| Bitboard::<V>(anchors).count() as usize).sum(),
        )
    }

    /// Whether there is no placement.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.filled == [0; _]
    }

    /// The placement that has `index` others before it, found without listing them.
    pub fn get(&self, mut index: usize) -> Option<Move<V>> {
        vectorized(
            #[inline(always)]
            || {
                for (shape, &anchors) in self.0.by_shape.iter().enumerate() {
                    let anchors = Bitboard(anchors);
                    match index.checked_sub(anchors.count() as usize) {
                        Some(rest) => index = rest,
                        None => return anchors.iter().nth(index).map(|at| Move::new(shape, at)),
                    }
                }
                None
            },
        )
    }

    /// The placements.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Move<V>> + Clone {
        self.0.by_shape.iter().enumerate().flat_map(|(shape, &anchors)| {
            Bitboard(anchors).iter().map(move |anchor| Move::new(shape, anchor))
        })
    }

    /// Calls `visit` with each placement. It is faster than [`iter`](Self::iter), since it never
    /// looks at an empty word.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Move<V>)) {
        for (group, &filled) in self.0.filled.as_chunks().0.iter().enumerate() {
            for place in ones(u64::from_le_bytes(filled)) {
                let (shape, word) = (8 * group + place / 8, place % 8);
                for bit in ones(self.0.by_shape[shape].word(word)) {
                    visit(Move::new(shape, Cell::from_bit(64 * word + bit)));
                }
            }
        }
    }
}

impl<V: Variant> fmt::Debug for MoveSet<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
