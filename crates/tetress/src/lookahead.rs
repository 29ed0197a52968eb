//! Counting for all the children of a position at once.

use tilewright_simd::VectorPath;

use crate::kernels::Recent;
use crate::tally::{ChildTallies, Detail, Tally};
use crate::{Move, Position, kernels};

/// Room for the [`Tally`] of every child of a position. Filling it is several times faster than
/// playing and counting each move.
///
/// Keep one and use it again. It is 76 kB large, and it remembers work that the children and siblings
/// of a position can use.
///
/// ```
/// use tilewright_tetress::{Lookahead, Position};
///
/// let mut lookahead = Lookahead::new();
/// let (moves, tallies) = lookahead.children(&Position::default());
///
/// let mut child = Position::default();
/// child.play(moves[7]);
/// assert_eq!(tallies[7].mobility, child.mobility());
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "BatchMobility")]
pub struct Lookahead {
    out: ChildTallies,
    recent: Recent,
}

impl Lookahead {
    /// An empty buffer.
    pub fn new() -> Self {
        Self { out: ChildTallies::new(), recent: Recent::EMPTY }
    }

    /// Every legal move, and beside it the tally of the position that it leads to, in which the
    /// other side is the mover. Moves that clear a line come last.
    #[inline]
    pub fn children(&mut self, position: &Position) -> (&[Move], &[Tally]) {
        self.children_in(position, Detail::Full)
    }

    /// The same, but faster if less [`Detail`] will do.
    #[inline]
    pub fn children_in(&mut self, position: &Position, detail: Detail) -> (&[Move], &[Tally]) {
        let [moves, tallies] = if position.at_limit() {
            [0; 2]
        } else {
            kernels::tally_children(
                VectorPath::active(),
                &position.board,
                detail,
                &mut self.recent,
                &mut self.out,
            )
        };
        (&self.out.moves[..moves], &self.out.tallies[..tallies])
    }
}

impl Default for Lookahead {
    fn default() -> Self {
        Self::new()
    }
}
