//! A batch model in alpha-beta.

use super::{BatchModel, Checked};
use crate::learning::evaluator::final_score;
use crate::search::{Children, EvalCache, Evaluator, Score};
use crate::{Game, TwoPlayer};

/// A position's moves with their scores. They are sorted only if a guess needs them.
#[derive(Clone)]
struct Ranking<M> {
    key: u64,
    moves: Vec<(M, Score)>,
    is_sorted: bool,
}

/// A [`BatchModel`] as an evaluation for alpha-beta.
///
/// A node's children are evaluated together, and a lone leaf takes along those that are likely to
/// be next. The search then finds them remembered.
#[derive(Clone)]
pub struct BatchEvaluator<G: Game, M> {
    model: Checked<M>,
    cache: EvalCache,
    /// The steps from the root to the present position.
    line: Vec<(G, G::Move)>,
    /// At each ply, the last position whose moves were scored.
    rankings: Vec<Option<Ranking<G::Move>>>,
    waiting: Vec<G>,
}

impl<G: TwoPlayer, M: BatchModel<G>> BatchEvaluator<G, M> {
    /// Evaluates by `model`. A logit of 1 is a score of [`SCORE_PER_LOGIT`](crate::search::SCORE_PER_LOGIT).
    pub fn new(model: M) -> Self {
        Self {
            model: Checked { model, logits: Vec::new() },
            cache: EvalCache::default(),
            line: Vec::new(),
            rankings: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Adds to the waiting positions those that need the model, and gives the others' scores.
    fn enqueue(&mut self, positions: &[G]) -> Vec<Option<Score>> {
        // In a loop of their own, the lookups wait for memory together.
        let mut scores: Vec<_> = positions.iter().map(|each| self.cache.get(each.key())).collect();
        for (position, score) in positions.iter().zip(&mut scores) {
            // A key may leave out the counter that has drawn the game.
            *score = final_score(position).or(*score);
            if score.is_none() {
                self.waiting.push(position.clone());
            }
        }
        scores
    }

    /// Evaluates and remembers the waiting positions, and tells `found` of each in turn.
    fn flush(&mut self, mut found: impl FnMut(Score)) {
        for (position, logits) in self.waiting.iter().zip(self.model.evaluate(&self.waiting, 2)) {
            let score = Score::of_logit(logits[0] - logits.get(1).unwrap_or(&0.0));
            self.cache.insert(position.key(), score);
            found(score);
        }
        self.waiting.clear();
    }

    /// The search will go on to the next best moves of the last node that it ranked, and first try
    /// the same replies to each. So those lines' ends go with the present one.
    fn gather_likely_leaves(&mut self) {
        let is_ranked = |((position, _), ranking): (&(G, _), &Option<Ranking<_>>)| {
            ranking.as_ref().is_some_and(|ranking| ranking.key == position.key())
        };
        let Some(ply) = self.line.iter().zip(&self.rankings).rposition(is_ranked) else { return };
        let Some(mut ranking) = self.rankings[ply].take() else { return };
        if !std::mem::replace(&mut ranking.is_sorted, true) {
            ranking.moves.sort_by_key(|&(_, score)| -score);
        }
        let ((fork, taken), replies) = (&self.line[ply], &self.line[ply + 1..]);
        let later = ranking.moves.iter().skip_while(|(mv, _)| mv != taken).skip(1);
        let leaf = |&(mv, _): &(G::Move, Score)| {
            replies.iter().try_fold(fork.after(mv), |position, &(_, reply)| {
                position.is_legal(reply).then(|| position.after(reply))
            })
        };
        let room = self.model.model.batch_size().saturating_sub(1);
        let mut leaves = Vec::with_capacity(room.min(ranking.moves.len()));
        leaves.extend(later.take(room).filter_map(leaf));
        self.enqueue(&leaves);
        self.rankings[ply] = Some(ranking);
    }

    /// Scores the moves by their priors, if the model has any.
    fn rank_children(&mut self, position: &G, children: &mut Children<G::Move>) -> bool {
        let mut ranked = Vec::new();
        if !self.model.rank(std::slice::from_ref(position), |_, mv, prior| ranked.push((mv, prior)))
        {
            return false;
        }
        for &(mv, prior) in &ranked {
            let child = position.after(mv);
            children
                .push(mv, final_score(&child).map_or(prior, |end| end.for_mover(position, &child)));
        }
        children.count_visited(1);
        true
    }

    fn evaluate_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        let moves = position.move_list();
        let after: Vec<_> = moves.iter().map(|&mv| position.after(mv)).collect();
        let known = self.enqueue(&after);
        let mut fresh = Vec::with_capacity(self.waiting.len());
        self.flush(|score| fresh.push(score));
        let mut fresh = fresh.into_iter();
        for ((score, known), child) in children.extend(&moves).iter_mut().zip(known).zip(&after) {
            *score = known.or_else(|| fresh.next()).unwrap_or_default().for_mover(position, child);
        }
    }
}

impl<G: TwoPlayer, M: BatchModel<G>> Evaluator<G> for BatchEvaluator<G, M> {
    const EXACT_CHILDREN: bool = false;
    const UNEVEN_COST: bool = true;

    fn evaluate(&mut self, position: &G) -> Score {
        if let Some(score) = self.cache.get(position.key()) {
            return score;
        }
        self.waiting.push(position.clone());
        self.gather_likely_leaves();
        let mut first = None;
        self.flush(|score| first = first.or(Some(score)));
        first.unwrap_or_default()
    }

    fn score_children(&mut self, position: &G, children: &mut Children<G::Move>) {
        if !self.rank_children(position, children) {
            self.evaluate_children(position, children);
        }
        let ply = self.line.len();
        self.rankings.resize(self.rankings.len().max(ply + 1), None);
        let moves = children.iter().collect();
        self.rankings[ply] = Some(Ranking { key: position.key(), moves, is_sorted: false });
    }

    fn reset(&mut self, _root: &G) {
        self.cache.clear();
        self.line.clear();
        self.rankings.clear();
        self.waiting.clear();
    }

    fn enter(&mut self, parent: &G, mv: G::Move, _child: &G) {
        self.line.push((parent.clone(), mv));
    }

    fn leave(&mut self) {
        self.line.pop();
    }
}
