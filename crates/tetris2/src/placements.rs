//! Sets of poses.

use std::fmt;

use crate::{Bitboard, Pose};

/// A set of poses, held as one bitboard of centres for each orientation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Placements {
    centres: [Bitboard; 4],
    len: u32,
}

impl Placements {
    /// Counts at once, since within a kernel the processor's own bit count is at hand.
    #[inline(always)]
    pub(crate) fn new(centres: [Bitboard; 4]) -> Self {
        let [a, b, c, d] = centres;
        Self { centres, len: a.count() + b.count() + c.count() + d.count() }
    }

    /// The number of poses.
    #[inline]
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    /// Whether there is no pose.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `pose` is in the set.
    #[inline]
    pub const fn contains(&self, pose: Pose) -> bool {
        self.centres[pose.orientation() as usize].contains(pose.centre())
    }
}

impl IntoIterator for Placements {
    type Item = Pose;
    type IntoIter = Poses;

    #[inline]
    fn into_iter(self) -> Poses {
        Poses { bits: self.centres[0].0[0], word: 0, rest: self }
    }
}

impl fmt::Debug for Placements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

/// The poses of a set of [`Placements`], in ascending order.
#[derive(Clone, Debug)]
pub struct Poses {
    rest: Placements,
    /// Which of the set's 16 words `bits` is left of.
    word: usize,
    bits: u64,
}

impl Iterator for Poses {
    type Item = Pose;

    #[inline]
    fn next(&mut self) -> Option<Pose> {
        self.rest.len = self.rest.len.checked_sub(1)?;
        while self.bits == 0 {
            self.word += 1;
            self.bits = self.rest.centres[self.word / 4].0[self.word % 4];
        }
        let pose = Pose(self.word as u16 * 64 + self.bits.trailing_zeros() as u16);
        self.bits &= self.bits - 1;
        Some(pose)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len(), Some(self.rest.len()))
    }
}

impl ExactSizeIterator for Poses {}
