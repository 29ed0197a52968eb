//! Move generation and counting over the whole board, on each vector path.
//!
//! A shape may be placed where it fits in the free cells, unless it also fits in the free cells
//! that are not corners. Where it fits is where its stem does, less the anchors whose tip is
//! blocked, so each of the 91 shapes costs one AND for each of those two sets.

mod cover;
mod lanes;

use fearless_simd::{Simd, SimdBase, u64x4};
use tilewright_simd::{VectorPath, vector_or_scalar};

use crate::grid::{Grid, Large};
use crate::shapes::{Offset, SHAPE_COUNT, SHAPES, STEM_COUNT, Shape, for_each_shape};
use crate::{Piece, Pieces};
use cover::cover_with;
use lanes::Lanes;

/// Where each shape may be placed.
#[derive(Clone)]
pub struct Anchors<G> {
    pub(crate) by_shape: [G; SHAPE_COUNT],
    /// For each shape, a bit for each word that has an anchor. Padded to be read eight at a time.
    pub(crate) filled: [u8; SHAPE_COUNT.next_multiple_of(8)],
}

pub(crate) type PieceCounts = [u16; Piece::ALL.len()];

/// Calls a kernel with the [`Lanes`] of the active vector path.
macro_rules! on_active_path {
    ($kernel:ident($($argument:expr),+)) => {
        vector_or_scalar!(
            VectorPath::active(),
            simd => if const { G::WORDS == Large::WORDS } {
                $kernel(widest_lanes(simd), $($argument),+)
            } else {
                $kernel(u64x4::splat(simd, 0), $($argument),+)
            },
            $kernel(0, $($argument),+),
        )
    };
}

#[inline(always)]
fn widest_lanes<S: Simd>(simd: S) -> S::u64s {
    S::u64s::splat(simd, 0)
}

/// The number of placements of `pieces` that lie in `free` and cover one of `corners`.
pub(crate) fn count<G: Grid>(free: &G, corners: &G, pieces: Pieces) -> usize {
    on_active_path!(count_with(free, corners, pieces))
}

/// The same for each piece.
pub(crate) fn count_by_piece<G: Grid>(free: &G, corners: &G, pieces: Pieces) -> PieceCounts {
    on_active_path!(count_by_piece_with(free, corners, pieces))
}

/// The pieces that have such a placement.
pub(crate) fn placeable<G: Grid>(free: &G, corners: &G, pieces: Pieces) -> Pieces {
    on_active_path!(placeable_with(free, corners, pieces))
}

/// The same, with the cells that those placements cover.
pub(crate) fn cover<G: Grid>(free: &G, corners: &G, pieces: Pieces) -> (Pieces, [G; 3]) {
    on_active_path!(cover_with(free, corners, pieces))
}

/// Puts the placements in `anchors`, which must be empty.
pub(crate) fn find<G: Grid>(free: &G, corners: &G, pieces: Pieces, anchors: &mut Anchors<G>) {
    on_active_path!(find_with(free, corners, pieces, anchors));
}

#[inline(always)]
fn count_by_piece_with<G: Grid, L: Lanes>(
    zero: L,
    free: &G,
    corners: &G,
    pieces: Pieces,
) -> PieceCounts {
    // Four counts share a word, so that few words have to be added across.
    let mut packed = [zero; Piece::ALL.len().div_ceil(4)];
    for part in 0..G::WORDS / L::WORDS {
        let mut fitter = Fitter::new(zero, free, corners, part * L::WORDS);
        for_each_shape!(SHAPE => {
            if let Some(anchors) = fitter.anchors::<SHAPE>(pieces) {
                let piece = const { SHAPES[SHAPE].piece.index() };
                packed[piece / 4] = packed[piece / 4] + (anchors.ones() << (piece as u32 % 4 * 16));
            }
        });
    }
    let mut counts = PieceCounts::default();
    for (four, words) in counts.chunks_mut(4).zip(packed) {
        let total = words.total();
        for (place, count) in four.iter_mut().enumerate() {
            *count = (total >> (16 * place)) as u16;
        }
    }
    counts
}

#[inline(always)]
fn placeable_with<G: Grid, L: Lanes>(zero: L, free: &G, corners: &G, pieces: Pieces) -> Pieces {
    let mut found = [zero; Piece::ALL.len()];
    for part in 0..G::WORDS / L::WORDS {
        let mut fitter = Fitter::new(zero, free, corners, part * L::WORDS);
        // Doing every piece is quicker than guessing which are wanted.
        for_each_shape!(SHAPE => {
            if let Some(anchors) = fitter.anchors::<SHAPE>(Pieces::ALL) {
                let piece = const { SHAPES[SHAPE].piece.index() };
                found[piece] = found[piece] | anchors;
            }
        });
    }
    pieces_found(&found) & pieces
}

#[inline(always)]
fn pieces_found<L: Lanes>(anchors_by_piece: &[L; Piece::ALL.len()]) -> Pieces {
    let mut bits = 0;
    for (piece, anchors) in anchors_by_piece.iter().enumerate() {
        bits |= u32::from(anchors.filled() != 0) << piece;
    }
    Pieces(bits)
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
        let (free, corners) = (words_from(zero, free, first), words_from(zero, corners, first));
        let cornerless = [free[0] & !corners[0], free[1] & !corners[1], free[2] & !corners[2]];
        Self { free: Room::new::<G>(free), cornerless: Room::new::<G>(cornerless) }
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

/// The words from `first` on, and from one and two further: an upright I5 reaches that far. They
/// are slid into place, since a load that straddles two recent stores must wait for them.
#[inline(always)]
fn words_from<G: Grid, L: Lanes>(zero: L, cells: &G, first: usize) -> [L; 3] {
    let mut words = [zero; 3];
    for (step, words) in words.iter_mut().enumerate() {
        if first + step * L::WORDS < G::WORDS {
            *words = zero.load(&cells.as_ref()[first + step * L::WORDS..]);
        }
    }
    let further = words[0].advanced(words[1]);
    [words[0], further, further.advanced(words[1].advanced(words[2]))]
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
    fn new<G: Grid>(words: [L; 3]) -> Self {
        let mut above = [words[0]; 5];
        for (up, rows) in above.iter_mut().enumerate() {
            let (word, part) = (up / G::ROWS_PER_WORD, up % G::ROWS_PER_WORD);
            *rows = words[word];
            if part > 0 {
                let (down, back) = (part * G::STRIDE, (G::ROWS_PER_WORD - part) * G::STRIDE);
                *rows = *rows >> down as u32 | words[word + 1] << back as u32;
            }
        }
        Self { above, stems: [above[0]; STEM_COUNT] }
    }

    #[inline(always)]
    fn fits<const SHAPE: usize>(&mut self) -> L {
        let Shape { stem, tip: Offset { up, right }, .. } = const { SHAPES[SHAPE] };
        let (row, columns) = (self.above[up as usize], u32::from(right.unsigned_abs()));
        let fits =
            self.stems[stem as usize] & if right < 0 { row << columns } else { row >> columns };
        if SHAPE < STEM_COUNT {
            self.stems[SHAPE] = fits;
        }
        fits
    }
}
