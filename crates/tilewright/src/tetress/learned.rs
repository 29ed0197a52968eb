//! The learned evaluation: a network for positions, and a ranking that orders the moves.

use std::sync::Arc;

use fearless_simd::{Simd, dispatch};
use tilewright_simd::VectorPath;

use super::features::{Analysis, MOVE_MEASURES, MoveContext, position_inputs};
use super::{LearnedFeatures, Lookahead, Move, Position, Tally, batch, time_management};
use crate::learning::{Features, IntegerNetwork, Row, SCORE_PER_LOGIT};
use crate::search::{Children, Evaluator, Score};
use crate::{EvaluatorTerm, Game, PlayerError, Weights};

/// The evaluation of the player `default`, over [`LearnedFeatures`].
#[derive(Clone, Debug)]
pub struct LearnedEvaluator {
    network: IntegerNetwork,
    /// In units of the score.
    ranking: Arc<[f32]>,
    lookahead: Box<Lookahead>,
    /// For each child, what the cells of its move add to its rank.
    cell_sums: Vec<f32>,
    /// The key of the position that was analysed last, and its analysis.
    cached: (u64, Analysis),
}

impl LearnedEvaluator {
    /// An evaluator with the table of these weights.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other inputs.
    pub fn new(weights: &Weights) -> Result<Self, PlayerError> {
        let parts = weights.table.as_ref().and_then(|table| table.parts::<_, LearnedFeatures>());
        let (_, ranking) = parts.ok_or(PlayerError::WrongTable(LearnedFeatures::LAYOUT))?;
        Ok(Self {
            network: IntegerNetwork::new::<_, LearnedFeatures>(weights)?,
            ranking: ranking.iter().map(|weight| weight * SCORE_PER_LOGIT).collect(),
            lookahead: Box::default(),
            cell_sums: vec![0.0; Move::COUNT],
            cached: (Position::default().key(), Analysis::new(&Position::default())),
        })
    }

    /// The built-in, trained weights.
    pub(crate) fn default_weights() -> Weights {
        let text = include_str!("../../weights/tetress-default.toml");
        Weights::built_in(text, include_bytes!("../../weights/tetress-default.bin"), &[])
    }

    #[inline(always)]
    fn analyse(&mut self, position: &Position) {
        if self.cached.0 != position.key() {
            self.cached = (position.key(), Analysis::new(position));
        }
    }

    #[inline(always)]
    fn score_on<S: Simd>(&mut self, simd: S, position: &Position) -> Score {
        self.analyse(position);
        let analysis = &self.cached.1;
        let tally = Tally { mobility: analysis.reach.mobility, lead: position.lead() };
        if let Some(score) = batch::final_score(position.actions(), tally) {
            return score;
        }
        let (mut ones, mut count) = ([0; 64], 0);
        let measures = position_inputs(
            position,
            analysis,
            #[inline(always)]
            |input| (ones[count % 64], count) = (input as u16, count + 1),
        );
        let row = Row { ones: &ones[..count], ..Row::default() };
        batch::rounded(SCORE_PER_LOGIT * self.network.logit_on(simd, row, &measures))
    }

    #[inline(always)]
    fn rank_on<S: Simd>(&mut self, simd: S, position: &Position, children: &mut Children<Move>) {
        self.analyse(position);
        let Self { ranking, lookahead, cell_sums, cached: (_, analysis), .. } = self;
        let context = MoveContext::new(simd, position, &analysis.reach);
        let by_cell = cell_values(ranking, analysis, &context);
        let mut weights = [0.0; MOVE_MEASURES];
        for first in context.weight_sets {
            for (sum, weight) in weights.iter_mut().zip(&ranking[first..first + MOVE_MEASURES]) {
                *sum += weight;
            }
        }
        batch::score_children(
            position,
            lookahead.children(position),
            children,
            #[inline(always)]
            |moves, tallies, scores| {
                for (sum, mv) in cell_sums.iter_mut().zip(moves) {
                    let [a, b, c, d] = mv.unsorted_cells();
                    *sum = (by_cell[a.index() % 128] + by_cell[b.index() % 128])
                        + (by_cell[c.index() % 128] + by_cell[d.index() % 128]);
                }
                for index in 0..scores.len().min(tallies.len()).min(cell_sums.len()) {
                    let measured = batch::dot(context.measures(tallies[index]), &weights);
                    scores[index] = batch::rounded(cell_sums[index] + measured);
                }
            },
        );
    }
}

/// The evaluation of the player `default` as one term, called `learned`, for
/// [more terms](crate::Terms::and) to correct.
pub fn learned_term() -> EvaluatorTerm<LearnedEvaluator> {
    let selectivity = LearnedEvaluator::default_weights().selectivity;
    EvaluatorTerm::new("learned", LearnedEvaluator::default()).selectivity(selectivity)
}

impl Default for LearnedEvaluator {
    fn default() -> Self {
        Self::new(&Self::default_weights()).expect("the built-in table is for these inputs")
    }
}

/// What each cell that the mover can reach adds to the rank of a move that covers it.
#[inline(always)]
fn cell_values(ranking: &[f32], analysis: &Analysis, context: &MoveContext) -> [f32; 128] {
    let mut columns = [0.0; 16];
    for (column, value) in columns[..11].iter_mut().enumerate() {
        *value = ranking[analysis.line_input(11 + column)];
    }
    // Each row is written as a whole vector, and the next row overwrites the excess.
    let mut values = [0.0; 128];
    for row in 0..11 {
        let row_value = ranking[analysis.line_input(row)];
        for (value, column_value) in values[11 * row..][..16].iter_mut().zip(&columns) {
            *value = row_value + column_value;
        }
    }
    analysis.reach.mover.into_iter().for_each(
        #[inline(always)]
        |cell| values[cell.index() % 128] += ranking[context.cell_input(cell)],
    );
    values
}

impl Evaluator<Position> for LearnedEvaluator {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &Position) -> Score {
        self.score(position)
    }

    fn score(&mut self, position: &Position) -> Score {
        dispatch!(VectorPath::active().level_or_baseline(), simd => self.score_on(simd, position))
    }

    fn score_children(&mut self, position: &Position, children: &mut Children<Move>) {
        let level = VectorPath::active().level_or_baseline();
        dispatch!(level, simd => self.rank_on(simd, position, children));
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        time_management::time_share(position)
    }
}
