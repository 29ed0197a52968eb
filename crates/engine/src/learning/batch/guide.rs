//! A batch model in the tree search.

use super::{BatchModel, Checked};
use crate::learning::SHARE_PER_LOGIT;
use crate::search::tree::{Guide, Shares};
use crate::search::{Children, Score};
use crate::seats::rules_from_seats;
use crate::{Game, Seats};

/// A [`BatchModel`] as a guide for the tree search, which then makes its descents in rounds.
#[derive(Clone)]
pub struct BatchGuide<G, M> {
    model: Checked<M>,
    seats: Seats<G>,
}

impl<G: Game, M: BatchModel<G>> BatchGuide<G, M> {
    /// Follows `model` in a game with these seats.
    pub fn new(model: M, seats: Seats<G>) -> Self {
        Self { model: Checked { model, logits: Vec::new() }, seats }
    }
}

impl<G: Game, M: BatchModel<G>> Guide<G> for BatchGuide<G, M> {
    rules_from_seats!();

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
        let answers = positions.iter().zip(self.model.evaluate(positions, self.seats.count));
        for ((position, logits), shares) in answers.zip(shares) {
            *shares = self.seats.shares(position, logits);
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
                .push(mv, Score::of_logit(shares[self.seat(&positions[index])] / SHARE_PER_LOGIT));
        }
    }
}
