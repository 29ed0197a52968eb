//! Training on the images of positions, where the features make those look different.

use tilewright_arena::TrainingGame;
use tilewright_engine::learning::Features;
use tilewright_engine::{Contest, Game, SplitMix};

use crate::error::Error;
use crate::fit::Fit;
use crate::games::Games;

/// The features are tried on so many positions of each of so many games.
const TRIED_POSITIONS: usize = 8;
const TRIED_GAMES: usize = 4;

/// Which inputs change under the game's symmetries. Images of the others would teach nothing new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Asymmetric {
    pub positions: bool,
    pub moves: bool,
}

impl Asymmetric {
    /// Finds out from the first games of the fit.
    pub fn find<C: Contest, F: Features<C::View>>(features: &F, fit: &Fit) -> Result<Self, Error> {
        let (mut found, mut symmetries) = (Self::default(), (1..C::View::SYMMETRIES).cycle());
        let mut games = Games::open(&fit.data, None, fit.stop.clone())?;
        for line in games.next_window(TRIED_GAMES)?.unwrap_or_default() {
            let game = TrainingGame::<C>::parse(&line)?;
            let steps = game.steps();
            let stride = steps.len().div_ceil(TRIED_POSITIONS).max(1);
            for (step, symmetry) in steps.step_by(stride).zip(&mut symmetries) {
                if step.position.allows_symmetry(symmetry) {
                    let [own, image] =
                        [0, symmetry].map(|it| digests(features, &step.position, it));
                    found.positions |= own[0] != image[0];
                    found.moves |= own[1] != image[1];
                }
            }
        }
        Ok(found)
    }
}

/// A digest of an image's inputs and one of its moves', whatever order they are given in.
fn digests<G: Game>(features: &impl Features<G>, position: &G, symmetry: usize) -> [u64; 2] {
    fn add_to(sum: &mut u64) -> impl FnMut(usize, usize, f32) {
        |place, index, value| {
            let word = SplitMix::new((place as u64) << 32 | index as u64).next_u64();
            *sum = sum.wrapping_add(word.wrapping_mul((value * 1024.0) as i64 as u64));
        }
    }
    let (image, [mut of_position, mut of_moves]) = (position.image(symmetry), [0; 2]);
    let moves = position.move_list().into_iter().map(|mv| G::move_image(mv, symmetry));
    features.of_position(&image, add_to(&mut of_position));
    features.of_moves(&image, &moves.collect::<Vec<_>>(), add_to(&mut of_moves));
    [of_position, of_moves]
}

/// The symmetry under which a position is learned in one round. Each round has the next, and each
/// position of a game begins with its own, so that even one round sees the game from all sides.
pub(super) fn symmetry_for<G: Game>(position: &G, salt: u64, round: usize) -> usize {
    let first = SplitMix::new(position.key() ^ salt).below(G::SYMMETRIES);
    Some((first + round) % G::SYMMETRIES).filter(|&it| position.allows_symmetry(it)).unwrap_or(0)
}
