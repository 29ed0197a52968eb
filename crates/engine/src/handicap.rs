//! Players that hold back, for people who want an opponent of their own size.

use crate::search::{GameOver, Limits, Report};
use crate::{Game, Player, RandomPlayer};

/// How far a player holds back. Nine of these are a player's [levels](crate::Players::levels). They
/// set no time, so that a level is the same on every machine.
///
/// ```
/// use tilewright::search::Limits;
/// use tilewright::{Handicap, tetress};
///
/// let mut beginner = Handicap::one_ply().apply(tetress::bot());
/// let report = beginner.choose(&tetress::Position::default(), &Limits::new())?;
/// assert_eq!(report.depth, 1);
/// # Ok::<(), tilewright::search::GameOver>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Handicap {
    depth: u32,
    nodes: u64,
    blunder_percent: usize,
}

impl Handicap {
    /// It looks no further than its own move.
    pub const fn one_ply() -> Self {
        Self { depth: 1, nodes: u64::MAX, blunder_percent: 0 }
    }

    /// It searches at most this many nodes for a move.
    pub const fn nodes(nodes: u64) -> Self {
        Self { depth: u32::MAX, nodes, blunder_percent: 0 }
    }

    /// It also plays this many moves in a hundred at random.
    pub const fn blundering(self, percent: usize) -> Self {
        Self { blunder_percent: percent, ..self }
    }

    /// Holds `player` back. Its blunders follow from each game's seed.
    pub fn apply<G: Game>(self, player: Box<dyn Player<G>>) -> Box<dyn Player<G>> {
        Box::new(Handicapped { player, handicap: self, blunderer: RandomPlayer::new(0) })
    }
}

struct Handicapped<G> {
    player: Box<dyn Player<G>>,
    handicap: Handicap,
    blunderer: RandomPlayer,
}

impl<G: Game> Player<G> for Handicapped<G> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        let Handicap { depth, nodes, blunder_percent } = self.handicap;
        if self.blunderer.random.below(100) < blunder_percent {
            return self.blunderer.think(position, limits, progress);
        }
        self.player.think(position, &limits.clone().depth(depth).nodes(nodes), progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
        Player::<G>::new_game(&mut self.blunderer, seed);
    }

    fn stop_pondering(&mut self) {
        self.player.stop_pondering();
    }
}
