//! Where each shape fits.
//!
//! A side's moves are the fits in the empty cells, less the fits in the empty cells that do not
//! touch its tokens.

use fearless_simd::Simd;

use super::pair::Pair;
use crate::board::Board;
use crate::shapes::{Offset, SHAPES, for_each_shape};
use crate::torus::Boards;
use crate::{Bitboard, MoveSet};

/// A set of cells, and a shifted copy of it for each [`Offset`].
struct Room<B> {
    cells: B,
    shifted: [B; Offset::COUNT],
}

impl<B: Boards> Room<B> {
    #[inline(always)]
    fn new(cells: B) -> Self {
        let (north, south, east) = (cells.north(), cells.south(), cells.east());
        let shifted = [
            north,
            south,
            cells.west(),
            east,
            north.west(),
            north.east(),
            south.west(),
            south.east(),
            // The one shape that has the far cell has the near one too.
            (south & cells).south(),
            east.east(),
        ];
        Self { cells, shifted }
    }

    /// The anchors at which `shape` lies wholly in the set.
    #[inline(always)]
    fn fits(&self, shape: usize) -> B {
        let [a, b, c] = SHAPES[shape];
        self.cells & self.shifted[a as usize] & self.shifted[b as usize] & self.shifted[c as usize]
    }
}

pub(crate) fn legal_moves(board: &Board) -> MoveSet {
    let (empty, [foothold, _]) = (!board.occupied(), board.footholds());
    let (all, apart) = (Room::new(empty.0), Room::new(empty.0 & !foothold.0.beside()));
    let mut moves = MoveSet::default();
    for_each_shape!(shape => {
        moves.0[shape] = Bitboard(all.fits(shape) & !apart.fits(shape));
    });
    moves
}

/// Writes the placements that lie wholly in each of two sets of cells.
#[inline(always)]
pub(super) fn placements_in<S: Simd>(cells: Pair<S>, [first, second]: [&mut MoveSet; 2]) {
    let room = Room::new(cells);
    for_each_shape!(shape => {
        [first.0[shape], second.0[shape]] = room.fits(shape).boards();
    });
}

/// The placements that lie wholly in one set of cells.
#[inline(always)]
pub(super) fn live_placements<S: Simd>(simd: S, cells: Bitboard) -> MoveSet {
    let mut live = MoveSet::default();
    placements_in(Pair::new(simd, [cells; 2]), [&mut live, &mut MoveSet::default()]);
    live
}
