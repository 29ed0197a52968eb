//! What a policy learns from a step: the moves that the search liked, among some that it did not.

use tilewright_arena::Step;
use tilewright_engine::{Game, SplitMix};

use crate::objective::is_proven;

/// Beside the moves whose visits are known, this many others stand for the rest.
const SAMPLED_MOVES: usize = 6;

/// The search follows the policy, so a policy that copied its visits would grow ever surer of itself.
const VISITS_POWER: f32 = 0.85;

/// Legal moves to compare. It is filled anew for each step.
pub(super) struct Choice<G: Game> {
    pub moves: Vec<G::Move>,
    /// The shares of the first moves. The others have none.
    pub shares: Vec<f32>,
    /// How many of the moves stand for themselves. The others are a sample of the rest.
    pub certain: usize,
    /// How many legal moves each of that sample stands for.
    pub stands_for: f32,
    legal: Vec<G::Move>,
}

/// Whether the search shared out visits there. Otherwise only the move that it played is known.
pub(super) fn has_visits<G: Game>(step: &Step<G>) -> bool {
    step.visits.iter().any(|&(_, visits)| visits > 0)
}

/// Whether to learn from the move that was played, which is so for `one_in` of most steps.
pub(super) fn is_picked<G: Game>(step: &Step<G>, one_in: usize, random: &mut SplitMix) -> bool {
    // In a lost position the choice is only the slowest defeat. In a won one it matters most, and
    // those are few.
    let wanted = match step.score {
        score if is_proven(score) => score > Some(0) && random.below(one_in.min(2)) == 0,
        _ => random.below(one_in) == 0,
    };
    wanted && !step.random && !step.cheap
}

impl<G: Game> Choice<G> {
    pub fn new() -> Self {
        Self {
            moves: Vec::new(),
            shares: Vec::new(),
            certain: 0,
            stands_for: 1.0,
            legal: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.moves.clear();
        self.shares.clear();
    }

    /// The moves that were visited, and a few others.
    pub fn fill_from_visits(&mut self, step: &Step<G>, random: &mut SplitMix) {
        self.clear();
        for &(mv, visits) in &step.visits {
            self.moves.push(mv);
            self.shares.push((visits as f32).powf(VISITS_POWER));
        }
        let total: f32 = self.shares.iter().sum();
        self.shares.iter_mut().for_each(|share| *share /= total);
        self.add_sample(&step.position, self.moves.len() + SAMPLED_MOVES, random);
    }

    /// The move that was played, its `rivals`, and others until there are `wanted`.
    pub fn fill_from_played(
        &mut self,
        step: &Step<G>,
        rivals: &[G::Move],
        wanted: usize,
        random: &mut SplitMix,
    ) {
        self.clear();
        self.moves.push(step.played);
        self.moves.extend(rivals);
        self.shares.push(1.0);
        self.add_sample(&step.position, wanted, random);
    }

    /// Replaces the moves by their images.
    pub fn transform(&mut self, symmetry: usize) {
        self.moves.iter_mut().for_each(|mv| *mv = G::move_image(*mv, symmetry));
    }

    /// Adds other legal moves at random until there are `wanted`.
    fn add_sample(&mut self, position: &G, wanted: usize, random: &mut SplitMix) {
        let Self { moves, legal, .. } = self;
        legal.clear();
        position.for_each_move(|mv| legal.push(mv));
        let (certain, others) = (moves.len(), legal.len().saturating_sub(moves.len()));
        while moves.len() < wanted && !legal.is_empty() {
            let mv = legal.swap_remove(random.below(legal.len()));
            if !moves[..certain].contains(&mv) {
                moves.push(mv);
            }
        }
        self.stands_for = others.max(1) as f32 / (moves.len() - certain).max(1) as f32;
        self.certain = certain;
    }
}
