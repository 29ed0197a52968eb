//! What each recent move did to the value of its state. The states of a wide beam share most of
//! their moves, so a move that has proved poor in one need not be played and evaluated in the rest.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Each slot is the high half of a context, and a gain.
#[derive(Default)]
pub(super) struct GainTable(Vec<AtomicU64>);

impl GainTable {
    /// Slots for each state of a level.
    pub(super) const SLOTS_PER_STATE: usize = 16;

    /// Makes room for levels of `width` states. Growing forgets everything.
    pub(super) fn reserve(&mut self, width: usize) {
        super::duplicates::grow(&mut self.0, width * Self::SLOTS_PER_STATE);
    }

    #[inline(always)]
    fn slot(&self, context: u64) -> &AtomicU64 {
        &self.0[context as usize & (self.0.len() - 1)]
    }

    /// The gain to expect, which is infinite for an unknown move.
    #[inline(always)]
    pub(super) fn expected(&self, context: u64) -> f32 {
        let slot = self.slot(context).load(Relaxed);
        let is_known = (slot ^ context) >> 32 == 0;
        f32::from_bits(select_unpredictable(is_known, slot as u32, f32::INFINITY.to_bits()))
    }

    /// Each new gain counts as much as all the older ones.
    #[inline(always)]
    pub(super) fn store(&self, context: u64, gain: f32) {
        let old = self.expected(context);
        let gain = if old.is_finite() { old.midpoint(gain) } else { gain };
        self.slot(context).store(context >> 32 << 32 | u64::from(gain.to_bits()), Relaxed);
    }
}
