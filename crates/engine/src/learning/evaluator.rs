//! Plays a learned table in any game, by alpha-beta or in the tree.

use std::sync::Arc;

use super::accumulator::{Accumulator, MOST_LISTED, MOST_MARKED, Ones};
use super::index_policy::IndexPolicy;
use super::{Description, Features, IntegerNetwork, Layers, Policy, PolicySums, SHARE_PER_LOGIT};
use crate::search::tree::{Guide, Shares};
use crate::search::{Children, EvalCache, Evaluator, Score};
use crate::seats::rules_from_seats;
use crate::{Game, PlayerError, Seats, TwoPlayer, Weights};

/// No policy can be trusted to find the move that ends the game, but playing every move to see costs
/// more than ranking them. So they are played for this many nodes after the search has met an end.
const NODES_NEAR_AN_END: u32 = 16;

/// [`Features`] whose type is hidden. One call covers a whole position, so it costs little.
trait AnyFeatures<G: Game>: Send + Sync {
    /// Fills `ones` with the inputs of part 0 whose value is 1 and whose index is below `limit`. The
    /// others go to `rest`.
    fn list(&self, position: &G, limit: usize, ones: &mut Ones, rest: &mut Description);

    /// Adds each move's inputs, weighted by `ranking`, to its logit.
    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]);

    /// The same for a policy with a hidden layer.
    fn rank_by(&self, position: &G, moves: &[G::Move], policy: &Policy, sums: &mut [PolicySums]);
}

impl<G: Game, F: Features<G>> AnyFeatures<G> for F {
    #[expect(clippy::float_cmp, reason = "only an exact 1 needs no multiplication")]
    fn list(&self, position: &G, limit: usize, ones: &mut Ones, rest: &mut Description) {
        if F::CELL_INPUTS > 0 {
            return self.describe(position, None, rest);
        }
        let (mark, mut count) = (ones.mark, 0);
        self.of_position(position, |part, index, value| {
            if part == 0 && value == 1.0 && index < limit && count < MOST_LISTED {
                ones.list[count] = index as u16;
                count += 1;
                if F::POSITION_INPUTS <= MOST_MARKED {
                    ones.marks[index % MOST_MARKED] = mark;
                }
            } else {
                add_unlisted(rest, part, index, value);
            }
        });
        ones.count = count;
    }

    fn rank(&self, position: &G, moves: &[G::Move], ranking: &[f32], logits: &mut [f32]) {
        self.of_moves(position, moves, |place, index, value| {
            logits[place] += ranking.get(index).map_or(0.0, |weight| weight * value);
        });
    }

    fn rank_by(&self, position: &G, moves: &[G::Move], policy: &Policy, sums: &mut [PolicySums]) {
        self.of_moves(position, moves, |place, index, value| {
            sums[place] = sums[place].plus(policy.input(index).times(value));
        });
    }
}

/// It is kept out of the features' loops, which are then small enough to be inlined.
#[inline(never)]
fn add_unlisted(rest: &mut Description, part: usize, index: usize, value: f32) {
    rest.add(part, index, value);
}

/// How a table ranks moves, with room for the work.
#[derive(Clone)]
enum Ranking {
    /// By the positions that they lead to.
    None,
    Linear(Arc<[f32]>, Vec<f32>),
    Hidden(Policy, Vec<PolicySums>),
    ByIndex(IndexPolicy, Vec<u16>),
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
    ranking: Ranking,
    /// One for each seat to move, since inputs are usually as the mover sees them.
    accumulators: Vec<Accumulator>,
    ones: Box<Ones>,
    rest: Description,
    moves: Vec<G::Move>,
    /// Room for those moves with their positions and keys.
    played: Vec<(G::Move, G, u64)>,
    /// The positions that were evaluated to order moves, once any have been.
    children: Option<EvalCache>,
    nodes_since_an_end: u32,
}

impl<G: Game> NetworkEvaluator<G> {
    /// Plays the table of `weights`.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn new<F: Features<G>>(features: F, weights: &Weights) -> Result<Self, PlayerError> {
        let Layers { shape, network, ranking, hidden_policy, index_policy } =
            weights.layers::<G, F>()?;
        let network = IntegerNetwork::of(&network);
        let ranking = if !hidden_policy.is_empty() {
            Ranking::Hidden(Policy::of(&ranking, &hidden_policy), Vec::new())
        } else if !ranking.is_empty() {
            Ranking::Linear(ranking.into(), Vec::new())
        } else if !index_policy.is_empty() {
            Ranking::ByIndex(IndexPolicy::new(&index_policy, G::MOVE_INDICES, &network), Vec::new())
        } else {
            Ranking::None
        };
        Ok(Self {
            features: Arc::new(features),
            accumulators: vec![Accumulator::default(); Shares::default().len()],
            network,
            ranking,
            ones: Box::new(Ones::new(F::POSITION_INPUTS <= MOST_MARKED)),
            rest: Description::new::<G, F>(shape),
            moves: Vec::new(),
            played: Vec::new(),
            children: None,
            nodes_since_an_end: 0,
        })
    }

    /// The same table as a guide for the tree search, in a game with these seats.
    pub fn guide(self, seats: Seats<G>) -> NetworkGuide<G> {
        NetworkGuide { evaluator: self, seats }
    }

    /// Works out a position's inputs.
    #[inline]
    fn describe(&mut self, position: &G) {
        let limit = self.network.shape().inputs.min(1 << 16);
        self.ones.clear();
        self.rest.fill(|rest| self.features.list(position, limit, &mut self.ones, rest));
    }

    /// Each seat's logit, from the mover's on, and how many parts the position has.
    #[inline]
    fn seat_logits(&mut self, position: &G, mover: usize, seats: usize) -> (Shares, usize) {
        self.describe(position);
        let (parts, mut logits) = (self.rest.parts(), [0.0; 4]);
        logits[0] = self.accumulators[mover].logit(&self.network, &self.ones, &parts[0].row());
        for (place, part) in parts.iter().enumerate().skip(1) {
            logits[place % seats] += self.network.logit(part);
        }
        (logits, parts.len())
    }

    /// Adds the legal moves with their scores by the policy, which the table must have. It lends
    /// both, to be corrected.
    fn rank<'a>(
        &'a mut self,
        position: &G,
        seat: usize,
        children: &'a mut Children<G::Move>,
    ) -> (&'a [G::Move], &'a mut [Score]) {
        if matches!(self.ranking, Ranking::ByIndex(..)) {
            self.describe(position);
        }
        let moves = &mut self.moves;
        moves.clear();
        position.for_each_move(|mv| moves.push(mv));
        let scores = children.extend(moves);
        match &mut self.ranking {
            Ranking::None => {}
            Ranking::Linear(ranking, logits) => {
                self.features.rank(position, moves, ranking, zeroed(logits, moves.len()));
                for (score, &logit) in scores.iter_mut().zip(&*logits) {
                    *score = Score::of_logit(logit);
                }
            }
            Ranking::Hidden(policy, sums) => {
                self.features.rank_by(position, moves, policy, zeroed(sums, moves.len()));
                policy.score_all(sums, scores);
            }
            Ranking::ByIndex(policy, indices) => {
                let rest = self.rest.parts()[0].row();
                indices.clear();
                indices.extend(moves.iter().map(|&mv| G::move_index(mv)));
                policy.score(
                    self.accumulators[seat].units(&self.network, &self.ones, &rest),
                    indices,
                    scores,
                );
            }
        }
        (moves, scores)
    }
}

fn zeroed<T: Copy + Default>(room: &mut Vec<T>, length: usize) -> &mut [T] {
    room.clear();
    room.resize(length, T::default());
    room
}

impl<G: TwoPlayer> NetworkEvaluator<G> {
    #[inline]
    fn estimate(&mut self, position: &G) -> Score {
        let ([mover, opponent, ..], _) =
            self.seat_logits(position, position.side_to_move().index(), 2);
        Score::of_logit(mover - opponent)
    }

    /// Scores each move by the position that it leads to. Those are remembered, since the search
    /// will enter some of them, and come back for all when it deepens.
    fn evaluate_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        let (mut cache, mut played) = (self.children.take(), std::mem::take(&mut self.played));
        position.for_each_move(|mv| {
            // A game that orders its own moves has them scored only at the root.
            if cache.is_none() && position.move_priority(mv).is_none() {
                cache = Some(EvalCache::default());
            }
            let child = position.after(mv);
            let key = child.key();
            if let Some(cache) = &cache {
                cache.prefetch(key);
            }
            played.push((mv, child, key));
        });
        for (mv, child, key) in played.drain(..) {
            let score = match (final_score(&child), &mut cache) {
                (Some(score), _) => score,
                (None, Some(cache)) => cache.score(key, || self.estimate(&child)),
                (None, None) => self.estimate(&child),
            };
            children.push(mv, score.for_mover(position, &child));
        }
        (self.children, self.played) = (cache, played);
    }
}

#[inline]
pub(super) fn final_score<G: TwoPlayer>(position: &G) -> Option<Score> {
    position.outcome().map(|outcome| Score::of_outcome(outcome, position.side_to_move()))
}

impl<G: TwoPlayer> Evaluator<G> for NetworkEvaluator<G> {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &G) -> Score {
        let known = self.children.as_ref().and_then(|cache| cache.get(position.key()));
        known.unwrap_or_else(|| self.estimate(position))
    }

    #[inline]
    fn score(&mut self, position: &G) -> Score {
        let Some(score) = final_score(position) else { return self.evaluate(position) };
        self.nodes_since_an_end = 0;
        score
    }

    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        if matches!(self.ranking, Ranking::None) {
            return self.evaluate_children(position, children);
        }
        let mut since_an_end = self.nodes_since_an_end.saturating_add(1);
        let (moves, scores) = self.rank(position, position.side_to_move().index(), children);
        if since_an_end <= NODES_NEAR_AN_END || position.plies_left() == Some(1) {
            for (&mv, score) in moves.iter().zip(scores) {
                let child = position.after(mv);
                if let Some(result) = final_score(&child) {
                    (*score, since_an_end) = (result.for_mover(position, &child), 0);
                }
            }
        }
        self.nodes_since_an_end = since_an_end;
    }

    fn reset(&mut self, _: &G) {
        self.nodes_since_an_end = 0;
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
        let (mover, seats) = (self.seat(position), self.seats.count);
        let (logits, parts) = self.evaluator.seat_logits(position, mover, seats);
        self.seats.shares(position, &logits[..if parts == 1 { 1 } else { seats }])
    }

    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        let mover = self.seat(position);
        if !matches!(self.evaluator.ranking, Ranking::None) {
            self.evaluator.rank(position, mover, children);
            return;
        }
        position.for_each_move(|mv| {
            let child = position.after(mv);
            let shares = self.result(&child).unwrap_or_else(|| self.estimate(&child));
            children.push(mv, Score::of_logit(shares[mover] / SHARE_PER_LOGIT));
        });
    }
}

impl<G> Seats<G> {
    /// Each seat's share, from a logit for each from the mover's on, or from the mover's alone.
    pub(crate) fn shares(&self, position: &G, logits: &[f32]) -> Shares {
        let mut shares = Shares::default();
        shares[..logits.len()].copy_from_slice(logits);
        if logits.len() == 1 {
            // The one logit is the mover's odds against all the others together.
            shares[0] += [0.0, std::f32::consts::LN_2, 1.098_612_3][self.count - 2];
        }
        super::softmax(&mut shares[..self.count]);
        shares[..self.count].rotate_right((self.to_move)(position));
        shares
    }
}
