//! The cells that placements cover. Anchors are gathered by the offsets of their shapes' squares,
//! so each offset is shifted once, and not once for each shape.

use super::lanes::Lanes;
use super::{Fitter, pieces_found};
use crate::grid::Grid;
use crate::shapes::{Offset, SHAPES, for_each_shape};
use crate::{Piece, Pieces};

/// Pieces of up to three squares, of four, and of five.
const SIZES: usize = 3;

/// No square is further left of its anchor.
const LEFTMOST: usize = 3;

/// For each offset, by row and column, the anchors of the shapes that have a square there.
type ByOffset<L> = [[L; 8]; 5];

#[inline(always)]
pub(super) fn cover_with<G: Grid, L: Lanes>(
    zero: L,
    free: &G,
    corners: &G,
    pieces: Pieces,
) -> (Pieces, [G; SIZES]) {
    let (mut found, mut rows) = ([zero; Piece::ALL.len()], [[G::EMPTY; 5]; SIZES]);
    for part in 0..G::WORDS / L::WORDS {
        let mut fitter = Fitter::new(zero, free, corners, part * L::WORDS);
        let mut by_size = [[[zero; 8]; 5]; SIZES];
        for_each_shape!(SHAPE => {
            if let Some(anchors) = fitter.anchors::<SHAPE>(pieces) {
                let piece = const { SHAPES[SHAPE].piece.index() };
                found[piece] = found[piece] | anchors;
                let size = const { SHAPES[SHAPE].piece.size().saturating_sub(3) as usize };
                gather::<SHAPE, L>(&mut by_size[size], anchors);
            }
        });
        for (by_offset, rows) in by_size.iter().zip(&mut rows) {
            for (columns, row) in by_offset.iter().zip(rows) {
                shifted_together(columns).store(&mut row.as_mut()[part * L::WORDS..]);
            }
        }
    }
    let (mut covers, mut larger) = ([G::EMPTY; SIZES], G::EMPTY);
    for (cover, rows) in covers.iter_mut().zip(&rows).rev() {
        let mut cells = rows[4];
        for row in rows[..4].iter().rev() {
            let above = cells.raised();
            cells = G::from_fn(|index| row.word(index) | above.word(index) & G::FULL.word(index));
        }
        larger = G::from_fn(|index| larger.word(index) | cells.word(index));
        *cover = larger;
    }
    (pieces_found(&found), covers)
}

#[inline(always)]
fn gather<const SHAPE: usize, L: Lanes>(by_offset: &mut ByOffset<L>, anchors: L) {
    let offsets = const { SHAPES[SHAPE].offsets };
    add(by_offset, offsets[0], anchors);
    add(by_offset, offsets[1], anchors);
    add(by_offset, offsets[2], anchors);
    add(by_offset, offsets[3], anchors);
    add(by_offset, offsets[4], anchors);
}

#[inline(always)]
fn add<L: Lanes>(by_offset: &mut ByOffset<L>, Offset { up, right }: Offset, anchors: L) {
    let gathered = &mut by_offset[up as usize][(right + LEFTMOST as i8) as usize];
    *gathered = *gathered | anchors;
}

/// The anchors of one row of offsets, each moved sideways to its square.
#[inline(always)]
fn shifted_together<L: Lanes>(row: &[L; 8]) -> L {
    let leftwards = row[0] >> 3 | row[1] >> 2 | row[2] >> 1;
    leftwards | row[LEFTMOST] | row[4] << 1 | row[5] << 2 | row[6] << 3 | row[7] << 4
}
