//! Plays a learned table in any game, by alpha-beta or in the tree.

use std::sync::Arc;

use super::{Aligned, Features, Network, SCORE_PER_LOGIT, softmax};
use crate::search::tree::{Guide, Shares};
use crate::search::{Children, Evaluator, Score};
use crate::{Game, PlayerError, Seats, TwoPlayer, Weights};

/// A network's inputs, by index and value.
type Inputs = Vec<(u32, f32)>;

/// [`Features`] whose type is hidden. One call covers a whole position, so it costs little.
trait AnyFeatures<G: Game>: Send + Sync {
    /// Gives each part of the position its inputs, and says how many parts there are.
    fn describe(&self, position: &G, parts: &mut Vec<Inputs>) -> usize;

    /// Adds each move's inputs, weighted by `ranking`, to its logit.
    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]);
}

impl<G: Game, F: Features<G>> AnyFeatures<G> for F {
    fn describe(&self, position: &G, parts: &mut Vec<Inputs>) -> usize {
        parts.iter_mut().for_each(Vec::clear);
        let mut count = 1;
        self.of_position(position, |part, index, value| {
            if part >= count {
                count = part + 1;
                parts.resize_with(count.max(parts.len()), Vec::new);
            }
            parts[part].push((index as u32, value));
        });
        count
    }

    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]) {
        self.of_moves(position, moves, |place, index, value| {
            logits[place] += ranking[index] * value;
        });
    }
}

/// The evaluation and the move order of a learned table, for any [`Features`].
///
/// ```
/// use tilewright::learning::NetworkEvaluator;
/// use tilewright::search::{Limits, Searcher};
/// use tilewright::tetress::{self, LearnedFeatures, Position};
///
/// let weights = tetress::built_in_weights("default").unwrap();
/// let mut searcher = Searcher::new(NetworkEvaluator::new(LearnedFeatures, &weights)?);
/// assert!(searcher.search(&Position::default(), &Limits::new().depth(1)).is_ok());
/// # Ok::<(), tilewright::PlayerError>(())
/// ```
#[derive(Clone)]
pub struct NetworkEvaluator<G: Game> {
    features: Arc<dyn AnyFeatures<G>>,
    network: Arc<Aligned>,
    ranking: Arc<[f32]>,
    parts: Vec<Inputs>,
    moves: Vec<G::Move>,
    logits: Vec<f32>,
}

impl<G: Game> NetworkEvaluator<G> {
    /// Plays the table of `weights`.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn new<F: Features<G>>(features: F, weights: &Weights) -> Result<Self, PlayerError> {
        let parts = weights.table.as_ref().and_then(|table| table.parts::<G, F>());
        let (network, ranking) = parts.ok_or(PlayerError::WrongTable(F::LAYOUT))?;
        Ok(Self {
            features: Arc::new(features),
            network: Arc::new(Aligned::new(network)),
            ranking: ranking.into(),
            parts: vec![Vec::new()],
            moves: Vec::new(),
            logits: Vec::new(),
        })
    }

    /// The same table as a guide for the tree search, in a game with these seats.
    pub fn guide(self, seats: Seats<G>) -> NetworkGuide<G> {
        NetworkGuide { evaluator: self, seats }
    }

    /// Each seat's logit, from the mover's on, and how many parts the position has.
    fn seat_logits(&mut self, position: &G, seats: usize) -> (Shares, usize) {
        let count = self.features.describe(position, &mut self.parts);
        let (network, mut logits) = (Network::new(self.network.numbers()), [0.0; 4]);
        for (part, inputs) in self.parts[..count].iter().enumerate() {
            logits[part % seats] += network.predict(inputs).0;
        }
        (logits, count)
    }

    /// Lists the legal moves, each with its score by the ranking, if there is one.
    fn ranked_moves(&mut self, position: &G) -> Option<impl Iterator<Item = (G::Move, Score)>> {
        if self.ranking.is_empty() {
            return None;
        }
        self.moves.clear();
        position.for_each_move(|mv| self.moves.push(mv));
        self.logits.clear();
        self.logits.resize(self.moves.len(), 0.0);
        self.features.rank(position, &self.moves, &self.ranking, &mut self.logits);
        Some(self.moves.iter().copied().zip(self.logits.iter().map(|&logit| score_of(logit))))
    }
}

fn score_of(logit: f32) -> Score {
    Score::from_value((SCORE_PER_LOGIT * logit).round() as i32)
}

impl<G: TwoPlayer> Evaluator<G> for NetworkEvaluator<G> {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &G) -> Score {
        let ([mover, opponent, ..], _) = self.seat_logits(position, 2);
        score_of(mover - opponent)
    }

    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        let Some(ranked) = self.ranked_moves(position) else {
            return crate::terms::score_each_child(self, position, children);
        };
        for (mv, rank) in ranked {
            let child = position.after(mv);
            let ending = |outcome| {
                Score::of_outcome(outcome, child.side_to_move()).for_mover(position, &child)
            };
            children.push(mv, child.outcome().map_or(rank, ending));
        }
    }
}

/// A learned table as a guide for the tree search, from [`NetworkEvaluator::guide`].
#[derive(Clone)]
pub struct NetworkGuide<G: Game> {
    evaluator: NetworkEvaluator<G>,
    seats: Seats<G>,
}

impl<G: Game> Guide<G> for NetworkGuide<G> {
    fn seat(&self, position: &G) -> usize {
        (self.seats.to_move)(position)
    }

    fn result(&mut self, position: &G) -> Option<Shares> {
        (self.seats.result)(position)
    }

    fn estimate(&mut self, position: &G) -> Shares {
        let seats = self.seats.count;
        let (mut shares, parts) = self.evaluator.seat_logits(position, seats);
        if parts == 1 {
            // The one output is the mover's odds against all the others together.
            shares[0] += [0.0, std::f32::consts::LN_2, 1.098_612_3][seats - 2];
        }
        softmax(&mut shares[..seats]);
        shares[..seats].rotate_right(self.seat(position));
        shares
    }

    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        /// A move whose position promises this much more of the win is e times as likely.
        const SHARE_PER_LOGIT: f32 = 0.125;
        if let Some(ranked) = self.evaluator.ranked_moves(position) {
            return ranked.for_each(|(mv, score)| children.push(mv, score));
        }
        position.for_each_move(|mv| {
            let child = position.after(mv);
            let shares = self.result(&child).unwrap_or_else(|| self.estimate(&child));
            children.push(mv, score_of(shares[self.seat(position)] / SHARE_PER_LOGIT));
        });
    }
}
