//! What to learn from a game, and how a miss is measured.

use std::marker::PhantomData;

use tilewright::learning::{Features, SCORE_PER_LOGIT};
use tilewright::search::Score;
use tilewright::{Notation, SplitMix, TwoPlayer};
use tilewright_arena::{RawLine, TrainingGame};

use crate::{Error, Examples};

/// Turns games into examples, and scores a model's outputs on them.
pub trait Objective: Sync {
    /// Adds the examples of the game on `line`. `random` differs from one epoch to the next.
    ///
    /// # Errors
    ///
    /// The line holds no such game.
    fn examples(
        &self,
        line: &RawLine,
        random: &mut SplitMix,
        out: &mut Examples,
    ) -> Result<(), Error>;

    /// The loss of an example whose rows gave `outputs`. Each output is replaced by the loss's
    /// derivative with respect to it.
    fn loss(&self, outputs: &mut [f32], target: f32) -> f32;
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Predicts how games turn out, by logistic loss.
///
/// A position's target blends its own search score with the next position's target, and the last
/// target is the game's result: temporal-difference learning, TD(λ). A random move cuts the chain,
/// since what follows it is not the position's fault.
pub struct Results<G, M> {
    measure: M,
    lambda: f32,
    game: PhantomData<G>,
}

impl<G, M: Fn(&G, &mut Examples)> Results<G, M> {
    /// `measure` adds a position's [inputs](Examples::input). With `lambda` 0 only the search
    /// scores count, and with 1 only the results.
    pub fn new(measure: M, lambda: f32) -> Self {
        Self { measure, lambda, game: PhantomData }
    }
}

impl<G: TwoPlayer + Notation, M: Fn(&G, &mut Examples) + Sync> Objective for Results<G, M> {
    fn examples(&self, line: &RawLine, _: &mut SplitMix, out: &mut Examples) -> Result<(), Error> {
        let game = TrainingGame::<G>::parse(line)?;
        let steps: Vec<_> = game.steps().collect();
        let Some(last) = steps.last() else { return Ok(()) };
        let mut later = game.outcome().points(last.position.side_to_move()) as f32;
        for step in steps.iter().rev() {
            let searched = step.score.map(|score| sigmoid(score as f32 / SCORE_PER_LOGIT));
            let target = match searched {
                Some(searched) if step.random || is_proven(step.score) => searched,
                Some(searched) => searched + self.lambda * (later - searched),
                None => later,
            };
            later = 1.0 - target;
            if searched.is_some() || !step.random {
                (self.measure)(&step.position, out);
                out.end_row();
                out.end_example(target);
            }
        }
        Ok(())
    }

    #[inline]
    fn loss(&self, outputs: &mut [f32], target: f32) -> f32 {
        let logit = outputs[0];
        let odds = (-logit.abs()).exp();
        outputs[0] = if logit > 0.0 { 1.0 } else { odds } / (1.0 + odds) - target;
        logit.max(0.0) - logit * target + (1.0 + odds).ln()
    }
}

fn is_proven(score: Option<i32>) -> bool {
    score.is_some_and(|score| score.unsigned_abs() > Score::MAX_ESTIMATE as u32)
}

/// Predicts which move the search chose, by softmax loss against a sample of the others.
pub struct BestMoves<G, F> {
    features: F,
    game: PhantomData<G>,
}

impl<G, F> BestMoves<G, F> {
    const RIVALS: usize = 23;
    /// An example costs as much as many positions, and a ranking has few weights to fit.
    const ONE_POSITION_IN: usize = 12;

    /// Ranks moves by these features.
    pub fn new(features: F) -> Self {
        Self { features, game: PhantomData }
    }
}

impl<G: TwoPlayer + Notation, F: Features<G>> Objective for BestMoves<G, F> {
    fn examples(
        &self,
        line: &RawLine,
        random: &mut SplitMix,
        out: &mut Examples,
    ) -> Result<(), Error> {
        for step in TrainingGame::<G>::parse(line)?.steps() {
            // In a lost position the choice is only the slowest defeat. In a won one it matters
            // most, and those are few.
            let wanted = match step.score {
                score if is_proven(score) => score > Some(0) && random.below(2) == 0,
                _ => random.below(Self::ONE_POSITION_IN) == 0,
            };
            if step.random || !wanted {
                continue;
            }
            let mut others = step.position.move_list();
            others.retain(|&mv| mv != step.played);
            let (mut moves, all_rivals) = (vec![step.played], others.len());
            while moves.len() <= Self::RIVALS && !others.is_empty() {
                moves.push(others.swap_remove(random.below(others.len())));
            }
            let mut row = 0;
            self.features.of_moves(&step.position, &moves, |place, index, value| {
                (row..place).for_each(|_| out.end_row());
                row = place;
                out.input(index, value);
            });
            (row..moves.len()).for_each(|_| out.end_row());
            // The target is how many moves each rival stands for.
            out.end_example(all_rivals.max(1) as f32 / (moves.len() - 1).max(1) as f32);
        }
        Ok(())
    }

    fn loss(&self, outputs: &mut [f32], stands_for: f32) -> f32 {
        let top = outputs.iter().copied().fold(f32::MIN, f32::max);
        let chosen = outputs[0] - top;
        for output in &mut *outputs {
            *output = (*output - top).exp() * stands_for;
        }
        outputs[0] /= stands_for;
        let total: f32 = outputs.iter().sum();
        for output in &mut *outputs {
            *output /= total;
        }
        outputs[0] -= 1.0;
        total.ln() - chosen
    }
}
