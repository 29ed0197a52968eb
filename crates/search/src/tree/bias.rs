//! What the search has found out about the guide's estimates after each move.
//!
//! A guide that misjudges a move tends to do so wherever in the tree that move is played. So a new
//! estimate is corrected by how far those after the same move have turned out to be wrong. The idea
//! is David Wu's subtree value bias.

use super::guide::Shares;

const SLOTS: usize = 1 << 16;

/// The weight of a belief that the guide is right. A node weighs the square root of its descents.
const PRIOR_WEIGHT: f32 = 2.0;

/// Weighted errors in each seat's share, in units of its [`slope`].
#[derive(Clone, Copy, Default)]
struct Errors {
    sums: Shares,
    weight: f32,
}

/// A move and the seat that plays it. A few share a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot(u16);

impl Slot {
    pub(super) fn new(seat: u8, mv: u16) -> Self {
        Self(mv.wrapping_add(u16::from(seat) * 21_011))
    }
}

/// What the guide made of a position, and the move by which the search first reached that.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) shares: Shares,
    pub(super) slot: Slot,
}

pub(super) struct Biases {
    /// The share of a bias that is corrected.
    strength: f32,
    slots: Vec<Errors>,
    /// The slots that have any weight.
    used: Vec<Slot>,
}

/// How fast a share moves with its logit, from near 0 to 1. Errors scale with that.
fn slope(share: f32) -> f32 {
    4.0 * share * (1.0 - share) + 0.02
}

impl Biases {
    pub(super) fn new(strength: f32) -> Self {
        let slots = vec![Errors::default(); if strength > 0.0 { SLOTS } else { 0 }];
        Self { strength, slots, used: Vec::new() }
    }

    /// Keeps this share of what is known, which fits less well as the game goes on.
    pub(super) fn fade(&mut self, kept: f32) {
        self.used.retain(|slot| {
            let errors = &mut self.slots[usize::from(slot.0)];
            let kept = if errors.weight * kept < 0.05 { 0.0 } else { kept };
            *errors =
                Errors { sums: errors.sums.map(|sum| sum * kept), weight: errors.weight * kept };
            kept > 0.0
        });
    }

    /// Whether it corrects anything, and so has a use for estimates.
    pub(super) fn is_in_use(&self) -> bool {
        !self.slots.is_empty()
    }

    pub(super) fn corrected(&self, estimate: Estimate) -> Shares {
        let errors = self.slots[usize::from(estimate.slot.0)];
        let trust = self.strength / (errors.weight + PRIOR_WEIGHT);
        std::array::from_fn(|seat| {
            let share = estimate.shares[seat];
            let correction = trust * errors.sums[seat] * slope(share);
            // It stops halfway to 0 or 1, which only a finished game is worth.
            share + correction.max(-share / 2.0).min((1.0 - share) / 2.0)
        })
    }

    /// Takes in that a node has had another descent below it, which makes so many, and has moved
    /// its mean from the first of `means` to the second.
    pub(super) fn learn(&mut self, estimate: Estimate, descents: u32, means: [Shares; 2]) {
        let errors = &mut self.slots[usize::from(estimate.slot.0)];
        if errors.weight == 0.0 {
            self.used.push(estimate.slot);
        }
        let [old, new] = [descents - 1, descents].map(|descents| (descents as f32).sqrt());
        for (seat, (sum, share)) in errors.sums.iter_mut().zip(estimate.shares).enumerate() {
            let error = |mean: f32| (mean - share) / slope(mean).midpoint(slope(share));
            *sum += new * error(means[1][seat]) - old * error(means[0][seat]);
        }
        errors.weight += new - old;
    }
}

#[cfg(test)]
#[test]
fn an_error_corrects_the_same_move_until_it_is_forgotten() {
    let after = |seat, mv| Estimate { shares: [0.5, 0.5, 0.0, 0.0], slot: Slot::new(seat, mv) };
    let (mut biases, found) = (Biases::new(1.0), [0.4, 0.6, 0.0, 0.0]);
    (1..=4).for_each(|descents| biases.learn(after(0, 7), descents, [found; 2]));
    // Four descents weigh as much as the prior, so half of the error is believed.
    let [own, other, absent, _] = biases.corrected(after(0, 7));
    assert!((own - 0.45).abs() < 0.002 && (own + other - 1.0).abs() < 1e-6 && absent == 0.0);

    let is_untouched = |biases: &Biases, it: Estimate| biases.corrected(it).iter().eq(&it.shares);
    assert!(is_untouched(&biases, after(1, 7)) && is_untouched(&biases, after(0, 8)));
    biases.fade(0.0);
    assert!(is_untouched(&biases, after(0, 7)));
}
