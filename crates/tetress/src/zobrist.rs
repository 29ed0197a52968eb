//! The random words that a position's key is made of.

use tilewright_core::SplitMix;

use crate::{ACTION_LIMIT, Bitboard, Cell, Colour};

static TOKENS: [[u64; Cell::COUNT]; 2] = [random_words(1), random_words(2)];
static ACTIONS: [u64; ACTION_LIMIT as usize + 1] = random_words(3);

const fn random_words<const N: usize>(seed: u64) -> [u64; N] {
    let mut random = SplitMix::new(seed);
    let mut words = [0; N];
    let mut index = 0;
    while index < N {
        words[index] = random.next_u64();
        index += 1;
    }
    words
}

/// The part of the key that these tokens make.
#[inline]
pub(crate) fn tokens(colour: Colour, cells: impl IntoIterator<Item = Cell>) -> u64 {
    cells.into_iter().fold(0, |key, cell| key ^ TOKENS[colour as usize][cell.index()])
}

/// The part of the key that the action count makes; it also settles who moves.
#[inline]
pub(crate) fn actions(count: u32) -> u64 {
    ACTIONS[count.min(ACTION_LIMIT) as usize]
}

/// The whole key, from scratch.
pub(crate) fn key(red: Bitboard, blue: Bitboard, action_count: u32) -> u64 {
    tokens(Colour::Red, red) ^ tokens(Colour::Blue, blue) ^ actions(action_count)
}
