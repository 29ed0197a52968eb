//! The learned policy. Each cell is valued once, and a move adds its four cells to its measures.

use std::sync::Arc;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use tilewright_engine::learning::{Features, Layers, Policy, SCORE_PER_LOGIT};
use tilewright_engine::search::Score;

use crate::features::{MOVE_MEASURES, MoveContext, line_input};
use crate::{LearnedFeatures, Move, Tally, batch};

const LANES: usize = 1 + Policy::HIDDEN_UNITS;

/// The measures are worked out for so many moves at a time, which compiles to vector code.
const CHUNK: usize = 64;

/// A number for the linear rank, and then one for each hidden unit.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0)
    }
}

/// A table's policy, with room for its work.
#[derive(Clone, Debug)]
pub(crate) struct Ranker {
    inputs: Arc<[Lanes]>,
    /// In units of the score.
    output: Lanes,
    /// What each cell that the mover can reach adds to a move that covers it.
    cells: Box<[Lanes; 128]>,
    measures: Box<[[f32; CHUNK]; MOVE_MEASURES]>,
}

impl Ranker {
    /// What the table lacks, be it inputs or the hidden layer, is zero.
    pub(crate) fn new(Layers { ranking, hidden_policy, .. }: &Layers) -> Self {
        let mut rows = hidden_policy.chunks_exact(Policy::HIDDEN_UNITS);
        let mut next = |linear: f32| {
            let mut lanes = [linear; LANES];
            lanes[1..].copy_from_slice(rows.next().unwrap_or(&[0.0; Policy::HIDDEN_UNITS]));
            lanes
        };
        let output = Lanes(next(1.0).map(|weight| weight * SCORE_PER_LOGIT));
        let inputs = (0..LearnedFeatures::MOVE_INPUTS)
            .map(|input| Lanes(next(ranking.get(input).copied().unwrap_or_default())));
        Self {
            inputs: inputs.collect(),
            output,
            cells: Box::new([Lanes::default(); _]),
            measures: Box::new([[0.0; _]; _]),
        }
    }

    /// Scores the `moves` of one position, whose children have these `tallies`.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(
        &mut self,
        simd: S,
        context: &MoveContext,
        (moves, tallies): (&[Move], &[Tally]),
        scores: &mut [Score],
    ) {
        self.value_cells(simd, context);
        let mut weights = [f32x16::splat(simd, 0.0); MOVE_MEASURES];
        for first in context.weight_sets {
            for (sum, row) in weights.iter_mut().zip(&self.inputs[first..first + MOVE_MEASURES]) {
                *sum += row.load(simd);
            }
        }
        let chunks = moves.chunks(CHUNK).zip(tallies.chunks(CHUNK));
        for ((moves, tallies), scores) in chunks.zip(scores.chunks_mut(CHUNK)) {
            for (place, &tally) in tallies.iter().enumerate().take(CHUNK) {
                for (column, value) in self.measures.iter_mut().zip(context.measures(tally)) {
                    column[place] = value;
                }
            }
            for (place, (mv, score)) in moves.iter().zip(scores).enumerate().take(CHUNK) {
                let [a, b, c, d] = mv.unsorted_cells();
                let [a, b, c, d] = [a.index(), b.index(), c.index(), d.index()];
                // Two chains of additions, so that one runs while the other waits.
                let mut sums = [
                    self.cells[a % 128].load(simd) + self.cells[b % 128].load(simd),
                    self.cells[c % 128].load(simd) + self.cells[d % 128].load(simd),
                ];
                for measure in 0..MOVE_MEASURES {
                    sums[measure % 2] += weights[measure] * self.measures[measure][place];
                }
                *score = self.output(sums[0] + sums[1]);
            }
        }
    }

    #[inline(always)]
    fn value_cells<S: Simd>(&mut self, simd: S, context: &MoveContext) {
        let (inputs, [rows, columns]) = (&*self.inputs, &context.lines);
        context.reached.into_iter().for_each(
            #[inline(always)]
            |cell| {
                let sums = inputs[line_input(rows[usize::from(cell.row())])].load(simd)
                    + inputs[line_input(columns[usize::from(cell.column())])].load(simd)
                    + inputs[context.cell_input(cell)].load(simd);
                sums.store_slice(&mut self.cells[cell.index() % 128].0);
            },
        );
    }

    /// The order of the additions is fixed, so every vector path gives the same score.
    #[inline(always)]
    fn output<S: Simd>(&self, sums: f32x16<S>) -> Score {
        // The linear rank is not rectified.
        const FLOORS: Lanes = {
            let mut floors = [0.0; LANES];
            floors[0] = f32::MIN;
            Lanes(floors)
        };
        let simd = sums.simd;
        let (low, high) = simd.split_f32x16(sums.max(FLOORS.load(simd)) * self.output.load(simd));
        let (low, high) = simd.split_f32x8(low + high);
        let [a, b, c, d] = (low + high).to_array();
        batch::rounded((a + c) + (b + d))
    }
}
