//! The mobility of positions that a search is about to visit, kept from when their moves were ranked.

use tilewright_engine::Game;

use crate::{Mobility, Move, Position, Tally};

/// Enough for the nodes near the horizon, which are nearly all, and small enough for a core's cache.
const SLOTS: usize = 512;

/// Each slot has the key of a position, or of a move from one.
#[derive(Clone, Debug)]
pub(crate) struct MobilityCache(Box<[(u64, Mobility); SLOTS]>);

#[inline(always)]
fn key_of_move(parent: &Position, mv: Move) -> u64 {
    let number = u64::from(Position::move_index(mv)) + 1;
    parent.key() ^ number.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl MobilityCache {
    pub(crate) fn new() -> Self {
        let start = Position::default();
        Self(Box::new([(start.key(), start.mobility()); SLOTS]))
    }

    #[inline(always)]
    fn slot(&mut self, key: u64) -> &mut (u64, Mobility) {
        &mut self.0[(key >> (64 - SLOTS.ilog2())) as usize]
    }

    #[inline(always)]
    pub(crate) fn note_children(&mut self, parent: &Position, moves: &[Move], tallies: &[Tally]) {
        for (&mv, tally) in moves.iter().zip(tallies) {
            let key = key_of_move(parent, mv);
            *self.slot(key) = (key, tally.mobility);
        }
    }

    /// Files what is known of a move under the position that it leads to.
    #[inline(always)]
    pub(crate) fn enter(&mut self, parent: &Position, mv: Move, child: &Position) {
        let key = key_of_move(parent, mv);
        let (found, mobility) = *self.slot(key);
        if found == key {
            *self.slot(child.key()) = (child.key(), mobility);
        }
    }

    #[inline(always)]
    pub(crate) fn mobility(&mut self, position: &Position) -> Mobility {
        let slot = self.slot(position.key());
        if slot.0 != position.key() {
            *slot = (position.key(), position.mobility());
        }
        slot.1
    }
}
