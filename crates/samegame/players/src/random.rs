//! Dealing boards with any generator of the crate `rand`.

use tilewright_engine::SplitMix;
use tilewright_engine::rand::Rng;

use super::Position;

/// [`Position::random`], with any generator.
///
/// ```
/// use tilewright::rand::{SeedableRng, rngs::SmallRng};
/// use tilewright::samegame::random_board;
///
/// let mut random = SmallRng::seed_from_u64(1);
/// let board = random_board(15, 10, 5, &mut random);
/// assert_eq!(board.tiles_left(), 150);
/// assert_ne!(board, random_board(15, 10, 5, &mut random));
/// ```
pub fn random_board(
    columns: usize,
    rows: usize,
    colours: usize,
    random: &mut (impl Rng + ?Sized),
) -> Position {
    Position::random(columns, rows, colours, &mut SplitMix::new(random.next_u64()))
}
