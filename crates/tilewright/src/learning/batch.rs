//! Searching with a model that is called for many positions at once.

use super::{SCORE_PER_LOGIT, softmax};
use crate::search::tree::{Guide, Shares};
use crate::search::{Children, Evaluator, Score};
use crate::{Game, Seats, TwoPlayer};

/// How many evaluations alpha-beta remembers, until the search ends.
const CACHE_SLOTS: usize = 1 << 16;

/// Not zero, which a game's first position may well have as its key.
const VACANT: u64 = u64::MAX;

/// Without priors, a move whose position promises this much more of the win is e times as likely.
const SHARE_PER_LOGIT: f32 = 0.125;

/// An evaluation whose calls are dear, such as a network on a GPU or in another language.
///
/// [`BatchEvaluator`] plays it by alpha-beta, and [`BatchGuide`] in the tree. Each thread has its
/// own clone. A closure with the arguments of [`evaluate`](Self::evaluate) is a model.
///
/// ```
/// use tilewright::learning::{BatchEvaluator, BatchGuide};
/// use tilewright::search::{Limits, SearcherBuilder};
/// use tilewright::{Player, Seats, tetress::Position};
///
/// let model = |positions: &[Position], logits: &mut Vec<f32>| {
///     logits.extend(positions.iter().map(|position| f32::from(position.lead()) / 10.0));
/// };
/// let mut alpha_beta = SearcherBuilder::new().build(BatchEvaluator::new(model))?;
/// let mut tree = SearcherBuilder::new().build_tree(BatchGuide::new(model, Seats::default()))?;
/// alpha_beta.choose(&Position::default(), &Limits::new().depth(1))?;
/// tree.choose(&Position::default(), &Limits::new().depth(1))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Model<G: Game>: Clone + Send {
    /// Pushes, for each unfinished position, the logit of its mover's share of the win. It may
    /// instead push a logit for every seat, from the mover's on, whose softmax is the shares.
    ///
    /// Any other number of logits makes the search panic.
    fn evaluate(&mut self, positions: &[G], logits: &mut Vec<f32>);

    /// Pushes the logit of each legal move's prior, position by position, in the order of
    /// [`Game::for_each_move`]. With none, as by default, moves are ranked by evaluating the
    /// positions that they lead to.
    ///
    /// Any other number of logits makes the search panic.
    fn rank(&mut self, positions: &[G], logits: &mut Vec<f32>) {
        let _ = (positions, logits);
    }

    /// How many leaves the search tries to gather for a call. A node's children go together,
    /// however many they are.
    fn batch_size(&self) -> usize {
        32
    }
}

impl<G: Game, F: FnMut(&[G], &mut Vec<f32>) + Clone + Send> Model<G> for F {
    fn evaluate(&mut self, positions: &[G], logits: &mut Vec<f32>) {
        self(positions, logits);
    }
}

/// A model, and the checks of what it answers.
#[derive(Clone)]
struct Checked<M> {
    model: M,
    logits: Vec<f32>,
}

impl<M> Checked<M> {
    /// Each position's logits: one, or one for each seat.
    fn evaluate<G: Game>(&mut self, positions: &[G], seats: usize) -> impl Iterator<Item = &[f32]>
    where
        M: Model<G>,
    {
        self.logits.clear();
        if !positions.is_empty() {
            self.model.evaluate(positions, &mut self.logits);
        }
        let (asked, given) = (positions.len(), self.logits.len());
        let width = if given == asked { 1 } else { seats };
        assert!(given == asked * width, "the model gave {given} logits for {asked} positions");
        self.logits.chunks(width)
    }

    /// Adds each position's moves with their priors, and says whether the model has any.
    fn rank<G: Game>(&mut self, positions: &[G], mut add: impl FnMut(usize, G::Move, Score)) -> bool
    where
        M: Model<G>,
    {
        self.logits.clear();
        self.model.rank(positions, &mut self.logits);
        if self.logits.is_empty() {
            return false;
        }
        let lists: Vec<_> = positions.iter().map(G::move_list).collect();
        let (asked, given) = (lists.iter().map(Vec::len).sum::<usize>(), self.logits.len());
        assert!(given == asked, "the model gave {given} priors for {asked} moves");
        let mut rest = &self.logits[..];
        for (index, moves) in lists.into_iter().enumerate() {
            let logits = rest.split_off(..moves.len()).unwrap_or_default();
            let best = logits.iter().copied().fold(f32::MIN, f32::max);
            for (mv, logit) in moves.into_iter().zip(logits) {
                add(index, mv, score_of(logit - best));
            }
        }
        true
    }
}

fn score_of(logit: f32) -> Score {
    Score::from_value((SCORE_PER_LOGIT * logit).round() as i32)
}

/// A position's moves with their scores. They are sorted only if a guess needs them.
#[derive(Clone)]
struct Ranking<M> {
    key: u64,
    moves: Vec<(M, Score)>,
    is_sorted: bool,
}

/// Recent evaluations. A slot is a key with a score in its low bits, for which the slot's index
/// stands in.
#[derive(Clone)]
struct Cache(Vec<u64>);

impl Cache {
    #[inline]
    fn get(&self, key: u64) -> Option<Score> {
        let slot = self.0[key as usize % CACHE_SLOTS];
        ((slot ^ key) >> 16 == 0).then_some(Score::from_value((slot as i16).into()))
    }

    #[inline]
    fn insert(&mut self, key: u64, score: Score) {
        self.0[key as usize % CACHE_SLOTS] = key & !0xFFFF | u64::from(score.value() as u16);
    }
}

/// A [`Model`] as an evaluation for alpha-beta.
///
/// A node's children are evaluated together, and a lone leaf takes along those that are likely to
/// be next. The search then finds them remembered.
#[derive(Clone)]
pub struct BatchEvaluator<G: Game, M> {
    model: Checked<M>,
    cache: Cache,
    /// The steps from the root to the present position.
    line: Vec<(G, G::Move)>,
    /// At each ply, the last position whose moves were scored.
    rankings: Vec<Option<Ranking<G::Move>>>,
    waiting: Vec<G>,
}

impl<G: TwoPlayer, M: Model<G>> BatchEvaluator<G, M> {
    /// Evaluates by `model`. A logit of 1 is a score of [`SCORE_PER_LOGIT`].
    pub fn new(model: M) -> Self {
        Self {
            model: Checked { model, logits: Vec::new() },
            cache: Cache(vec![VACANT; CACHE_SLOTS]),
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
            *score = score.or_else(|| final_score(position));
            if score.is_none() {
                self.waiting.push(position.clone());
            }
        }
        scores
    }

    /// Evaluates and remembers the waiting positions, and tells `found` of each in turn.
    fn flush(&mut self, mut found: impl FnMut(Score)) {
        for (position, logits) in self.waiting.iter().zip(self.model.evaluate(&self.waiting, 2)) {
            let score = score_of(logits[0] - logits.get(1).unwrap_or(&0.0));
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

fn final_score<G: TwoPlayer>(position: &G) -> Option<Score> {
    Some(Score::of_outcome(position.outcome()?, position.side_to_move()))
}

impl<G: TwoPlayer, M: Model<G>> Evaluator<G> for BatchEvaluator<G, M> {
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
        // The model may have learned something since the last search.
        self.cache.0.fill(VACANT);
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

/// A [`Model`] as a guide for the tree search, which then makes its descents in rounds.
#[derive(Clone)]
pub struct BatchGuide<G, M> {
    model: Checked<M>,
    seats: Seats<G>,
}

impl<G: Game, M: Model<G>> BatchGuide<G, M> {
    /// Follows `model` in a game with these seats.
    pub fn new(model: M, seats: Seats<G>) -> Self {
        Self { model: Checked { model, logits: Vec::new() }, seats }
    }
}

impl<G: Game, M: Model<G>> Guide<G> for BatchGuide<G, M> {
    fn seat(&self, position: &G) -> usize {
        (self.seats.to_move)(position)
    }

    fn uses_keys(&self) -> bool {
        true
    }

    fn result(&mut self, position: &G) -> Option<Shares> {
        (self.seats.result)(position)
    }

    fn estimate(&mut self, position: &G) -> Shares {
        let mut shares = [Shares::default()];
        self.estimate_all(std::slice::from_ref(position), &mut shares);
        shares[0]
    }

    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        self.rank_all(std::slice::from_ref(position), std::slice::from_mut(children));
    }

    fn batch_size(&self) -> usize {
        self.model.model.batch_size()
    }

    fn estimate_all(&mut self, positions: &[G], shares: &mut [Shares]) {
        let Seats { count, to_move, .. } = self.seats;
        let answers = positions.iter().zip(self.model.evaluate(positions, count));
        for ((position, logits), shares) in answers.zip(shares) {
            *shares = Shares::default();
            shares[..logits.len()].copy_from_slice(logits);
            if logits.len() == 1 {
                // The one logit is the mover's odds against all the others together.
                shares[0] += [0.0, std::f32::consts::LN_2, 1.098_612_3][count - 2];
            }
            softmax(&mut shares[..count]);
            shares[..count].rotate_right(to_move(position));
        }
    }

    fn rank_all(&mut self, positions: &[G], children: &mut [Children<G::Move>]) {
        if self.model.rank(positions, |index, mv, prior| children[index].push(mv, prior)) {
            for children in children {
                children.count_visited(1);
            }
            return;
        }
        let (mut moves, mut open) = (Vec::new(), Vec::new());
        for (index, position) in positions.iter().enumerate() {
            position.for_each_move(|mv| {
                let child = position.after(mv);
                let result = (self.seats.result)(&child);
                moves.push((index, mv, result));
                open.extend(result.is_none().then_some(child));
            });
        }
        let mut estimates = vec![Shares::default(); open.len()];
        self.estimate_all(&open, &mut estimates);
        let mut estimates = estimates.into_iter();
        for (index, mv, result) in moves {
            let shares = result.or_else(|| estimates.next()).unwrap_or_default();
            children[index]
                .push(mv, score_of(shares[self.seat(&positions[index])] / SHARE_PER_LOGIT));
        }
    }
}
