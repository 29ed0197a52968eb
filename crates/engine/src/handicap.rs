//! Players that hold back, for people who want an opponent of their own size.

use crate::search::{GameOver, Limits, Report};
use crate::{Game, Player, PlayerSpec, RandomPlayer};

/// How far a player holds back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handicap {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    /// How many moves in a hundred are played at random.
    pub(crate) blunders: usize,
}

impl Handicap {
    pub(crate) const fn one_ply(blunders: usize) -> Self {
        Self { depth: 1, nodes: u64::MAX, blunders }
    }

    pub(crate) const fn nodes(nodes: u64) -> Self {
        Self { depth: u32::MAX, nodes, blunders: 0 }
    }

    pub(crate) const fn blundering(self, blunders: usize) -> Self {
        Self { blunders, ..self }
    }

    /// Holds `player` to the level that `spec` asks for, if it does.
    pub(crate) fn apply<G: Game>(
        levels: &[Self; 9],
        spec: &PlayerSpec,
        player: Box<dyn Player<G>>,
    ) -> Box<dyn Player<G>> {
        match spec.level {
            Some(level) => {
                levels[level.clamp(1, 9) as usize - 1].on(player, spec.seed.unwrap_or_default())
            }
            None => player,
        }
    }

    /// Applies the level and the seed of `spec` to a player that we know nothing about.
    pub(crate) fn for_any<G: Game>(
        spec: &PlayerSpec,
        player: Box<dyn Player<G>>,
    ) -> Box<dyn Player<G>> {
        const LEVELS: [Handicap; 9] = [
            Handicap::one_ply(40),
            Handicap::one_ply(12),
            Handicap::nodes(30),
            Handicap::nodes(150),
            Handicap::nodes(750),
            Handicap::nodes(3_000),
            Handicap::nodes(12_000),
            Handicap::nodes(50_000),
            Handicap::nodes(200_000),
        ];
        let mut player = Self::apply(&LEVELS, spec, player);
        let Some(seed) = spec.seed else { return player };
        player.new_game(seed);
        Box::new(Seeded { player, seed })
    }

    pub(crate) fn on<G: Game>(self, player: Box<dyn Player<G>>, seed: u64) -> Box<dyn Player<G>> {
        let blunderer = RandomPlayer::new(seed);
        Box::new(Handicapped { player, handicap: self, blunderer })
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
        let Handicap { depth, nodes, blunders } = self.handicap;
        if self.blunderer.random.below(100) < blunders {
            return self.blunderer.think(position, limits, progress);
        }
        self.player.think(position, &limits.clone().depth(depth).nodes(nodes), progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(seed);
        Player::<G>::new_game(&mut self.blunderer, seed);
    }
}

/// Mixes a seed of its own into each game's.
struct Seeded<G> {
    player: Box<dyn Player<G>>,
    seed: u64,
}

impl<G: Game> Player<G> for Seeded<G> {
    fn think(
        &mut self,
        position: &G,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Result<Report<G::Move>, GameOver> {
        self.player.think(position, limits, progress)
    }

    fn new_game(&mut self, seed: u64) {
        self.player.new_game(self.seed ^ seed);
    }
}
