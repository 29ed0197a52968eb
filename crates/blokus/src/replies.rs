//! Perft 2 without playing a move.
//!
//! A placement takes from the next colour exactly the placements that it overlaps, and gives it
//! none. So the replies are generated once, each cell notes which of them cover it, and a move
//! loses the union of its cells' notes.

use tilewright_core::Game;
use tilewright_simd::vectorized;

use crate::{Move, MoveSet, Position, Variant};

/// A bit for each reply of a batch: a cache line.
type Replies = [u64; 8];

const BATCH_SIZE: usize = 8 * size_of::<Replies>();

/// The bits of the seven words that the large board uses.
const CELL_BITS: usize = 7 * 64;

/// Some replies, filed under the cells that they cover.
#[repr(align(64))]
struct Batch {
    covering: [Replies; CELL_BITS],
    len: usize,
}

impl Batch {
    #[expect(clippy::large_stack_arrays, reason = "28 KiB, and counting must not allocate")]
    const EMPTY: Self = Self { covering: [[0; _]; _], len: 0 };

    #[inline(always)]
    fn push<V: Variant>(&mut self, reply: Move<V>) {
        for cell in reply.five_cells() {
            self.covering[cell.bit()][self.len / 64] |= 1 << (self.len % 64);
        }
        self.len += 1;
    }

    /// How many of the replies `mv` leaves legal.
    #[inline(always)]
    fn survivors<V: Variant>(&self, mv: Move<V>) -> usize {
        let mut lost = Replies::default();
        for cell in mv.five_cells() {
            for (lost, covering) in lost.iter_mut().zip(&self.covering[cell.bit()]) {
                *lost |= covering;
            }
        }
        self.len - lost.iter().map(|word| word.count_ones() as usize).sum::<usize>()
    }

    /// The survivors of every move. `on_wipeout` hears of each move that leaves none.
    fn count<V: Variant>(&self, moves: &MoveSet<V>, on_wipeout: &mut dyn FnMut(Move<V>)) -> u64 {
        vectorized(
            #[inline(always)]
            || {
                let mut count = 0;
                moves.for_each(
                    #[inline(always)]
                    |mv| match self.survivors(mv) {
                        0 => on_wipeout(mv),
                        survivors => count += survivors as u64,
                    },
                );
                count
            },
        )
    }
}

pub(crate) fn count<V: Variant>(position: &Position<V>) -> u64 {
    let colour = position.to_move();
    let moves = position.frontier(colour).placements();
    if moves.is_empty() {
        // If the game is over, that is so after a pass too.
        return position.after(Move::PASS).count_moves() as u64;
    }
    let (mut batch, mut count) = (Batch::EMPTY, 0);
    position.frontier(colour.next()).placements().for_each(|reply| {
        if batch.len == BATCH_SIZE {
            count += batch.count(&moves, &mut |_| ());
            batch = Batch::EMPTY;
        }
        batch.push(reply);
    });
    // Only a move that wipes out every batch, and so the last, can be answered by a pass.
    let mut passes = 0;
    count +=
        batch.count(&moves, &mut |mv| passes += u64::from(position.after(mv).allows(Move::PASS)));
    count + passes
}
