//! Plays a learned table in any game, by alpha-beta or in the tree.

use std::sync::Arc;

use super::{
    Description, Features, IntegerNetwork, Layers, Policy, PolicySums, SCORE_PER_LOGIT,
    SHARE_PER_LOGIT,
};
use crate::search::tree::{Guide, Shares};
use crate::search::{Children, Evaluator, Score};
use crate::seats::rules_from_seats;
use crate::{Game, PlayerError, Seats, TwoPlayer, Weights};

/// [`Features`] whose type is hidden. One call covers a whole position, so it costs little.
trait AnyFeatures<G: Game>: Send + Sync {
    fn describe(&self, position: &G, out: &mut Description);

    /// Adds each move's inputs, weighted by `ranking`, to its logit.
    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]);

    /// The same for a policy with a hidden layer.
    fn rank_by(&self, position: &G, moves: &[G::Move], policy: &Policy, logits: &mut [f32]);
}

impl<G: Game, F: Features<G>> AnyFeatures<G> for F {
    fn describe(&self, position: &G, out: &mut Description) {
        Features::describe(self, position, None, out);
    }

    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]) {
        self.of_moves(position, moves, |place, index, value| {
            logits[place] += ranking.get(index).map_or(0.0, |weight| weight * value);
        });
    }

    fn rank_by(&self, position: &G, moves: &[G::Move], policy: &Policy, logits: &mut [f32]) {
        let mut sums = vec![PolicySums::default(); moves.len()];
        self.of_moves(position, moves, |place, index, value| {
            sums[place] = sums[place].plus(policy.input(index).times(value));
        });
        for (logit, sums) in logits.iter_mut().zip(sums) {
            *logit = policy.score(sums).value() as f32 / SCORE_PER_LOGIT;
        }
    }
}

/// The evaluation and the move order of a learned table, for any [`Features`].
///
/// ```
/// use tilewright::learning::NetworkEvaluator;
/// use tilewright::search::{Limits, Searcher};
/// use tilewright::tetress::{self, LearnedFeatures, Position};
///
/// let weights = tetress::LearnedEvaluator::weights();
/// let mut searcher = Searcher::new(NetworkEvaluator::new(LearnedFeatures, &weights)?);
/// let report = searcher.search(&Position::default(), &Limits::new().depth(1)).unwrap();
/// assert_eq!(report.depth, 1);
/// # Ok::<(), tilewright::PlayerError>(())
/// ```
#[derive(Clone)]
pub struct NetworkEvaluator<G: Game> {
    features: Arc<dyn AnyFeatures<G>>,
    network: IntegerNetwork,
    ranking: Arc<[f32]>,
    /// It takes the ranking's place, if the table has a hidden layer for moves.
    policy: Option<Policy>,
    description: Description,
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
        let Layers { shape, network, ranking, hidden_policy } = weights.layers::<G, F>()?;
        Ok(Self {
            features: Arc::new(features),
            description: Description::new::<G, F>(shape),
            network: IntegerNetwork::of(&network),
            policy: (!hidden_policy.is_empty()).then(|| Policy::of(&ranking, &hidden_policy)),
            ranking: ranking.into(),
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
        let parts = self.description.fill(|out| self.features.describe(position, out));
        let mut logits = [0.0; 4];
        for (place, part) in parts.iter().enumerate() {
            logits[place % seats] += self.network.logit(part);
        }
        (logits, parts.len())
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
        match &self.policy {
            Some(policy) => self.features.rank_by(position, &self.moves, policy, &mut self.logits),
            None => self.features.rank(position, &self.moves, &self.ranking, &mut self.logits),
        }
        Some(
            self.moves.iter().copied().zip(self.logits.iter().map(|&logit| Score::of_logit(logit))),
        )
    }
}

impl<G: TwoPlayer> Evaluator<G> for NetworkEvaluator<G> {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &G) -> Score {
        let ([mover, opponent, ..], _) = self.seat_logits(position, 2);
        Score::of_logit(mover - opponent)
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
    rules_from_seats!();

    fn estimate(&mut self, position: &G) -> Shares {
        let seats = self.seats.count;
        let (logits, parts) = self.evaluator.seat_logits(position, seats);
        self.seats.shares(position, &logits[..if parts == 1 { 1 } else { seats }])
    }

    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        if let Some(ranked) = self.evaluator.ranked_moves(position) {
            return ranked.for_each(|(mv, score)| children.push(mv, score));
        }
        position.for_each_move(|mv| {
            let child = position.after(mv);
            let shares = self.result(&child).unwrap_or_else(|| self.estimate(&child));
            children.push(mv, Score::of_logit(shares[self.seat(position)] / SHARE_PER_LOGIT));
        });
    }
}
