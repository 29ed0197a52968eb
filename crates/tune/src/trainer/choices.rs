//! What a policy learns from a step: the moves that the search liked, among some that it did not.

use tilewright_arena::Step;
use tilewright_engine::{Game, SplitMix};

use crate::objective::is_proven;

/// Beside the moves that a tree search tells of, this many others stand for the rest.
const SAMPLED_MOVES: usize = 6;

/// The search follows the policy, so a policy that copied its visits would grow ever surer of itself.
const VISITS_POWER: f32 = 0.85;

/// A move that scores worse than the best by this share of the median loss is e times less likely.
const LOSS_PER_LOGIT: f32 = 0.25;

/// A move that the search did not try may yet be good. So those count for only this share of their
/// number, and one that the policy comes to like gets its try.
const UNTRIED_WEIGHT: f32 = 0.1;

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

/// How much worse than the best each of a step's scored moves is.
fn losses<G: Game>(step: &Step<G>) -> impl Iterator<Item = f32> {
    let scores = step.move_scores.iter().map(|&(_, score)| score as f32);
    let best = scores.clone().fold(f32::MIN, f32::max);
    scores.map(move |score| best - score)
}

/// The median loss of the moves that a game's searches tried. It shows how large the differences
/// are that count, which in some games are a hundred times those in others.
pub(super) fn median_loss<G: Game>(steps: &[Step<G>]) -> f32 {
    let mut all: Vec<f32> = steps.iter().flat_map(losses).filter(|&loss| loss > 0.0).collect();
    let middle = all.len() / 2;
    if all.is_empty() { 1.0 } else { *all.select_nth_unstable_by(middle, f32::total_cmp).1 }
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

    fn clear(&mut self) {
        self.moves.clear();
        self.shares.clear();
    }

    /// The moves that a tree search tried, and a few others. It says whether there was such a search.
    ///
    /// Scores teach more than visits do. Visits follow the policy, and a few tell almost nothing.
    pub fn fill_from_tree(
        &mut self,
        step: &Step<G>,
        median_loss: f32,
        random: &mut SplitMix,
    ) -> bool {
        self.clear();
        let has_scores = step.move_scores.len() > 1;
        if has_scores {
            let odds = |loss: f32| (-loss / median_loss / LOSS_PER_LOGIT).max(-20.0).exp();
            self.moves.extend(step.move_scores.iter().map(|&(mv, _)| mv));
            self.shares.extend(losses(step).map(odds));
        } else if step.visits.iter().any(|&(_, visits)| visits > 0) {
            self.moves.extend(step.visits.iter().map(|&(mv, _)| mv));
            self.shares.extend(step.visits.iter().map(|&(_, it)| (it as f32).powf(VISITS_POWER)));
        } else {
            return false;
        }
        let total: f32 = self.shares.iter().sum();
        self.shares.iter_mut().for_each(|share| *share /= total);
        self.add_sample(&step.position, self.moves.len() + SAMPLED_MOVES, random);
        if has_scores {
            self.stands_for *= UNTRIED_WEIGHT;
        }
        true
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
