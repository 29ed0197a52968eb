//! The loss of a policy over move indices. It reads the network's first layer, so the two are
//! trained together.

use tilewright_engine::Game;
use tilewright_engine::learning::{Layers, Row};
use tilewright_engine::simd::dispatch;
use tilewright_engine::simd::fearless_simd::f32x16;
use tilewright_engine::simd::fearless_simd::prelude::*;

use super::choices::Choice;
use super::loss::softmax_loss;

/// How many moves a played move is learned among.
pub(super) const COMPARED_MOVES: usize = 16;

const FEWEST_UNITS: usize = Layers::INDEX_POLICY_UNITS[0];
const MOST_UNITS: usize = *Layers::INDEX_POLICY_UNITS.last().unwrap();

/// With very many move indices it reads fewer units, to keep to this many weights.
const MOST_WEIGHTS: usize = 1 << 21;

/// What its loss counts for in the first layer, beside the network's own. More would cost the
/// evaluation more than it gave the policy.
const WEIGHT: f32 = 0.1;

/// So many weights or units are worked on at a time.
type Block = [f32; 32];

/// The weights for a network of this width, beginning with those of any older policy.
pub(super) fn grown(old: &[f32], indices: usize, width: usize) -> Vec<f32> {
    let fits = |&units: &usize| units <= width && units * indices <= MOST_WEIGHTS;
    let old_units = old.len() / indices;
    let units =
        Layers::INDEX_POLICY_UNITS.into_iter().rfind(fits).unwrap_or(FEWEST_UNITS).max(old_units);
    let mut weights = vec![0.0; indices * units];
    for (row, old) in weights.chunks_mut(units).zip(old.chunks(old_units.max(1))) {
        row[..old_units].copy_from_slice(old);
    }
    weights
}

/// A [`Choice`] as a row of a record: the moves' indices, and the shares of the first.
#[derive(Default)]
pub(super) struct ChoiceRow {
    indices: Vec<u16>,
    shares: Vec<[u32; 2]>,
}

impl ChoiceRow {
    pub fn of<G: Game>(&mut self, choice: &Choice<G>) -> ([f32; 2], Row<'_>) {
        self.indices.clear();
        self.indices.extend(choice.moves.iter().map(|&mv| G::move_index(mv)));
        self.shares.clear();
        self.shares
            .extend((0..).zip(&choice.shares).map(|(place, share)| [place, share.to_bits()]));
        let row = Row { ones: &self.indices, valued: &self.shares, ..Row::default() };
        ([choice.certain as f32, choice.stands_for], row)
    }
}

/// Room for learning from one choice after another.
#[derive(Default)]
pub(super) struct IndexLearner {
    logits: Vec<f32>,
    shares: Vec<f32>,
}

impl IndexLearner {
    /// Adds the gradient of a choice's loss to that of the `weights`, and its slopes to those at the
    /// `units` of the first layer.
    pub fn learn(
        &mut self,
        ([certain, stands_for], row): ([f32; 2], Row),
        (weights, gradient): (&[f32], &mut [f32]),
        (units, at_units): (&[f32], &mut [f32]),
    ) {
        if row.ones.len() < 2 {
            return;
        }
        let (mut active, at_bias) = ([0.0; MOST_UNITS], at_units[0]);
        active[..units.len()].copy_from_slice(units);
        active[0] = 1.0;
        let (active, weights) = (active[..units.len()].as_chunks().0, weights.as_chunks().0);
        self.shares.clear();
        self.shares.extend(row.valued.iter().map(|&[_, share]| f32::from_bits(share)));
        self.shares.resize(row.ones.len(), 0.0);
        self.logits.clear();
        self.logits.resize(certain as usize, 0.0);
        self.logits.resize(row.ones.len(), stands_for.ln());
        dispatch!(simd => {
            for (logit, &index) in self.logits.iter_mut().zip(row.ones) {
                *logit += dot(simd, &weights[usize::from(index) * active.len()..], active);
            }
            softmax_loss(&mut self.logits, &self.shares);
            let gradient: &mut [Block] = gradient.as_chunks_mut().0;
            let blocks = active.iter().zip(at_units.as_chunks_mut().0);
            for (block, (units, at_units)) in blocks.enumerate() {
                let (units, mut sums) = (load(simd, units), load(simd, &[0.0; _]));
                for (&slope, &index) in self.logits.iter().zip(row.ones) {
                    let place = usize::from(index) * active.len() + block;
                    let [low, high] = load(simd, &weights[place]);
                    sums = [sums[0] + low * slope, sums[1] + high * slope];
                    add_to(&mut gradient[place], units, slope);
                }
                add_to(at_units, sums, WEIGHT);
            }
        });
        at_units[0] = at_bias;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &block[..16]), f32x16::from_slice(simd, &block[16..])]
}

#[inline(always)]
fn add_to<S: Simd>(block: &mut Block, numbers: [f32x16<S>; 2], factor: f32) {
    let [low, high] = load(numbers[0].simd, block);
    (low + numbers[0] * factor).store_slice(&mut block[..16]);
    (high + numbers[1] * factor).store_slice(&mut block[16..]);
}

/// The order of the additions is fixed, so every vector path gives the same bits.
#[inline(always)]
fn dot<S: Simd>(simd: S, weights: &[Block], units: &[Block]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (weights, units) in weights.iter().zip(units) {
        let (weights, units) = (load(simd, weights), load(simd, units));
        sums += weights[0] * units[0] + weights[1] * units[1];
    }
    let (low, high) = simd.split_f32x16(sums);
    let (low, high) = simd.split_f32x8(low + high);
    (low + high).to_array().iter().sum()
}
