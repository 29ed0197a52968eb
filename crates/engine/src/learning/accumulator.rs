//! A first layer that is kept from one position to the next.
//!
//! The features name all of a position's inputs, and know nothing of moves. Comparing two sets of
//! inputs costs far less than adding up a wide layer, and a search's next position is seldom far from
//! its last. The sums wrap, so they come out the same whichever positions came before.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u8x64};
use tilewright_simd::dispatch;

use super::integer::{FirstLayer, Fixed};
use super::shape::MAX_BLOCKS;
use super::{IntegerNetwork, Row};

/// The most inputs of value 1 that are listed. Any more are added up with those of other values.
pub(super) const MOST_LISTED: usize = 512;

/// Among more inputs than this, finding the few that changed takes longer than it saves.
pub(super) const MOST_MARKED: usize = 1024;

/// A narrower layer is added up sooner than two sets are compared.
const FEWEST_BLOCKS: usize = 2;

/// Sums beyond this may have wrapped, and are done again with saturation.
const TRUSTED: i16 = 1 << 14;

const WORD: usize = u64::BITS as usize;

/// A position's inputs of value 1. Filling it takes only stores, none of which waits for another.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Ones {
    /// For each input, the last `mark` under which it was listed.
    pub(super) marks: [u8; MOST_MARKED],
    pub(super) list: [u16; MOST_LISTED],
    pub(super) count: usize,
    pub(super) mark: u8,
    /// Whether the inputs are few enough to be marked.
    pub(super) are_marked: bool,
}

impl Ones {
    pub(super) fn new(are_marked: bool) -> Self {
        Self { marks: [0; MOST_MARKED], list: [0; MOST_LISTED], count: 0, mark: 0, are_marked }
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        if self.mark == u8::MAX {
            (self.marks, self.mark) = ([0; MOST_MARKED], 0);
        }
        (self.count, self.mark) = (0, self.mark + 1);
    }

    #[inline(always)]
    fn listed(&self) -> &[u16] {
        &self.list[..self.count]
    }
}

/// An input, and 1 to add it or -1 to take it away.
type Change = (u16, i16);

/// The first layer for the last position that it was given.
#[derive(Clone)]
pub(super) struct Accumulator {
    /// What the inputs of value 1 come to.
    sums: FirstLayer,
    /// The whole layer, rectified.
    units: FirstLayer,
    /// A bit for each of those inputs.
    set: [u64; MOST_MARKED / WORD],
    /// Whether the set has all that is in the sums. It has not if an input was listed twice.
    is_set_whole: bool,
    changes: [Change; MOST_MARKED],
}

impl Default for Accumulator {
    fn default() -> Self {
        let zeros = [Fixed::ZERO; MAX_BLOCKS];
        Self { sums: zeros, units: zeros, set: [0; _], is_set_whole: true, changes: [(0, 0); _] }
    }
}

impl Accumulator {
    /// The network's output for the `ones`, all of which it has, and the `rest` of the inputs.
    pub(super) fn logit(&mut self, network: &IntegerNetwork, ones: &Ones, rest: &Row) -> f32 {
        dispatch!(simd => {
            self.activate(simd, network, ones, rest);
            network.logit_of_units(simd, &self.units)
        })
    }

    /// The first layer for those inputs, rectified.
    pub(super) fn units(
        &mut self,
        network: &IntegerNetwork,
        ones: &Ones,
        rest: &Row,
    ) -> &FirstLayer {
        dispatch!(simd => self.activate(simd, network, ones, rest));
        &self.units
    }

    #[inline(always)]
    fn activate<S: Simd>(&mut self, simd: S, network: &IntegerNetwork, ones: &Ones, rest: &Row) {
        let blocks = network.shape().blocks().min(MAX_BLOCKS);
        let changes = if blocks >= FEWEST_BLOCKS && ones.are_marked {
            self.find_changes(simd, ones, network.shape().inputs)
        } else {
            None
        };
        let mut update = Update {
            network,
            listed: ones.listed(),
            changes: changes.map(|count| &self.changes[..count]),
            sums: &mut self.sums,
            units: &mut self.units,
            reach: i16x32::splat(simd, 0),
        };
        if blocks == 1 {
            update.apply::<1>(0);
        }
        for quad in 0..blocks / 4 {
            update.apply::<4>(4 * quad);
        }
        if blocks % 4 == 2 {
            update.apply::<2>(blocks - 2);
        }
        let may_have_wrapped = update.reach.simd_lt(0).any_true();
        if may_have_wrapped || rest.ones.len() + rest.valued.len() + rest.cells.len() > 0 {
            self.add_rest(network, may_have_wrapped.then_some(ones.listed()), rest);
        }
    }

    /// Lists how the `ones` differ from the last, and says how long that list is, unless starting
    /// again is less work.
    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, ones: &Ones, inputs: usize) -> Option<usize> {
        let (mut count, mut distinct) = (0, 0);
        let words = ones.marks.as_chunks::<WORD>().0.iter().zip(&mut self.set);
        for (place, (marks, last)) in words.take(inputs.div_ceil(WORD)).enumerate() {
            let word = u8x64::from_slice(simd, marks).simd_eq(ones.mark).to_bitmask();
            let mut changed = word ^ std::mem::replace(last, word);
            distinct += word.count_ones() as usize;
            while changed != 0 {
                let bit = changed.trailing_zeros() as usize;
                let sign = 2 * (word >> bit & 1) as i16 - 1;
                self.changes[count % MOST_MARKED] = ((WORD * place + bit) as u16, sign);
                (count, changed) = (count + 1, changed & (changed - 1));
            }
        }
        let was_whole = std::mem::replace(&mut self.is_set_whole, distinct == ones.count);
        (was_whole && self.is_set_whole && count < ones.count).then_some(count)
    }

    /// Makes the units of the `rest` and of the sums, or of the inputs that are to be added `again`.
    #[inline(never)]
    fn add_rest(&mut self, network: &IntegerNetwork, again: Option<&[u16]>, rest: &Row) {
        if let Some(ones) = again {
            self.units = [Fixed::ZERO; MAX_BLOCKS];
            network.add_row(&mut self.units, Row { ones, ..Row::default() }, i16::MIN);
        } else {
            self.units = self.sums;
        }
        network.add_row(&mut self.units, *rest, 0);
    }
}

/// The way from one position's first layer to the next's.
struct Update<'a, S: Simd> {
    network: &'a IntegerNetwork,
    listed: &'a [u16],
    /// Without these, it starts again from the inputs that are listed.
    changes: Option<&'a [Change]>,
    sums: &'a mut FirstLayer,
    units: &'a mut FirstLayer,
    /// A lane is negative once a sum in it is not [trusted](TRUSTED).
    reach: i16x32<S>,
}

impl<S: Simd> Update<'_, S> {
    /// Updates `N` blocks, from `first` on. Four fill half of AVX2's registers.
    #[inline(always)]
    fn apply<const N: usize>(&mut self, first: usize) {
        let (simd, rows) = (self.reach.simd, self.network.first_rows(first));
        let mut sums = [i16x32::splat(simd, 0); N];
        if let Some(changes) = self.changes {
            for (block, last) in sums.iter_mut().zip(&self.sums[first..first + N]) {
                *block = last.load(simd);
            }
            for &(input, sign) in changes {
                let Some(weights) = rows.of::<N>(input.into()) else { continue };
                for index in 0..N {
                    sums[index] += weights[index].load(simd) * sign;
                }
            }
        } else {
            for &input in self.listed {
                let Some(weights) = rows.of::<N>(input.into()) else { continue };
                for index in 0..N {
                    sums[index] += weights[index].load(simd);
                }
            }
        }
        for (index, &block) in sums.iter().enumerate() {
            self.reach |= block + TRUSTED;
            self.sums[first + index].store(block);
            self.units[first + index].store(block.max(0));
        }
    }
}
