//! What the kernels count.

use crate::{Bitboard, Move};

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
#[doc(alias("Coverage", "Attacks"))]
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

/// A position's [mobility](crate::Position::mobility) and [lead](crate::Position::lead).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[doc(alias = "MoveCounts")]
pub struct Tally {
    /// How many placements each side has.
    pub mobility: Mobility,
    /// The mover's tokens less the opponent's.
    pub lead: i16,
}

/// How much a [`Lookahead`](crate::Lookahead) works out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// Each child's whole tally.
    Full,
    /// All but [`Mobility::either`], which is left at zero.
    Sides,
    /// That, but no tallies for the moves that clear a line, which are the dearest.
    QuietSides,
}

/// Tallies are written two at a time.
const ROOM: usize = Move::COUNT.next_multiple_of(2);

/// Room for every move of a position, and for the tally of the position that each leads to.
#[derive(Clone, Debug)]
pub(crate) struct ChildTallies {
    pub(crate) moves: [Move; ROOM],
    pub(crate) tallies: [Tally; ROOM],
}

impl ChildTallies {
    #[expect(clippy::large_stack_arrays, reason = "the rules never allocate; callers may box it")]
    pub(crate) fn new() -> Self {
        Self { moves: [Move(0); ROOM], tallies: [Tally::default(); ROOM] }
    }

    /// Writes `moves` from `start` on, and says where they end.
    #[inline]
    pub(crate) fn append(&mut self, start: usize, moves: impl Iterator<Item = Move>) -> usize {
        moves.fold(start, |end, mv| {
            self.moves[end] = mv;
            end + 1
        })
    }
}
