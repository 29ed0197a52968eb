//! Numbers the placements that fit on a board, and finds for each cell those that cover it.
//!
//! A mid-game board has room for a few hundred of the 2,299 placements, so a set of them fits in
//! one or two vector registers.
//!
//! Every tetromino is the union of two rectangles, and a rectangle is some rows crossed with some
//! columns. So 44 bits describe a placement, and transposing those bits gives 44 sets from which
//! each of the 121 cells' sets is two ANDs and an OR.

use fearless_simd::{Bytes, Simd, SimdBase, SimdInt, SimdMask};

use crate::{Cell, Move, MoveSet};

/// For each move: the rows of its first rectangle, its columns, and the same for the second.
/// Rounding the length up to a power of two lets a mask stand in for a bounds check.
static RECTANGLES: [u64; 4096] = {
    let mut rectangles = [0; 4096];
    let mut index = 0;
    while index < Move::COUNT {
        let [a, b, c, d] = Move(index as u16).unsorted_cells();
        // The anchor and the next two cells are either in a line or bent. If they are bent, the
        // last cell makes a domino with one of them.
        let (a, b, c, d) = (lines_of(a), lines_of(b), lines_of(c), lines_of(d));
        rectangles[index] = if (a | b | c).count_ones() == 4 && !is_square(a | b | c) {
            a | b | c | d << 22
        } else if (c | d).count_ones() == 3 {
            a | b | (c | d) << 22
        } else {
            a | c | (b | d) << 22
        };
        index += 1;
    }
    rectangles
};

/// A cell's row as one of the low eleven bits, and its column as one of the next.
const fn lines_of(cell: Cell) -> u64 {
    1 << cell.row() | 1 << (11 + cell.column())
}

const fn is_square(lines: u64) -> bool {
    (lines >> 11).count_ones() == 2
}

/// A set of up to `64 × WORDS` numbered placements.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Set<const WORDS: usize>(pub(super) [u64; WORDS]);

/// A set for each cell. Rounding 121 up to a power of two lets a mask stand in for a bounds check.
#[repr(align(64))]
pub(super) struct ByCell<const WORDS: usize>(pub(super) [Set<WORDS>; 128]);

impl<const WORDS: usize> Set<WORDS> {
    pub(super) const EMPTY: Self = Self([0; WORDS]);

    /// The set's `part`th vector.
    #[inline(always)]
    pub(super) fn part<S: Simd, V: SimdInt<S, Element = u64>>(&self, simd: S, part: usize) -> V {
        V::from_slice(simd, &self.0[part * V::LEN..][..V::LEN])
    }

    #[inline(always)]
    pub(super) fn set_part<S: Simd, V: SimdInt<S, Element = u64>>(&mut self, part: usize, to: V) {
        to.store_slice(&mut self.0[part * V::LEN..][..V::LEN]);
    }
}

/// The placements that fit, in ascending order.
pub(super) struct Numbering<const WORDS: usize> {
    /// Twice as long as need be, since listing writes a little past the end.
    moves: [[Move; 128]; WORDS],
    pub(super) covering: ByCell<WORDS>,
}

impl<const WORDS: usize> Numbering<WORDS> {
    #[inline(always)]
    pub(super) fn empty() -> Self {
        Self { moves: [[Move(0); 128]; WORDS], covering: ByCell([Set::EMPTY; 128]) }
    }

    /// The placements, 64 to each word of a [`Set`].
    #[inline(always)]
    pub(super) fn moves(&self) -> &[[Move; 64]] {
        &self.moves.as_flattened().as_chunks().0[..WORDS]
    }

    /// Numbers `live`, which must have at most `64 × WORDS` placements.
    #[inline(always)]
    pub(super) fn fill<S: Simd, V: SimdInt<S, Element = u64>>(&mut self, simd: S, live: &MoveSet) {
        let count = list(live, self.moves.as_flattened_mut());
        let mut lines = [Set::<WORDS>::EMPTY; 44];
        for word in 0..count.div_ceil(64).min(WORDS) {
            let listed = u64::MAX >> (64 * (word + 1)).saturating_sub(count);
            let bits = transpose(simd, &self.moves()[word]);
            for line in 0..44 {
                lines[line].0[word] = bits[line] & listed;
            }
        }
        for part in 0..WORDS / V::LEN {
            for row in 0..11 {
                let first: V = lines[row].part(simd, part);
                let second: V = lines[22 + row].part(simd, part);
                for column in 0..11 {
                    let covering = (first & lines[11 + column].part::<S, V>(simd, part))
                        | (second & lines[33 + column].part::<S, V>(simd, part));
                    self.covering.0[11 * row + column].set_part(part, covering);
                }
            }
        }
    }
}

/// Writes the moves to the start of `out`, with junk after them, and returns their number.
#[inline(always)]
fn list(moves: &MoveSet, out: &mut [Move]) -> usize {
    let mut count = 0;
    for (shape, anchors) in moves.0.iter().enumerate() {
        for half in 0..2 {
            let first = (shape * Cell::COUNT + 64 * half) as u16;
            let mut word = (anchors.0 >> (64 * half)) as u64;
            let mut next = count;
            count += word.count_ones() as usize;
            // Several at a time, needed or not, since a mispredicted exit costs more than that.
            loop {
                for slot in &mut out[next..next + 6] {
                    *slot = Move(first + word.trailing_zeros() as u16);
                    word &= word.wrapping_sub(1);
                }
                next += 6;
                if word == 0 {
                    break;
                }
            }
        }
    }
    count
}

/// For each bit of [`RECTANGLES`], which of these moves have it.
#[inline(always)]
fn transpose<S: Simd>(simd: S, moves: &[Move; 64]) -> [u64; 44] {
    let mut bits = [0; 44];
    for first in (0..64).step_by(S::u8s::LEN) {
        let mut bytes = [S::u8s::splat(simd, 0); 8];
        for (index, vector) in bytes.iter_mut().enumerate() {
            let moves = &moves[first + index * S::u64s::LEN..][..S::u64s::LEN];
            let mut words = S::u64s::splat(simd, 0);
            for lane in 0..S::u64s::LEN {
                words[lane] = RECTANGLES[usize::from(moves[lane].0) % 4096];
            }
            *vector = words.to_bytes();
        }
        // Parting even bytes from odd three times leaves byte `k` of every move in vector `k`.
        for _ in 0..3 {
            let mixed = bytes;
            for pair in 0..4 {
                (bytes[pair], bytes[4 + pair]) = mixed[2 * pair].deinterleave(mixed[2 * pair + 1]);
            }
        }
        for (byte, lines) in bits.chunks_mut(8).enumerate() {
            for (bit, line) in lines.iter_mut().enumerate() {
                let set = (bytes[byte] & S::u8s::splat(simd, 1 << bit)).simd_eq(1 << bit);
                *line |= set.to_bitmask() << first;
            }
        }
    }
    bits
}
