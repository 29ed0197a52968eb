//! The boards that the network learns on.

use tilewright_engine::SplitMix;

use crate::Position;

/// A board of the usual kind, or now and then of another.
pub(super) fn deal(random: &mut SplitMix) -> Position {
    match random.below(16) {
        0 => {
            Position::random(9 + random.below(8), 9 + random.below(8), 3 + random.below(5), random)
        }
        1..=3 => shuffled(45, random),
        4 => shuffled(55 + random.below(25), random),
        _ => Position::random(15, 15, 5, random),
    }
}

/// A board of 15×15 with this many tiles of one colour, and equal shares of four others.
fn shuffled(common: usize, random: &mut SplitMix) -> Position {
    let first = random.below(5);
    let colour = |tile: usize| (first + if tile < common { 0 } else { 1 + tile % 4 }) % 5;
    let mut bag: Vec<_> = (0..225).map(|tile| colour(tile) as u8).collect();
    let tiles: Vec<_> = (0..225).map(|_| bag.swap_remove(random.below(bag.len()))).collect();
    Position::new(15, 15, |cell| Some(tiles[usize::from(cell.column * 15 + cell.row)]))
        .expect("the board is full")
}
