//! Sampling with any generator of the crate `rand`.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::Game;

/// One of the legal moves, each as likely as any other, or `None` if the game is over.
///
/// ```
/// use tilewright::rand::{SeedableRng, rngs::SmallRng};
/// use tilewright::{random_move, tetress};
///
/// let (mut position, mut random) = (tetress::Position::default(), SmallRng::seed_from_u64(1));
/// while let Some(mv) = random_move(&position, &mut random) {
///     position.play(mv);
/// }
/// assert!(position.ending().is_some());
/// ```
pub fn random_move<G: Game>(position: &G, random: &mut (impl Rng + ?Sized)) -> Option<G::Move> {
    position.move_list().choose(random).copied()
}
