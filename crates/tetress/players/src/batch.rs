//! What the Tetress evaluators share: true scores for finished games, alone or in a batch.

use tilewright_engine::search::{Children, Score};

use crate::{ACTION_LIMIT, Move, Position, Tally};

/// What a position is worth to the side to move, if the game is over.
#[inline]
pub(crate) fn final_score(actions: u32, tally: Tally) -> Option<Score> {
    if actions >= ACTION_LIMIT {
        Some([-Score::win_in(0), Score::DRAW, Score::win_in(0)][(tally.lead.signum() + 1) as usize])
    } else {
        (tally.mobility.mover == 0).then(|| -Score::win_in(0))
    }
}

#[inline]
pub(crate) fn tally(position: &Position) -> Tally {
    Tally { mobility: position.mobility(), lead: position.lead() }
}

/// Adds the tallied children of `position`. `estimate` fills in their scores for the side that moves now,
/// and need not mind those that end the game.
#[inline(always)]
pub(crate) fn score_children(
    position: &Position,
    (moves, tallies): (&[Move], &[Tally]),
    children: &mut Children<Move>,
    estimate: impl FnOnce(&[Move], &[Tally], &mut [Score]),
) {
    let scores = children.extend(moves);
    if position.actions() + 1 >= ACTION_LIMIT {
        for (score, &tally) in scores.iter_mut().zip(tallies) {
            *score = final_score(ACTION_LIMIT, tally).unwrap_or_default().for_parent();
        }
        return;
    }
    estimate(moves, tallies, scores);
    // Blocks are rare, and looking for one without a branch compiles to vector code.
    if tallies.iter().fold(u16::MAX, |fewest, tally| fewest.min(tally.mobility.mover)) == 0 {
        for (score, _) in scores.iter_mut().zip(tallies).filter(|(_, t)| t.mobility.mover == 0) {
            *score = Score::win_in(1);
        }
    }
}

/// The nearest estimate. Unlike a cast, which must saturate, this compiles to vector code.
#[inline(always)]
pub(crate) fn rounded(value: f32) -> Score {
    // Adding 1.5 × 2²³ leaves the rounded value in the float's low bits.
    const SHIFT: f32 = 12_582_912.0;
    let limit = Score::MAX_ESTIMATE as f32;
    Score::from_value(((value.clamp(-limit, limit) + SHIFT).to_bits() as i16).into())
}

/// The weighted sum of `values`, in order.
#[inline(always)]
pub(crate) fn dot<const N: usize>(values: [f32; N], weights: &[f32]) -> f32 {
    values.iter().zip(&weights[..N]).map(|(value, weight)| value * weight).sum()
}
