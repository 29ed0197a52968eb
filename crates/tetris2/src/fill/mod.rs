//! Where a piece can go: a flood fill over all its poses at once.
//!
//! A set of poses is a bitboard of centres for each orientation. One source serves the scalar path
//! and the vector paths, where a bitboard is one 256-bit value.

mod words;

use fearless_simd::{SimdBase, u64x4};
use tilewright_simd::{VectorPath, vector_or_scalar};

use self::words::Words;
use crate::bitboard::TOP_ROW;
use crate::shapes::{Offset, Shape};
use crate::{Bitboard, Piece, Placements};

const TOP: Bitboard = Bitboard([TOP_ROW; 4]);

/// Which of the poses that a piece can reach are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Those in mid-air too.
    Reachable,
    /// Those at rest: the legal placements.
    Grounded,
    /// Of those at rest, the first of each set of twins.
    Distinct,
}

type Kernel = fn(&Bitboard, Wanted) -> Placements;

/// The fill is compiled for each piece, which turns its offsets into constant shifts. As a
/// constant, this table would have every caller's crate compile the kernels again.
static KERNELS: [Kernel; 7] =
    [kernel::<0>, kernel::<1>, kernel::<2>, kernel::<3>, kernel::<4>, kernel::<5>, kernel::<6>];

#[inline]
pub(crate) fn poses(filled: &Bitboard, piece: Piece, wanted: Wanted) -> Placements {
    KERNELS[piece as usize](filled, wanted)
}

fn kernel<const PIECE: usize>(filled: &Bitboard, wanted: Wanted) -> Placements {
    vector_or_scalar!(
        VectorPath::active(),
        simd => fill::<PIECE, _>(u64x4::load_array(simd, filled.0), wanted),
        fill::<PIECE, _>(*filled, wanted),
    )
}

/// Whether the piece has a start pose.
pub(crate) fn can_start(filled: Bitboard, piece: Piece) -> bool {
    let (around, shape) = (Around::new(filled), Shape::of(piece));
    (0..4).any(|o| !(dropped_in(around.clear(shape.arms[o])) & shape.inside[o]).is_zero())
}

#[inline(always)]
fn fill<const PIECE: usize, W: Words>(filled: W, wanted: Wanted) -> Placements {
    let shape = Shape::of(Piece::ALL[PIECE]);
    let around = Around::new(filled);
    let [mut fits, mut reached, mut may_turn] = [[filled; 4]; 3];
    for o in 0..4 {
        let clear = around.clear(shape.arms[o]);
        fits[o] = clear & filled.load(shape.inside[o]);
        reached[o] = dropped_in(clear) & fits[o];
        may_turn[o] = fits[o];
    }
    for swept in shape.swept {
        for o in 0..4 {
            may_turn[o] = may_turn[o].without(around.at(swept[o]));
        }
    }

    spread(&mut reached, &fits, &may_turn);

    if wanted != Wanted::Reachable {
        for o in 0..4 {
            reached[o] = reached[o].without(fits[o].raised(1));
        }
    }
    if wanted == Wanted::Distinct {
        for twin in shape.twins {
            let repeated = Around::new(reached[twin.earlier]).at(twin.offset);
            reached[twin.later] = reached[twin.later].without(repeated);
        }
    }
    let [a, b, c, d] = reached;
    Placements::new([a.store(), b.store(), c.store(), d.store()])
}

/// Slides, turns and drops the poses in `reached`, until that finds no more.
#[inline(always)]
fn spread<W: Words>(reached: &mut [W; 4], fits: &[W; 4], may_turn: &[W; 4]) {
    loop {
        let mut found = fits[0].load(Bitboard::EMPTY);
        for o in 0..4 {
            let before = (o + 3) % 4;
            let slid = reached[o].leftward() | reached[o].rightward();
            let turned = reached[before] & may_turn[before];
            let new = ((slid | turned) & fits[o]).without(reached[o]);
            found = found | new;
            reached[o] = reached[o] | new | fallen(new, fits[o]);
        }
        if found.is_zero() {
            return;
        }
    }
}

/// The centres that a piece passes as it drops from row 20. That it starts there, and not clear of
/// the field, is the judge's rule.
#[inline(always)]
fn dropped_in<W: Words>(clear: W) -> W {
    fallen(clear.load(TOP) & clear, clear)
}

/// The cells of `open` that `from` falls through: the bits that adding it carries away. One of
/// `from` that lies in another's path is left out.
#[inline(always)]
fn fallen<W: Words>(from: W, open: W) -> W {
    open.without(open.plus(from))
}

/// A set of cells, ready to be looked at from up to two cells away.
///
/// It is held in five sideways shifts, each two rows low, so that any offset is one shift up.
struct Around<W> {
    cells: W,
    shifts: [W; 5],
}

impl<W: Words> Around<W> {
    #[inline(always)]
    fn new(cells: W) -> Self {
        let low = cells.lowered(2);
        let (left, right) = (low.leftward(), low.rightward());
        Self { cells, shifts: [right.rightward(), right, low, left, left.leftward()] }
    }

    /// The centres that have a cell of the set at this offset.
    #[inline(always)]
    fn at(&self, (dx, dy): Offset) -> W {
        self.shifts[(dx + 2) as usize].raised((2 - dy) as u32)
    }

    /// The centres at which a piece covers no cell of the set, though it may stick out.
    #[inline(always)]
    fn clear(&self, [a, b, c]: [Offset; 3]) -> W {
        // Two rows above row 20 lies another column's floor. Only a last arm reaches so far.
        let ceiling = self.cells.load(if c.1 == 2 { TOP } else { Bitboard::EMPTY });
        let covered = self.cells | self.at(a) | self.at(b) | self.at(c).without(ceiling);
        self.cells.load(Bitboard::FULL).without(covered)
    }
}
