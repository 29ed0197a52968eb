//! The part of a position that the kernels work on.

use crate::torus::{Boards, LEFT_COLUMN, RIGHT_COLUMN, TOP_ROW};
use crate::{Bitboard, FREE_ACTIONS, Move};

/// The tokens as the side to move sees them, without a key to keep up.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub(crate) mover: Bitboard,
    pub(crate) opponent: Bitboard,
    pub(crate) actions: u32,
}

impl Board {
    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.mover | self.opponent
    }

    /// For the mover and the opponent, a set such that a piece must lie next to one of its cells:
    /// the side's tokens, or the whole board until it has made its free first move.
    #[inline(always)]
    pub(crate) fn footholds(&self) -> [Bitboard; 2] {
        let foothold = |tokens, action| if action < FREE_ACTIONS { Bitboard::FULL } else { tokens };
        [foothold(self.mover, self.actions), foothold(self.opponent, self.actions + 1)]
    }

    #[inline(always)]
    pub(crate) fn lead(&self) -> i16 {
        self.mover.count() as i16 - self.opponent.count() as i16
    }

    /// The cells that `mv` empties.
    #[inline(always)]
    pub(crate) fn cleared_by(&self, mv: Move) -> Bitboard {
        (self.occupied() | mv.mask()).full_lines()
    }

    /// The lines whose gaps lie side by side, with none `dead`: the last cell of each such row, and
    /// the first of each such column.
    #[inline(always)]
    pub(crate) fn lines_with_one_run(&self, dead: Bitboard) -> (u128, u64) {
        let empty = (!self.occupied()).0;
        let rows_with =
            |cells: u128| ((cells & !RIGHT_COLUMN) + (RIGHT_COLUMN - LEFT_COLUMN)) | cells;
        let starts = empty & !empty.west();
        // The extra cell keeps a row with no start from borrowing, and counts for nothing.
        let (any, guarded) = (rows_with(starts) & RIGHT_COLUMN, starts | RIGHT_COLUMN);
        let later_starts = starts & (guarded - LEFT_COLUMN);
        let rows = any & !rows_with(later_starts | dead.0);

        let starts = empty & !empty.north();
        let (mut once, mut spoilt) = (0, 0);
        for row in 0..11 {
            let (starts, dead) = ((starts >> (11 * row)) as u64, (dead.0 >> (11 * row)) as u64);
            (once, spoilt) = (once | starts, spoilt | (once & starts) | dead);
        }
        (rows, once & !spoilt & TOP_ROW as u64)
    }

    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let kept = !self.cleared_by(mv);
        Self {
            mover: self.opponent & kept,
            opponent: (self.mover | mv.mask()) & kept,
            actions: self.actions + 1,
        }
    }
}
