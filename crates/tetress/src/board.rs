//! The part of a position that the kernels work on.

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
