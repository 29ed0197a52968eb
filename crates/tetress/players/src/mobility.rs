//! The readable evaluation: a weighted sum of named terms.

use std::sync::Arc;

use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::simd::vectorized;
use tilewright_engine::{Terms, Weights};

use crate::batch::dot;
use crate::terms::{
    BOARD_TERMS, BoardStats, COUNT_TERMS, PHASES, TERMS_IN_PHASE, board_terms, count_terms,
    phase_shares,
};
use crate::{ACTION_LIMIT, Lookahead, Move, Position, Tally, batch, time_management};

/// The evaluation of the player `mobility`: [`MobilityTerms`], weighted.
///
/// It gives what [`Linear`](tilewright_engine::Linear) would, but orders children by the terms that need only
/// their [`Tally`], which it gets for all of them at once.
#[derive(Clone, Debug)]
pub struct MobilityEvaluator {
    /// For each action count, each term's weights blended over the phases.
    weights: Arc<[[f32; TERMS_IN_PHASE]]>,
    lookahead: Box<Lookahead>,
}

impl MobilityEvaluator {
    /// An evaluator with these weights; a term that has none counts as zero.
    pub fn new(weights: &Weights) -> Self {
        let values = weights.values_of(&MobilityTerms.names());
        let blend = |actions| {
            std::array::from_fn(|term| {
                let by_phase = values[term..].iter().step_by(TERMS_IN_PHASE);
                by_phase.zip(phase_shares(actions)).map(|(weight, share)| weight * share).sum()
            })
        };
        Self { weights: (0..=ACTION_LIMIT).map(blend).collect(), lookahead: Box::default() }
    }

    /// The built-in, tuned weights.
    #[expect(clippy::missing_panics_doc, reason = "a test reads the built-in file")]
    pub fn weights() -> Weights {
        let text = include_str!("../weights/tetress-mobility.toml");
        Weights::parse(text, &MobilityTerms.names(), &mut |_| {}).expect("the file is valid")
    }
}

impl Default for MobilityEvaluator {
    fn default() -> Self {
        Self::new(&Self::weights())
    }
}

impl Evaluator<Position> for MobilityEvaluator {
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
                let weights = &self.weights[position.actions() as usize];
                let counts = dot(count_terms(tally.into()), weights);
                let board = dot(
                    board_terms(&BoardStats::new(position, &reach)),
                    &weights[COUNT_TERMS.len()..],
                );
                Score::from_value((counts + board) as i32)
            },
        )
    }

    fn score_children(&mut self, position: &Position, children: &mut Children<Move>) {
        let tallied = self.lookahead.children(position);
        batch::score_children(position, tallied, children, |_, tallies, scores| {
            let weights = self.weights[position.actions() as usize + 1];
            vectorized(
                #[inline(always)]
                || {
                    for (score, &tally) in scores.iter_mut().zip(tallies) {
                        *score = batch::rounded(-dot(count_terms(tally.into()), &weights));
                    }
                },
            );
        });
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        time_management::time_share(position)
    }
}

/// The terms that the player `mobility` weighs.
#[derive(Clone, Copy, Debug, Default)]
pub struct MobilityTerms;

impl Terms<Position> for MobilityTerms {
    fn names(&self) -> Vec<String> {
        let in_phase = |(suffix, _)| {
            COUNT_TERMS.iter().chain(&BOARD_TERMS).map(move |name| format!("{name}{suffix}"))
        };
        PHASES.into_iter().flat_map(in_phase).collect()
    }

    fn measure(&self, position: &Position, mut add: impl FnMut(usize, f32)) {
        let reach = position.reach();
        let counts = count_terms(Tally { mobility: reach.mobility, lead: position.lead() }.into());
        let board = board_terms(&BoardStats::new(position, &reach));
        for (phase, share) in phase_shares(position.actions()).into_iter().enumerate() {
            if share > 0.0 {
                for (index, value) in counts.iter().chain(&board).enumerate() {
                    add(phase * TERMS_IN_PHASE + index, share * value);
                }
            }
        }
    }

    /// The weights of the player `mobility`.
    fn start(&self) -> Weights {
        MobilityEvaluator::weights()
    }

    fn evaluator(&self, weights: &Weights) -> impl Evaluator<Position> + use<> + 'static {
        MobilityEvaluator::new(weights)
    }
}

/// The [`MobilityTerms`] of a position, by name.
pub fn terms(position: &Position) -> Vec<(String, f32)> {
    MobilityTerms.read_out(position)
}
