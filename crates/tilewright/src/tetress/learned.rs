//! The learned evaluation: a network for positions, and a ranking that orders the moves.

use std::sync::Arc;

use tilewright_simd::vectorized;

use super::features::{MOVE_MEASURES, MoveContext, position_inputs};
use super::{LearnedFeatures, Lookahead, Move, Position, Tally, batch, pace};
use crate::learning::{Aligned, Features, Network, SCORE_PER_LOGIT, WIDTH};
use crate::search::{Children, Evaluator, Score};
use crate::{PlayerError, Weights};

/// The evaluation of the player `default`, over [`LearnedFeatures`].
#[derive(Clone, Debug)]
pub struct LearnedEvaluator {
    network: Arc<Aligned>,
    /// In units of the score.
    ranking: Arc<[f32]>,
    lookahead: Box<Lookahead>,
    /// For each child, what the cells of its move add to its rank.
    cell_sums: Vec<f32>,
}

impl LearnedEvaluator {
    /// An evaluator with the table of these weights.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other inputs.
    pub fn new(weights: &Weights) -> Result<Self, PlayerError> {
        let parts = weights.table.as_ref().and_then(|table| table.parts::<_, LearnedFeatures>());
        let (network, ranking) = parts.ok_or(PlayerError::WrongTable(LearnedFeatures::LAYOUT))?;
        Ok(Self {
            network: Arc::new(Aligned::new(network)),
            ranking: ranking.iter().map(|weight| weight * SCORE_PER_LOGIT).collect(),
            lookahead: Box::default(),
            cell_sums: vec![0.0; Move::COUNT],
        })
    }
}

impl Evaluator<Position> for LearnedEvaluator {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &Position) -> Score {
        self.score(position)
    }

    fn score(&mut self, position: &Position) -> Score {
        let reach = position.reach();
        vectorized(
            #[inline(always)]
            || {
                let tally = Tally { mobility: reach.mobility, lead: position.lead() };
                if let Some(score) = batch::final_score(position.actions(), tally) {
                    return score;
                }
                let network = Network::new(self.network.numbers());
                let mut first = [0.0; WIDTH];
                position_inputs(
                    position,
                    &reach,
                    #[inline(always)]
                    |input, value| network.feed(&mut first, input, value),
                );
                batch::rounded(SCORE_PER_LOGIT * network.logit(&network.second_layer(&first)))
            },
        )
    }

    fn score_children(&mut self, position: &Position, children: &mut Children<Move>) {
        let Self { ranking, lookahead, cell_sums, .. } = self;
        let reach = position.reach();
        batch::score_children(lookahead, position, children, |moves, tallies, scores| {
            vectorized(
                #[inline(always)]
                || {
                    let context = MoveContext::new(position, &reach);
                    let mut by_cell = [0.0; 128];
                    reach.mover.into_iter().for_each(
                        #[inline(always)]
                        |cell| {
                            let [row, column, class] = context.cell_inputs(cell);
                            by_cell[cell.index() % 128] =
                                ranking[row] + ranking[column] + ranking[class];
                        },
                    );
                    for (sum, mv) in cell_sums.iter_mut().zip(moves) {
                        let [a, b, c, d] = mv.unsorted_cells();
                        *sum = (by_cell[a.index() % 128] + by_cell[b.index() % 128])
                            + (by_cell[c.index() % 128] + by_cell[d.index() % 128]);
                    }

                    let mut weights = [0.0; MOVE_MEASURES];
                    for first in context.weight_sets {
                        for (sum, weight) in weights.iter_mut().zip(&ranking[first..]) {
                            *sum += weight;
                        }
                    }
                    for ((score, &child), &cells) in scores.iter_mut().zip(tallies).zip(&*cell_sums)
                    {
                        *score =
                            batch::rounded(cells + batch::dot(context.measures(child), &weights));
                    }
                },
            );
        });
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        pace::time_share(position)
    }
}
