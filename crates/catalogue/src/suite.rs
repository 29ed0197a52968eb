//! A registered game's suite.

use std::ops::Deref;

use tilewright_engine::movegen::{AnySuite, Case, Phase, Random, Suite};
use tilewright_engine::rand::RngExt;
use tilewright_engine::{Contest, Notation, SplitMix};

use crate::PerftTree;

/// A game's suite, which also gives its seeded positions as trees to count.
pub struct GameSuite {
    suite: AnySuite,
    tree: fn(&Case) -> Option<PerftTree>,
}

impl GameSuite {
    pub(crate) fn new<G: Notation>(suite: Suite<G>) -> Self {
        let tree = |case: &Case| Some(PerftTree::new(case.position::<G>()?.clone(), G::diagram));
        Self { suite: suite.erase(), tree }
    }

    /// The suite of a game that declares none: random games, under the rules of `start`.
    pub(crate) fn seeded<C: Contest>(start: C) -> Self {
        Self::new(Suite::dealt(move |random: &mut Random| {
            let dealt =
                start.deal(random.random::<u32>().into(), &mut SplitMix::new(random.random()));
            dealt.view(dealt.next_seat())
        }))
    }

    /// One position in this phase from each of `count` seeded games, for a count of `depth` moves.
    pub fn trees(&self, phase: Phase, count: usize, depth: u32) -> Vec<PerftTree> {
        self.suite.phase(phase, count, depth).iter().filter_map(self.tree).collect()
    }
}

impl Deref for GameSuite {
    type Target = AnySuite;

    fn deref(&self) -> &AnySuite {
        &self.suite
    }
}
