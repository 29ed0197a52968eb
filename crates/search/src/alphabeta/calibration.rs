//! An evaluation's tempo and scale, as the search finds them.
//!
//! Both come from what the moves of the best lines gain by the evaluation. If every move seems to
//! gain, as by a count of stones, then having the turn is worth half of that. How far the gains lie
//! from their mean is the scale.

use tilewright_core::{Side, TwoPlayer};

use crate::Evaluator;
use crate::score::turn_passes;

/// The means are over about this many of the latest moves.
const MEMORY: f32 = 600.0;

/// Only the first moves of a line have been searched well.
const MOVES_OF_A_LINE: usize = 6;

/// The mean deviation of the gains that the margins are meant for.
const REFERENCE_DEVIATION: f32 = 80.0;

/// If the mean gain is this many times the deviation, no tempo makes up for whose turn it is.
const SWINGING: f32 = 1.5;

/// Ratios are in parts of this.
const ONE: i32 = 256;

/// Converts between an evaluation and the units of a selective search's margins.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Calibration {
    /// What is added to the evaluation for having the turn, by side.
    tempo: [i32; 2],
    /// If the evaluation swings with the turn, the one side whose turn it is at the leaves.
    leaf_side: Option<Side>,
    to_standard: i32,
    to_own: i32,
}

impl Calibration {
    pub(crate) const NONE: Self =
        Self { tempo: [0; 2], leaf_side: None, to_standard: ONE, to_own: ONE };

    #[inline]
    pub(crate) fn tempo(&self, side: Side) -> i32 {
        self.tempo[side.index()]
    }

    #[inline]
    pub(crate) fn is_swinging(&self) -> bool {
        self.leaf_side.is_some()
    }

    /// Whether a line may end with this side to move.
    #[inline]
    pub(crate) fn allows_leaf(&self, side: Side) -> bool {
        self.leaf_side != Some(!side)
    }

    /// A difference of evaluations, in the margins' units.
    #[inline]
    pub(crate) fn in_margin_units(&self, difference: i32) -> i32 {
        difference * self.to_standard / ONE
    }

    /// A margin, in the evaluation's units.
    #[inline]
    pub(crate) fn in_evaluation_units(&self, margin: i32) -> i32 {
        margin * self.to_own / ONE
    }
}

/// A running mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    value: f32,
    count: f32,
}

impl Mean {
    fn add(&mut self, sample: f32) {
        self.count = (self.count + 1.0).min(MEMORY);
        self.value += (sample - self.value) / self.count;
    }
}

/// What the best moves have gained for their movers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gains {
    /// Without noisy moves, whose gains the search sees for itself.
    mean: Mean,
    deviation: Mean,
    /// The same for the moves that deviate at all, which under a count of material are few.
    nonzero_deviation: Mean,
}

impl Gains {
    /// Learns from a best line.
    pub(crate) fn note_line<G: TwoPlayer>(
        &mut self,
        evaluator: &mut impl Evaluator<G>,
        root: &G,
        line: &[G::Move],
    ) {
        let (mut position, mut before, mut entered) = (root.clone(), evaluator.evaluate(root), 0);
        for &mv in line.iter().take(MOVES_OF_A_LINE) {
            let child = position.after(mv);
            if child.outcome().is_some() {
                break;
            }
            evaluator.enter(&position, mv, &child);
            entered += 1;
            let after = evaluator.evaluate(&child);
            if turn_passes(&position, &child) && !before.is_decisive() && !after.is_decisive() {
                self.note(-after.value() - before.value(), is_noisy(&position, mv));
            }
            (position, before) = (child, after);
        }
        (0..entered).for_each(|_| evaluator.leave());
    }

    fn note(&mut self, gain: i32, is_noisy: bool) {
        let deviation = (gain as f32 - self.mean.value).abs();
        self.deviation.add(deviation);
        if deviation >= 0.5 {
            self.nonzero_deviation.add(deviation);
        }
        if !is_noisy {
            self.mean.add(gain as f32);
        }
    }

    /// Goes this `percent` of the way from no calibration to what the gains suggest.
    pub(crate) fn calibration<G: TwoPlayer>(&self, percent: i32, root: &G) -> Calibration {
        if self.nonzero_deviation.count == 0.0 {
            return Calibration::NONE;
        }
        let share = percent as f32 / 100.0;
        let scale = self.deviation.value.max(self.nonzero_deviation.value / 6.0);
        // Within these limits, no product with a score overflows.
        let ratio = (1.0 - share + share * scale / REFERENCE_DEVIATION).clamp(0.008, 32.0);
        let [to_standard, to_own] = [1.0 / ratio, ratio].map(|it| (ONE as f32 * it).round() as i32);

        let gain = (self.mean.value * share).round() as i32;
        let is_swinging = !G::MAY_MOVE_TWICE && gain.abs() as f32 > SWINGING * self.deviation.value;
        let leaf_side = is_swinging.then_some(root.side_to_move());
        // Only the sum of the two matters, so leaves of one side can do without.
        let tempo = match leaf_side {
            Some(Side::First) => [0, gain],
            Some(Side::Second) => [gain, 0],
            None => [gain / 2, gain - gain / 2],
        };
        Calibration { tempo, leaf_side, to_standard, to_own }
    }
}

pub(super) fn is_noisy<G: TwoPlayer>(position: &G, mv: G::Move) -> bool {
    let mut found = false;
    position.for_each_noisy_move(|noisy| found |= noisy == mv);
    found
}
