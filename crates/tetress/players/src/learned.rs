//! The learned evaluation: a network for positions, and a ranking that orders the moves.

use fearless_simd::{Simd, SimdBase, i16x32};
use tilewright_engine::learning::{DenseNetwork, SCORE_PER_LOGIT};
use tilewright_engine::search::{Children, Evaluator, Score};
use tilewright_engine::simd::dispatch;
use tilewright_engine::{EvaluatorTerm, PlayerError, Weights};

use crate::features::{MEASURES, MoveContext, position_inputs};
use crate::mobility_cache::MobilityCache;
use crate::ranking::Ranker;
use crate::{
    ACTION_LIMIT, LearnedFeatures, Lookahead, Move, Position, Tally, batch, time_management,
};

/// The evaluation of the player `default`, over [`LearnedFeatures`].
#[derive(Clone, Debug)]
pub struct LearnedEvaluator {
    network: DenseNetwork<MEASURES>,
    ranker: Ranker,
    lookahead: Box<Lookahead>,
    mobilities: MobilityCache,
}

impl LearnedEvaluator {
    /// An evaluator with the table of these weights.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other inputs.
    pub fn new(weights: &Weights) -> Result<Self, PlayerError> {
        let layers = weights.layers::<_, LearnedFeatures>()?;
        Ok(Self {
            network: DenseNetwork::from_parameters(&layers.network, 32.0),
            ranker: Ranker::new(&layers),
            lookahead: Box::default(),
            mobilities: MobilityCache::new(),
        })
    }

    /// The built-in, trained weights.
    #[expect(clippy::missing_panics_doc, reason = "a test reads the built-in files")]
    pub fn weights() -> Weights {
        let text = include_str!("../weights/tetress-default.toml");
        let table = include_bytes!("../weights/tetress-default.bin");
        Weights::embedded(text, table, &[]).expect("the files are valid")
    }

    #[inline(always)]
    fn score_on<S: Simd>(&mut self, simd: S, position: &Position) -> Score {
        let reach = position.reach_on(simd, self.mobilities.mobility(position));
        let tally = Tally { mobility: reach.mobility, lead: position.lead() };
        if let Some(score) = batch::final_score(position.actions(), tally) {
            return score;
        }
        let (mut ones, mut count) = ([0; 64], 0);
        let measures = position_inputs(
            simd,
            position,
            &reach,
            #[inline(always)]
            |input| (ones[count % 64], count) = (input as u16, count + 1),
        );
        let no_cells = [i16x32::splat(simd, 0); 2];
        let logit = self.network.logit_on(simd, &measures, &ones[..count], no_cells);
        batch::rounded(SCORE_PER_LOGIT * logit)
    }

    #[inline(always)]
    fn rank_on<S: Simd>(&mut self, simd: S, position: &Position, children: &mut Children<Move>) {
        let Self { ranker, lookahead, mobilities, .. } = self;
        let context = MoveContext::new(
            simd,
            position,
            &position.reach_on(simd, mobilities.mobility(position)),
        );
        batch::score_children(
            position,
            lookahead.children(position),
            children,
            #[inline(always)]
            |moves, tallies, scores| {
                mobilities.note_children(position, moves, tallies);
                ranker.score(simd, &context, (moves, tallies), scores);
            },
        );
    }
}

/// The evaluation of the player `default` as one term, called `learned`, for
/// [more terms](tilewright_engine::Terms::and) to correct.
pub fn learned_term() -> EvaluatorTerm<LearnedEvaluator> {
    let selectivity = LearnedEvaluator::weights().selectivity;
    EvaluatorTerm::new("learned", LearnedEvaluator::default()).selectivity(selectivity)
}

impl Default for LearnedEvaluator {
    fn default() -> Self {
        Self::new(&Self::weights()).expect("the built-in table is for these inputs")
    }
}

impl Evaluator<Position> for LearnedEvaluator {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &Position) -> Score {
        self.score(position)
    }

    fn score(&mut self, position: &Position) -> Score {
        dispatch!(simd => self.score_on(simd, position))
    }

    fn score_children(&mut self, position: &Position, children: &mut Children<Move>) {
        dispatch!(simd => self.rank_on(simd, position, children));
    }

    #[inline]
    fn count_moves(&mut self, position: &Position) -> usize {
        if position.actions() < ACTION_LIMIT {
            self.mobilities.mobility(position).mover.into()
        } else {
            0
        }
    }

    #[inline]
    fn enter(&mut self, parent: &Position, mv: Move, child: &Position) {
        self.mobilities.enter(parent, mv, child);
    }

    fn time_share(&mut self, position: &Position) -> f64 {
        time_management::time_share(position)
    }
}
