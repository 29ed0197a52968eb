//! Shifts round the torus, for one bitboard or a vector of them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::SIZE;

pub(crate) const ALL: u128 = (1 << (SIZE * SIZE)) - 1;
pub(crate) const TOP_ROW: u128 = (1 << SIZE) - 1;
pub(crate) const LEFT_COLUMN: u128 = ALL / TOP_ROW;
pub(crate) const RIGHT_COLUMN: u128 = LEFT_COLUMN << 10;

/// One or more bitboards, worked on side by side.
///
/// A shift leaves noise in the seven spare bits, which vanishes in the AND with an unshifted board
/// that every use ends in. A shift north or south must be given none.
pub(crate) trait Boards:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// As many copies of `bits` as `self` has boards.
    fn filled(self, bits: u128) -> Self;

    /// Each board rotated, by 1 to 63 bits either way; positive is towards bit 0.
    fn rotated(self, bits: i32) -> Self;

    /// A shift by `step` bits, but by `wrap` bits on the edge where the torus closes.
    #[inline(always)]
    fn shifted(self, step: i32, edge: u128, wrap: i32) -> Self {
        let edge = self.filled(edge);
        (self.rotated(step) & !edge) | (self.rotated(wrap) & edge)
    }

    /// The cells whose neighbour to the north is in the set.
    fn north(self) -> Self;

    fn south(self) -> Self;

    #[inline(always)]
    fn west(self) -> Self {
        self.shifted(-1, LEFT_COLUMN, 10)
    }

    #[inline(always)]
    fn east(self) -> Self {
        self.shifted(1, RIGHT_COLUMN, -10)
    }

    /// The cells with a neighbour in the set.
    #[inline(always)]
    fn beside(self) -> Self {
        self.north() | self.south() | self.west() | self.east()
    }
}

impl Boards for u128 {
    #[inline(always)]
    fn filled(self, bits: u128) -> Self {
        bits
    }

    #[inline(always)]
    fn rotated(self, bits: i32) -> Self {
        self.rotate_right(bits.rem_euclid(128) as u32)
    }

    #[inline(always)]
    fn north(self) -> Self {
        self << 11 | self >> 110
    }

    #[inline(always)]
    fn south(self) -> Self {
        self >> 11 | self << 110
    }
}
