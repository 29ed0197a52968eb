//! What a position and its moves are worth, by named terms or by a learned table.

use tilewright_engine::learning::{
    CellPools, Description, IntegerNetwork, Part, Policy, SCORE_PER_LOGIT, softmax,
};
use tilewright_engine::search::tree::{Guide, Shares};
use tilewright_engine::search::{Children, Score};
use tilewright_engine::simd::dispatch;
use tilewright_engine::{Game, PlayerError, Terms, Weights};

use crate::byte_board::for_each_index;
use crate::cells::{self, inputs_per_cell};
use crate::contacts::PATTERN_CLASSES;
use crate::features::{POINTS_PER_LOGIT, describe_by, describe_part, parts};
use crate::ranking::Ranker;
use crate::survey::Survey;
use crate::terms::{self, TERM_COUNT};
use crate::{LearnedFeatures, MobilityTerms, Move, Position, Variant};

/// What a finished game is worth to each seat, when players learn from it and in the tree's means.
/// A win by one point is worth little more than a loss by one, so margins matter.
pub fn final_shares<V: Variant>(position: &Position<V>) -> [f32; 4] {
    let logit = |seat| position.seat_score(seat) as f32 / POINTS_PER_LOGIT;
    let mut shares = [0, 1, 2, 3].map(logit);
    softmax(&mut shares[..V::SIDES.len()]);
    shares
}

#[derive(Clone, Debug)]
pub(crate) enum Evaluation<V: Variant> {
    /// In logits.
    Terms([f32; TERM_COUNT]),
    Learned {
        network: Box<IntegerNetwork>,
        description: Description,
        survey: Box<Survey<V>>,
        ranker: Ranker,
    },
}

impl<V: Variant> Evaluation<V> {
    pub(crate) fn new(weights: &Weights) -> Result<Self, PlayerError> {
        if weights.table.is_none() {
            let values = weights.values_of(&Terms::<Position<V>>::names(&MobilityTerms));
            return Ok(Self::Terms(std::array::from_fn(|term| values[term] / SCORE_PER_LOGIT)));
        }
        let network = IntegerNetwork::new::<Position<V>, LearnedFeatures>(weights)?;
        Ok(Self::Learned {
            description: Description::new::<Position<V>, LearnedFeatures>(network.shape()),
            network: Box::new(network),
            survey: Box::default(),
            ranker: Ranker::new(Policy::new::<Position<V>, LearnedFeatures>(weights)?),
        })
    }

    /// Each colour's strength as a logit, from the mover's on. Only the differences mean anything.
    fn strengths(&mut self, position: &Position<V>) -> [f32; 4] {
        match self {
            Self::Terms(weights) => terms::strengths(position, weights),
            Self::Learned { network, description, survey, .. } => {
                let mut strengths = [0.0; 4];
                if network.shape().cell_inputs < cells::INPUTS {
                    let parts = description.fill(|out| describe_by(survey, position, None, out));
                    for (strength, part) in strengths.iter_mut().zip(parts) {
                        *strength = network.logit(part);
                    }
                } else {
                    // The mover comes last, so that its maps are there for the ranking.
                    for (place, strength) in strengths[..parts::<V>()].iter_mut().enumerate().rev()
                    {
                        *strength = logit(network, survey, position, place, description.part(0));
                    }
                }
                strengths
            }
        }
    }

    /// How far the player of the colour at `place`, counted from the mover, is ahead of the mean
    /// of the others, as a logit.
    pub(crate) fn lead(&mut self, position: &Position<V>, place: usize) -> f32 {
        let seats = V::SIDES.len();
        let weight = |other: usize| {
            if other % seats == place % seats { 1.0 } else { -1.0 / (seats - 1) as f32 }
        };
        (0..).zip(self.strengths(position)).map(|(other, strength)| weight(other) * strength).sum()
    }
}

/// The network's output for one part. The cells go straight from their maps to its layer for them.
fn logit<V: Variant>(
    network: &IntegerNetwork,
    survey: &mut Survey<V>,
    position: &Position<V>,
    place: usize,
    part: &mut Part,
) -> f32 {
    part.clear();
    let seen = describe_part(survey, position, place, true, part);
    let (maps, patterns) = (&survey.maps, &*PATTERN_CLASSES);
    dispatch!(simd => {
        let mut cells = CellPools::new(simd);
        for_each_index(
            &seen,
            #[inline(always)]
            |index| {
                let inputs = maps.inputs(patterns, index);
                cells.add(network.known_cell_units(simd, &inputs[..inputs_per_cell::<V>()]));
            },
        );
        network.logit_with_cells(part.row(), cells)
    })
}

impl<V: Variant> Guide<Position<V>> for Evaluation<V> {
    fn seat(&self, position: &Position<V>) -> usize {
        position.to_move().seat()
    }

    fn uses_keys(&self) -> bool {
        true
    }

    fn result(&mut self, position: &Position<V>) -> Option<Shares> {
        position.is_over().then(|| final_shares(position))
    }

    fn softens_results(&self) -> bool {
        true
    }

    fn estimate(&mut self, position: &Position<V>) -> Shares {
        let mut shares = [0.0; 4];
        for (colour, strength) in position.to_move().round().zip(self.strengths(position)) {
            shares[colour.seat()] += strength;
        }
        softmax(&mut shares[..V::SIDES.len()]);
        shares
    }

    fn rank(&mut self, position: &Position<V>, children: &mut Children<Move<V>>) {
        /// Terms judge a position, so a ranking by them is far surer than their differences say.
        const SHARPNESS: f32 = 4.0;
        if let Self::Learned { survey, ranker, .. } = self {
            ranker.rank(position, survey, children);
            if children.iter().len() == 0 && position.is_legal(Move::PASS) {
                children.push(Move::PASS, Score::DRAW);
            }
        } else {
            position.for_each_move(|mv| {
                let lead = self.lead(&position.after(mv), V::COLOURS.len() - 1);
                children.push(mv, Score::from_value((SHARPNESS * SCORE_PER_LOGIT * lead) as i32));
            });
        }
    }

    fn time_share(&mut self, position: &Position<V>) -> f64 {
        // The last five or so pieces are solved in no time, or never placed.
        let pieces = position.pieces_left(position.to_move()).len();
        let colours = V::COLOURS.len() / V::SIDES.len();
        1.0 / (colours * pieces.saturating_sub(7).max(3)) as f64
    }
}
