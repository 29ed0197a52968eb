//! Foreseeing which subtrees are too small to pay for the table, or for sorting their moves.
//!
//! It goes by counts of nodes and never by time, so that a solve can be repeated exactly.

use super::worker::MAX_PLY;

/// A subtree of this many nodes is always worth looking up.
const MOST_SMALL: u64 = 32;

/// A mean is of about two to this power of the latest subtrees.
const MEMORY: u32 = 7;

/// One subtree counts as no more nodes than this.
const MOST_COUNTED: u64 = 1 << 12;

/// What one thread has seen so far of a solve.
pub(super) struct Forecast {
    /// For each ply, a running mean of the nodes below a position, shifted up by [`MEMORY`].
    sizes: Box<[u32; MAX_PLY + 1]>,
    probes: u64,
    hits: u64,
    /// Subtrees that are expected to be smaller do without the table.
    small: u32,
}

impl Forecast {
    pub(super) fn new() -> Self {
        Self { sizes: Box::new([0; _]), probes: 0, hits: 0, small: 0 }
    }

    /// Until it learns otherwise, it takes every subtree for large and the table for useful.
    pub(super) fn clear(&mut self) {
        self.sizes.fill((MOST_SMALL as u32) << MEMORY);
        (self.probes, self.hits, self.small) = (0, 4, 0);
    }

    #[inline]
    pub(super) fn note_probe(&mut self, is_hit: bool) {
        self.probes += 1;
        self.hits += u64::from(is_hit);
    }

    #[inline]
    pub(super) fn note_subtree(&mut self, ply: usize, nodes: u64) {
        let size = &mut self.sizes[ply];
        *size = *size - (*size >> MEMORY) + nodes.min(MOST_COUNTED) as u32;
    }

    /// The less often the table answers, the larger the subtrees that do without it. One probe in 8
    /// is answered in Connect Four, for a limit of 2 nodes, and one in 28 in Othello, for 24.
    pub(super) fn update(&mut self) {
        let rarity = (self.probes / self.hits).min(MOST_SMALL);
        self.small = (rarity * rarity / 32).min(MOST_SMALL) as u32;
    }

    /// How many nodes a position at this ply is likely to need.
    #[inline]
    pub(super) fn size(&self, ply: usize) -> u32 {
        self.sizes[ply] >> MEMORY
    }

    /// Whether the positions at this ply are best searched without the table.
    #[inline]
    pub(super) fn is_small(&self, ply: usize) -> bool {
        self.size(ply) < self.small
    }
}
