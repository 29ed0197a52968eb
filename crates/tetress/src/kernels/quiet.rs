//! Mobility after each move of a crowded position that clears nothing.

use fearless_simd::{Simd, SimdBase, SimdCombine, u64x2, u64x4};

use super::numbering::{ByCell, Set, Slot};
use super::pair::{Words, fields};
use super::sets::{Job, Node};
use crate::Move;
use crate::tally::{ChildTallies, Mobility, Tally};

/// Lists the moves, with those that clear a line last, and tallies the others. It gives their number,
/// and that of all. The mover must be past its free action.
pub(super) struct TallyQuiet<'a> {
    pub(super) wants_either: bool,
    /// For each cell, the placements next to it.
    pub(super) beside: &'a ByCell,
    pub(super) out: &'a mut ChildTallies,
}

impl Job for TallyQuiet<'_> {
    type Output = [usize; 2];

    #[inline(always)]
    fn run<S: Simd, V: Words<S>, const WORDS: usize>(
        self,
        node: &Node<'_, S, V, WORDS>,
    ) -> [usize; 2] {
        let (legal, replies) = (node.moves_of(0), node.moves_of(1));
        let [quiet, clearing] = node.quiet_and_clearing(&legal);
        let quiet = node.list(&quiet, &mut self.out.moves);
        let clearing = node.list(&clearing, &mut self.out.moves[quiet..]);

        let counter = Counter { node, legal, replies, beside: self.beside };
        if self.wants_either {
            counter.tally::<true>(quiet, self.out);
        } else {
            counter.tally::<false>(quiet, self.out);
        }
        [quiet, quiet + clearing]
    }
}

/// Counts both sides' placements after a move.
struct Counter<'a, S, V, const WORDS: usize> {
    node: &'a Node<'a, S, V, WORDS>,
    legal: Set<WORDS>,
    replies: Set<WORDS>,
    beside: &'a ByCell,
}

impl<S: Simd, V: Words<S>, const WORDS: usize> Counter<'_, S, V, WORDS> {
    /// Tallies the first `count` moves of `out`.
    #[inline(always)]
    fn tally<const EITHER: bool>(&self, count: usize, out: &mut ChildTallies) {
        if const { WORDS == 8 && V::LEN == 4 } && self.node.numbering.count <= 6 * 64 {
            self.tally_in_twos::<EITHER, true>(count, out);
        } else {
            self.tally_in_twos::<EITHER, false>(count, out);
        }
    }

    /// With `HALF`, the sets end within a vector and a half.
    #[inline(always)]
    fn tally_in_twos<const EITHER: bool, const HALF: bool>(
        &self,
        count: usize,
        out: &mut ChildTallies,
    ) {
        let lead = u64::from(-(self.node.board.lead() + 4) as u16) << 48;
        let batches = out.moves.as_chunks::<2>().0.iter().zip(out.tallies.as_chunks_mut::<2>().0);
        // Two moves share the work of adding up the lanes.
        for (moves, tallies) in batches.take(count.div_ceil(2)) {
            let words = self.counts_after_both::<EITHER, HALF>(moves[0], moves[1]);
            let sums = words + words.slide_within_blocks::<1>(words) + lead;
            for (tally, word) in tallies.iter_mut().zip([sums[0], sums[2]]) {
                let [mover, opponent, either, lead] = fields(word);
                *tally =
                    Tally { mobility: Mobility { mover, opponent, either }, lead: lead as i16 };
            }
        }
    }

    /// For each of two moves, two words that add up to its [`counts`].
    #[inline(always)]
    fn counts_after_both<const EITHER: bool, const HALF: bool>(
        &self,
        a: Move,
        b: Move,
    ) -> u64x4<S> {
        if const { WORDS == 2 } {
            return self.halves_after_both::<EITHER>(a, b, 0);
        }
        let parts = if HALF { 1 } else { WORDS / V::LEN };
        let (of_a, of_b) =
            (self.counts_after::<EITHER>(a, parts), self.counts_after::<EITHER>(b, parts));
        let sums = self.lanes([of_a[0], of_a[1], of_b[2], of_b[3]])
            + self.lanes([of_a[2], of_a[3], of_b[0], of_b[1]]);
        if HALF { sums + self.halves_after_both::<EITHER>(a, b, 2) } else { sums }
    }

    /// The same for half a vector of each set, so that the two moves share their popcounts.
    #[inline(always)]
    fn halves_after_both<const EITHER: bool>(&self, a: Move, b: Move, half: usize) -> u64x4<S> {
        let [theirs_a, ours_a] = self.sides_after::<u64x2<S>>(a, half);
        let [theirs_b, ours_b] = self.sides_after::<u64x2<S>>(b, half);
        counts::<S, _, EITHER>([theirs_a.combine(theirs_b), ours_a.combine(ours_b)])
    }

    /// Four words that add up to a move's [`counts`] in the first `parts` of each set.
    #[inline(always)]
    fn counts_after<const EITHER: bool>(&self, mv: Move, parts: usize) -> u64x4<S> {
        let mut words = V::splat(self.node.simd, 0);
        for part in 0..parts {
            words += counts::<S, V, EITHER>(self.sides_after(mv, part));
        }
        let mut sums = [0; 4];
        for lane in 0..V::LEN {
            sums[lane % 4] += words[lane];
        }
        self.lanes(sums)
    }

    /// One part of the opponent's placements after a move, and of the mover's.
    #[inline(always)]
    fn sides_after<U: Words<S>>(&self, mv: Move, part: usize) -> [U; 2] {
        let (node, simd, slots) = (self.node, self.node.simd, Slot::under(mv));
        let overlapped: U = node.union(&node.numbering.covering, slots, part);
        let touched =
            node.union::<U>(self.beside, slots, part) | self.legal.part::<S, U>(simd, part);
        let gone = overlapped | node.blocked.part::<S, U>(simd, part);
        [self.replies.part::<S, U>(simd, part) & !overlapped, touched & !gone]
    }

    #[inline(always)]
    fn lanes(&self, words: [u64; 4]) -> u64x4<S> {
        u64x4::from_slice(self.node.simd, &words)
    }
}

/// The fields of a [`Mobility`] for each word of the two sides' placements, in 16 bits each.
#[inline(always)]
fn counts<S: Simd, V: Words<S>, const EITHER: bool>([theirs, ours]: [V; 2]) -> V {
    let sides = theirs.count_ones() | ours.count_ones() << 16;
    if EITHER { sides | (theirs | ours).count_ones() << 32 } else { sides }
}
