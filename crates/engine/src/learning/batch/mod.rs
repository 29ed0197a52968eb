//! Searching with a model that is called for many positions at once.

mod evaluator;
mod guide;

pub use evaluator::BatchEvaluator;
pub use guide::BatchGuide;

use crate::Game;
use crate::search::Score;

/// An evaluation whose calls are dear, such as a network on a GPU or in another language.
///
/// [`BatchEvaluator`] plays it by alpha-beta, and [`BatchGuide`] in the tree. Each thread has its
/// own clone. A closure with the arguments of [`evaluate`](Self::evaluate) is a model.
///
/// Both searches remember values from one move to the next. After the model has learned something,
/// call [`new_game`](crate::Player::new_game).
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
pub trait BatchModel<G: Game>: Clone + Send {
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

impl<G: Game, F: FnMut(&[G], &mut Vec<f32>) + Clone + Send> BatchModel<G> for F {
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
        M: BatchModel<G>,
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
        M: BatchModel<G>,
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
                add(index, mv, Score::of_logit(logit - best));
            }
        }
        true
    }
}
