//! What the kernels count: for one position, and for all its children at once.

use tilewright_simd::VectorPath;

use crate::{Bitboard, Move, Position, kernels};

/// How many placements each side has, as if it were that side's turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Mobility {
    /// Those of the side to move.
    pub mover: u16,
    /// Those of the other side.
    pub opponent: u16,
    /// Those that at least one side has. Less one side's, it is what only the other side has.
    pub either: u16,
}

/// Where each side can play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// How many placements there are.
    pub mobility: Mobility,
    /// The cells that a placement of the side to move covers.
    pub mover: Bitboard,
    /// The cells that a placement of the other side covers.
    pub opponent: Bitboard,
    /// The cells that any tetromino could cover. The other empty cells stay empty until a clear.
    pub live: Bitboard,
}

/// A position's [mobility](Position::mobility) and [lead](Position::lead).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Tally {
    /// How many placements each side has.
    pub mobility: Mobility,
    /// The mover's tokens less the opponent's.
    pub lead: i16,
}

/// How much a [`Lookahead`] works out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Detail {
    /// Each child's whole tally.
    Full,
    /// All but [`Mobility::either`], which is left at zero.
    Sides,
    /// That, but no tallies for the moves that clear a line, which are the dearest.
    QuietSides,
}

/// Room for the [`Tally`] of every child of a position. Filling it is several times faster than
/// playing and counting each move.
///
/// It is 23 kB large, so keep one and use it again.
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
pub struct Lookahead {
    pub(crate) moves: [Move; Move::COUNT],
    pub(crate) tallies: [Tally; Move::COUNT],
}

impl Lookahead {
    /// An empty buffer.
    #[expect(clippy::large_stack_arrays, reason = "the rules never allocate; callers may box it")]
    pub fn new() -> Self {
        Self { moves: [Move(0); Move::COUNT], tallies: [Tally::default(); Move::COUNT] }
    }

    /// Every legal move, and beside it the tally of the position that it leads to, in which the
    /// other side is the mover. Moves that clear a line come last.
    #[inline]
    pub fn children(&mut self, position: &Position) -> (&[Move], &[Tally]) {
        self.children_in(position, Detail::Full)
    }

    /// The same, but faster if less [`Detail`] will do.
    #[inline]
    #[doc(hidden)]
    pub fn children_in(&mut self, position: &Position, detail: Detail) -> (&[Move], &[Tally]) {
        let [moves, tallies] = if position.at_limit() {
            [0; 2]
        } else {
            kernels::tally_children(VectorPath::active(), &position.board, detail, self)
        };
        (&self.moves[..moves], &self.tallies[..tallies])
    }
}

impl Default for Lookahead {
    fn default() -> Self {
        Self::new()
    }
}
