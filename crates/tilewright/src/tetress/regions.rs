//! Splits the live cells of a crowded board into regions. Each holds a few moves, so together they
//! tell who runs out first, unless a line clears.

use super::lines::Lines;
use super::{Bitboard, Reach};

/// With more live cells than this, the end is far off and the regions are not worth finding.
const CROWDED: u32 = 44;

const LARGEST_SIZE: usize = 24;

/// Each size, by who can play there, by how much its cells help to fill a line.
pub(super) const REGION_CLASSES: usize = (LARGEST_SIZE + 1) * 4 * 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    classes: [u16; CROWDED as usize / 4],
    count: usize,
}

impl Regions {
    #[inline(always)]
    pub(super) fn new(occupied: Bitboard, reach: &Reach, lines: &Lines) -> Self {
        let mut regions = Self::default();
        let mut rest = if reach.live.count() <= CROWDED { reach.live } else { Bitboard::EMPTY };
        while !rest.is_empty() {
            // A region has at least four cells, so fewer than eight are a single one.
            let region = if rest.count() < 8 { rest } else { rest.first_region() };
            rest = rest ^ region;

            let size = region.count() as usize;
            let meets = |cells: Bitboard| usize::from(!(region & cells).is_empty());
            let access = meets(reach.mover) + 2 * meets(reach.opponent);
            let help = meets(lines.open)
                + meets(lines.close)
                + meets((occupied | region).full_lines() & lines.close);
            regions.classes[regions.count] =
                ((size.min(LARGEST_SIZE) * 4 + access) * 4 + help) as u16;
            regions.count += 1;
        }
        regions
    }

    #[inline(always)]
    pub(super) fn classes(&self) -> &[u16] {
        &self.classes[..self.count]
    }
}
