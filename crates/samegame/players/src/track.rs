//! Holds a sweep to a known game, outside the columns that it revises.
//!
//! A good game has had luck that the network cannot see, and a free sweep would lose it. The states
//! that its columns go through are its track. They are the same if far-apart moves change places.

use std::ops::Range;

use tilewright_samegame::{Board, Cells, MAX_SIDE, Move};

const SLOT_BITS: u32 = 14;

/// What a board loses for each column that has left the track.
const PENALTY: f32 = 60.0;

pub(crate) struct Track {
    /// Whether a column of the game ever has the tiles that hash to each slot.
    is_on: Box<[bool; 1 << SLOT_BITS]>,
    /// For each column, 1 unless it is free.
    is_held: [u8; MAX_SIDE],
}

impl Track {
    #[inline(always)]
    pub(crate) fn new<C: Cells, const PLANES: usize>(
        mut board: Board<C, PLANES>,
        game: &[Move],
        free: &Range<usize>,
    ) -> Self {
        let mut is_on = Box::new([false; 1 << SLOT_BITS]);
        // An empty column.
        is_on[0] = true;
        for &mv in game {
            (0..C::SIDE).for_each(|column| is_on[slot(&board, column)] = true);
            board = board.remove(board.region_at(mv)).0;
        }
        Self { is_on, is_held: std::array::from_fn(|column| u8::from(!free.contains(&column))) }
    }

    #[inline(always)]
    pub(crate) fn penalty<C: Cells, const PLANES: usize>(&self, board: &Board<C, PLANES>) -> f32 {
        let mut strays = 0;
        for column in 0..C::SIDE {
            strays += self.is_held[column] & u8::from(!self.is_on[slot(board, column)]);
        }
        PENALTY * f32::from(strays)
    }
}

#[inline(always)]
fn slot<C: Cells, const PLANES: usize>(board: &Board<C, PLANES>, column: usize) -> usize {
    (board.column_tiles(column).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS)) as usize
}
