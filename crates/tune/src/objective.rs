//! What to learn from a game, and how a miss is measured.

use std::marker::PhantomData;

use smallvec::{SmallVec, smallvec};
use tilewright_arena::{RawLine, Step, TrainingGame};
use tilewright_engine::learning::SCORE_PER_LOGIT;
use tilewright_engine::search::Score;
use tilewright_engine::{Contest, Notation, SplitMix};

use crate::error::Error;
use crate::examples::Examples;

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

pub(crate) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Predicts the mover's [share](Contest::shares) of the win, by logistic loss.
///
/// A position's target blends its own search score with the next position's target, and the last
/// target is the game's result: temporal-difference learning, TD(λ). A random move cuts the chain,
/// since what follows it is not the position's fault.
///
/// A position may have several rows. They are dealt round the seats from the mover on, and the
/// shares are the softmax of the seats' sums.
pub struct Results<C, M> {
    measure: M,
    lambda: f32,
    contest: PhantomData<C>,
}

impl<C: Contest, M: Fn(&C::View, &mut Examples)> Results<C, M> {
    /// `measure` adds a position's [inputs](Examples::input). With `lambda` 0 only the search
    /// scores count, and with 1 only the results.
    pub fn new(measure: M, lambda: f32) -> Self {
        Self { measure, lambda, contest: PhantomData }
    }
}

impl<C: Contest, M: Fn(&C::View, &mut Examples) + Sync> Objective for Results<C, M> {
    fn examples(&self, line: &RawLine, _: &mut SplitMix, out: &mut Examples) -> Result<(), Error> {
        let game = TrainingGame::<C>::parse(line)?;
        for_each_target(&game, &game.steps().collect::<Vec<_>>(), self.lambda, |step, shares| {
            (self.measure)(&step.position, out);
            out.end_row();
            out.end_example(shares[step.seat]);
        });
        Ok(())
    }

    #[inline]
    fn loss(&self, outputs: &mut [f32], target: f32) -> f32 {
        if let [logit] = outputs {
            return logistic_loss(logit, target);
        }
        let seats = C::View::SIDES.len();
        let mut sums: SmallVec<[f32; 4]> = smallvec![0.0; seats];
        (0..).zip(&*outputs).for_each(|(row, output)| sums[row % seats] += output);
        let top = sums[1..seats].iter().copied().fold(f32::MIN, f32::max);
        let odds: SmallVec<[f32; 4]> = sums.iter().map(|sum| (sum - top).exp()).collect();
        let rivals: f32 = odds[1..seats].iter().sum();
        let mut slope = sums[0] - top - rivals.ln();
        let loss = logistic_loss(&mut slope, target);
        for (row, output) in outputs.iter_mut().enumerate() {
            *output = if row % seats == 0 { slope } else { -slope * odds[row % seats] / rivals };
        }
        loss
    }
}

/// Calls `visit` with each step that can be learned from, the last first, and the shares that it
/// should give the seats.
pub(crate) fn for_each_target<C: Contest>(
    game: &TrainingGame<C>,
    steps: &[Step<C::View>],
    lambda: f32,
    mut visit: impl FnMut(&Step<C::View>, &[f32]),
) {
    let judged = |&Step { seat, score, random, .. }: &Step<C::View>| Judged { seat, score, random };
    let judged: Vec<_> = steps.iter().map(judged).collect();
    for_each_share(game.shares().to_vec(), &judged, lambda, &mut |ply, shares| {
        visit(&steps[ply], shares);
    });
}

/// What the targets need of a [`Step`].
pub(crate) struct Judged {
    pub seat: usize,
    pub score: Option<i32>,
    pub random: bool,
}

/// The same for any game, by the steps' indices. `later` has the shares at the game's end.
pub(crate) fn for_each_share(
    mut later: Vec<f32>,
    steps: &[Judged],
    lambda: f32,
    visit: &mut dyn FnMut(usize, &[f32]),
) {
    // Among more than two, a tree's proof gives only the winner. The game's end tells more.
    let (seats, results) = (later.len(), [0.0, 1.0].map(|share| Score::of_share(share).value()));
    let is_bare_result = |score| seats > 2 && results.contains(&score);
    for (ply, step) in steps.iter().enumerate().rev() {
        let score = step.score.filter(|&score| !is_bare_result(score));
        let searched = score.map(|score| sigmoid(score as f32 / SCORE_PER_LOGIT));
        let target = match searched {
            Some(searched) if step.random || is_proven(step.score) => searched,
            Some(searched) => searched + lambda * (later[step.seat] - searched),
            None => later[step.seat],
        };
        reshare(&mut later, step.seat, target);
        if searched.is_some() || !step.random {
            visit(ply, &later);
        }
    }
}

/// Replaces `logit` by the derivative of the loss.
#[inline]
pub(crate) fn logistic_loss(logit: &mut f32, target: f32) -> f32 {
    let odds = (-logit.abs()).exp();
    let loss = logit.max(0.0) - *logit * target + (1.0 + odds).ln();
    *logit = if *logit > 0.0 { 1.0 } else { odds } / (1.0 + odds) - target;
    loss
}

/// Gives `seat` this share, and the others the rest, in the proportions that they have.
fn reshare(shares: &mut [f32], seat: usize, share: f32) {
    for share in &mut *shares {
        *share = share.max(1e-6);
    }
    shares[seat] = 0.0;
    let others: f32 = shares.iter().sum();
    for other in &mut *shares {
        *other = *other / others * (1.0 - share);
    }
    shares[seat] = share;
}

pub(crate) fn is_proven(score: Option<i32>) -> bool {
    score.is_some_and(|score| score.unsigned_abs() > Score::MAX_ESTIMATE as u32)
}
