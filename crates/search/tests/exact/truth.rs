//! The value of every position of a small game, by brute force.

use std::collections::HashMap;

use tilewright_core::{SplitMix, TwoPlayer};
use tilewright_search::{Evaluator, NoEvaluation, Score};

pub struct Truth<G> {
    positions: Vec<G>,
    indices: HashMap<u64, usize>,
    values: Vec<Score>,
}

impl<G: TwoPlayer> Truth<G> {
    /// Lists the positions, and backs values up until none changes. What no side can force to an
    /// end stays a draw.
    pub fn of(start: &G) -> Self {
        Self::with_draws(start, &[])
    }

    /// The same, if the game is drawn on reaching a position with one of these keys.
    pub fn with_draws(start: &G, draws: &[u64]) -> Self {
        let (mut positions, mut indices) = (vec![start.clone()], HashMap::from([(start.key(), 0)]));
        let mut children = Vec::<Vec<usize>>::new();
        while let Some(position) = positions.get(children.len()).cloned() {
            let index_of = |mv| {
                let child = position.after(mv);
                *indices.entry(child.key()).or_insert_with(|| {
                    positions.push(child);
                    positions.len() - 1
                })
            };
            children.push(position.move_list().into_iter().map(index_of).collect());
        }
        let mut values = vec![Score::DRAW; positions.len()];
        loop {
            let backed_up = |(position, children): (&G, &Vec<usize>)| {
                if draws.contains(&position.key()) {
                    return Score::DRAW;
                }
                let value = |&child: &usize| values[child].for_mover(position, &positions[child]);
                children.iter().map(value).max().unwrap_or_else(|| NoEvaluation.score(position))
            };
            let next: Vec<_> = positions.iter().zip(&children).map(backed_up).collect();
            if next == values {
                return Self { positions, indices, values };
            }
            values = next;
        }
    }

    pub fn value(&self, position: &G) -> Score {
        self.values[self.indices[&position.key()]]
    }

    pub fn value_of_move(&self, position: &G, mv: G::Move) -> Score {
        let child = position.after(mv);
        self.value(&child).for_mover(position, &child)
    }

    /// The start, and other unfinished positions at random.
    pub fn sample(&self, count: usize) -> Vec<G> {
        let mut random = SplitMix::new(1);
        let drawn = std::iter::repeat_with(|| &self.positions[random.below(self.positions.len())]);
        let all = self.positions.first().into_iter().chain(drawn);
        all.filter(|position| position.outcome().is_none()).take(count).cloned().collect()
    }
}
