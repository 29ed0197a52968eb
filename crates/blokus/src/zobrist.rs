//! The random words that a position's key is made of.
//!
//! There is a word for each placement of each colour. Computing one takes two multiplications,
//! which spares the cache a table of them.

use tilewright_core::SplitMix;

use crate::{Colour, Move, StartRule, Variant};

#[inline(always)]
fn word(kind: u64, colour: usize, index: u16) -> u64 {
    SplitMix::new(kind << 32 | (colour as u64) << 16 | u64::from(index)).next_u64()
}

#[inline(always)]
pub(crate) fn placement<V: Variant>(colour: Colour<V>, mv: Move<V>) -> u64 {
    word(1, colour.index(), mv.index())
}

#[inline(always)]
pub(crate) fn mover<V: Variant>(colour: Colour<V>) -> u64 {
    word(2, colour.index(), 0)
}

#[inline]
pub(crate) fn monomino_last<V: Variant>(colour: Colour<V>) -> u64 {
    word(3, colour.index(), 0)
}

pub(crate) fn start_rule(rule: StartRule) -> u64 {
    word(4, 0, rule as u16)
}
