//! Move generation and counting over the whole board, on each vector path.
//!
//! A shape may be placed where it fits in the free cells, unless it also fits in the free cells
//! that are not corners. Where it fits is where its stem does, less the anchors whose tip is
//! blocked, so each of the 91 shapes costs one AND for each of those two sets.

mod lanes;

use fearless_simd::{SimdBase, dispatch, u64x4};
use tilewright_simd::VectorPath;

use crate::Pieces;
use crate::grid::{Grid, Large};
use crate::shapes::{SHAPE_COUNT, SHAPES, STEM_COUNT, Shape, Step, for_each_shape};
use lanes::Lanes;

/// Where each shape may be placed.
#[derive(Clone)]
pub struct Anchors<G> {
    pub(crate) by_shape: [G; SHAPE_COUNT],
    /// For each shape, a bit for each word that has an anchor. Padded to be read eight at a time.
    pub(crate) filled: [u8; SHAPE_COUNT.next_multiple_of(8)],
}

/// The number of placements of `pieces` that lie in `free` and cover one of `corners`.
pub(crate) fn count<G: Grid>(free: &G, corners: &G, pieces: Pieces) -> usize {
    match VectorPath::active().level() {
        Some(level) => {
            dispatch!(level, simd => count_with(u64x4::splat(simd, 0), free, corners, pieces))
        }
        None => count_with(0, free, corners, pieces),
    }
}

/// Puts the same placements in `anchors`, which must be empty.
pub(crate) fn find<G: Grid>(free: &G, corners: &G, pieces: Pieces, anchors: &mut Anchors<G>) {
    match VectorPath::active().level() {
        Some(level) => dispatch!(level, simd => {
            find_with(u64x4::splat(simd, 0), free, corners, pieces, anchors);
        }),
        None => find_with(0, free, corners, pieces, anchors),
    }
}

#[inline(always)]
fn count_with<G: Grid, L: Lanes>(zero: L, free: &G, corners: &G, pieces: Pieces) -> usize {
    let mut counts = zero;
    for part in 0..G::WORDS / L::WORDS {
        let mut fitter = Fitter::new(zero, free, corners, part * L::WORDS);
        for_each_shape!(SHAPE => {
            if let Some(anchors) = fitter.anchors::<SHAPE>(pieces) {
                counts = counts + anchors.ones();
            }
        });
    }
    counts.total() as usize
}

#[inline(always)]
fn find_with<G: Grid, L: Lanes>(
    zero: L,
    free: &G,
    corners: &G,
    pieces: Pieces,
    found: &mut Anchors<G>,
) {
    for part in 0..G::WORDS / L::WORDS {
        let first = part * L::WORDS;
        let mut fitter = Fitter::new(zero, free, corners, first);
        for_each_shape!(SHAPE => {
            if let Some(anchors) = fitter.anchors::<SHAPE>(pieces) {
                anchors.store(&mut found.by_shape[SHAPE].as_mut()[first..]);
                found.filled[SHAPE] |= anchors.filled() << first;
            }
        });
    }
}

/// Finds the placements whose anchors are in some words of the grid.
struct Fitter<L> {
    free: Room<L>,
    cornerless: Room<L>,
}

impl<L: Lanes> Fitter<L> {
    #[inline(always)]
    fn new<G: Grid>(zero: L, free: &G, corners: &G, first: usize) -> Self {
        let cornerless = G::from_fn(|index| free.word(index) & !corners.word(index));
        Self { free: Room::new(zero, free, first), cornerless: Room::new(zero, &cornerless, first) }
    }

    /// Where a shape may go, if it is one of `pieces`. Shapes must be asked for in order.
    #[inline(always)]
    fn anchors<const SHAPE: usize>(&mut self, pieces: Pieces) -> Option<L> {
        let wanted = pieces.contains(const { SHAPES[SHAPE].piece });
        if !wanted && SHAPE >= STEM_COUNT {
            return None;
        }
        let anchors = self.free.fits::<SHAPE>() & !self.cornerless.fits::<SHAPE>();
        if wanted { Some(anchors) } else { None }
    }
}

/// A set of cells, as seen from the anchors in some words of the grid.
struct Room<L> {
    /// The cells 0 to 4 rows above each anchor.
    above: [L; 5],
    /// Where each stem fits.
    stems: [L; STEM_COUNT],
}

impl<L: Lanes> Room<L> {
    #[inline(always)]
    fn new<G: Grid>(zero: L, cells: &G, first: usize) -> Self {
        // An upright I5 reaches at most two words beyond its anchor's.
        let mut padded = [0; Large::WORDS + 2];
        padded[..G::WORDS].copy_from_slice(cells.as_ref());
        let mut above = [zero; 5];
        for (up, rows) in above.iter_mut().enumerate() {
            let (word, part) = (first + up / G::ROWS_PER_WORD, up % G::ROWS_PER_WORD);
            *rows = zero.load(&padded[word..]);
            if part > 0 {
                let (down, back) = (part * G::STRIDE, (G::ROWS_PER_WORD - part) * G::STRIDE);
                *rows = *rows >> down as u32 | zero.load(&padded[word + 1..]) << back as u32;
            }
        }
        Self { above, stems: [above[0]; STEM_COUNT] }
    }

    #[inline(always)]
    fn fits<const SHAPE: usize>(&mut self) -> L {
        let Shape { stem, tip: Step { up, right }, .. } = const { SHAPES[SHAPE] };
        let (row, columns) = (self.above[up as usize], u32::from(right.unsigned_abs()));
        let fits =
            self.stems[stem as usize] & if right < 0 { row << columns } else { row >> columns };
        if SHAPE < STEM_COUNT {
            self.stems[SHAPE] = fits;
        }
        fits
    }
}
