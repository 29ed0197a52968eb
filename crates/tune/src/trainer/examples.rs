//! From a game to the examples of both fits.

use tilewright_arena::{RawLine, Step, TrainingGame};
use tilewright_engine::learning::{Description, Features, Part, Shape};
use tilewright_engine::{Contest, Game, SplitMix};

use super::choices::{Choice, is_picked, median_loss};
use super::images::{Asymmetric, symmetry_for};
use super::index_policy;
use super::records::Records;
use crate::error::Error;
use crate::objective::for_each_target;

/// How many moves a played move is learned among.
const COMPARED_MOVES: usize = 24;

/// What some games come to.
#[derive(Default)]
pub(super) struct GameExamples {
    /// A row for each part. Its targets are the share and the margin of the seat that it counts for.
    /// For a policy over move indices, one more row has the position's choice.
    pub positions: Records,
    /// A row for each move. Its targets are its share of the choice, and how many it stands for.
    pub choices: Records,
    pub census: Census,
}

/// Sums over some positions.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    positions: usize,
    /// Of the movers' margins.
    squared_margins: f64,
    /// The inputs of value 1 that describe no cell, and the others.
    ones: usize,
    other_inputs: usize,
}

impl Census {
    fn count(&mut self, parts: &[Part], margin: f64) {
        self.positions += 1;
        self.squared_margins += margin * margin;
        for row in parts.iter().map(Part::row) {
            self.ones += row.ones.len();
            self.other_inputs += row.valued.len() + row.cells.len();
        }
    }

    pub fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.squared_margins += other.squared_margins;
        self.ones += other.ones;
        self.other_inputs += other.other_inputs;
    }

    /// What brings the margins to a size near 1.
    pub fn margin_scale(self) -> f32 {
        1.0 / ((self.squared_margins / self.positions.max(1) as f64) as f32 + 1e-6).sqrt()
    }

    /// Whether the inputs are like pieces on squares, with few measurements among them.
    pub fn is_mostly_ones(self) -> bool {
        self.ones > 10 * self.other_inputs
    }
}

/// Which examples to make.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub positions: bool,
    pub choices: bool,
    /// Each round, from 0, has other images of the positions.
    pub round: usize,
}

/// Hides the game's type from the trainer.
pub(super) trait Source: Sync {
    fn add_game(
        &self,
        line: &RawLine,
        seed: u64,
        request: Request,
        out: &mut GameExamples,
    ) -> Result<(), Error>;
}

pub(super) struct Extractor<'a, C, F> {
    pub features: &'a F,
    pub shape: Shape,
    /// The linear ranking so far, with a weight for each input that is to be trained.
    pub ranking: Vec<f32>,
    pub has_index_policy: bool,
    pub lambda: f32,
    pub asymmetric: Asymmetric,
    /// It differs from one fit to the next, so that a game which stays in the window has new images.
    pub salt: u64,
    pub contest: std::marker::PhantomData<fn() -> C>,
}

impl<C: Contest, F: Features<C::View>> Source for Extractor<'_, C, F> {
    fn add_game(
        &self,
        line: &RawLine,
        seed: u64,
        request: Request,
        out: &mut GameExamples,
    ) -> Result<(), Error> {
        let game = TrainingGame::<C>::parse(line)?;
        let steps: Vec<_> = game.steps().collect();
        let random = SplitMix::new(seed ^ request.round as u64);
        if request.positions {
            self.add_positions(&game, &steps, request.round, random.clone(), out);
        }
        if request.choices && F::MOVE_INPUTS > 0 {
            self.add_choices(&steps, request.round, random, &mut out.choices);
        }
        Ok(())
    }
}

impl<C: Contest, F: Features<C::View>> Extractor<'_, C, F> {
    fn add_positions(
        &self,
        game: &TrainingGame<C>,
        steps: &[Step<C::View>],
        round: usize,
        mut random: SplitMix,
        out: &mut GameExamples,
    ) {
        let scores = game.scores();
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let mut description = Description::new::<C::View, F>(self.shape);
        let (mut choice, mut chosen) = (Choice::new(), index_policy::ChoiceRow::default());
        let median_loss = median_loss(steps);
        for_each_target(game, steps, self.lambda, |step, shares| {
            let symmetry = self.symmetry(self.asymmetric.positions, &step.position, round);
            let position = image(&step.position, symmetry);
            let end = image(&game.end().view(step.seat), symmetry);
            let parts = description.fill(|out| self.features.describe(&position, Some(&end), out));
            out.census.count(parts, scores[step.seat] - mean);
            let rows = parts.iter().enumerate().map(|(place, part)| {
                let seat = (step.seat + place) % scores.len();
                ([shares[seat], (scores[seat] - mean) as f32], part.row())
            });
            let choice_row = self.has_index_policy.then(|| {
                if !choice.fill_from_tree(step, median_loss, &mut random)
                    && is_picked(step, 1, &mut random)
                {
                    choice.fill_from_played(step, &[], index_policy::COMPARED_MOVES, &mut random);
                }
                choice.transform(symmetry);
                chosen.of(&choice)
            });
            out.positions.push(rows.chain(choice_row));
        });
    }

    fn add_choices(
        &self,
        steps: &[Step<C::View>],
        round: usize,
        mut random: SplitMix,
        out: &mut Records,
    ) {
        let (mut choice, mut rows, median_loss) = (Choice::new(), Vec::new(), median_loss(steps));
        for step in steps {
            if !choice.fill_from_tree(step, median_loss, &mut random)
                && is_picked(step, F::RANKED_ONE_IN, &mut random)
            {
                let mut rivals = self.features.likely_moves(&self.ranking, &step.position);
                rivals.retain(|&mv| mv != step.played);
                rivals.truncate(F::LIKELY_MOVES);
                choice.fill_from_played(step, &rivals, COMPARED_MOVES, &mut random);
            }
            if choice.moves.len() < 2 {
                continue;
            }
            let symmetry = self.symmetry(self.asymmetric.moves, &step.position, round);
            choice.transform(symmetry);
            rows.resize_with(rows.len().max(choice.moves.len()), Part::default);
            rows.iter_mut().for_each(Part::clear);
            let position = image(&step.position, symmetry);
            self.features.of_moves(&position, &choice.moves, |place, index, value| {
                if index < self.ranking.len() {
                    rows[place].add(index, value);
                }
            });
            out.push(rows[..choice.moves.len()].iter().enumerate().map(|(place, row)| {
                let share = choice.shares.get(place).copied().unwrap_or_default();
                ([share, if place < choice.certain { 1.0 } else { choice.stands_for }], row.row())
            }));
        }
    }

    fn symmetry(&self, is_asymmetric: bool, position: &C::View, round: usize) -> usize {
        if is_asymmetric { symmetry_for(position, self.salt, round) } else { 0 }
    }
}

/// A game may take long to find that the identity changes nothing.
fn image<G: Game>(position: &G, symmetry: usize) -> G {
    if symmetry == 0 { position.clone() } else { position.image(symmetry) }
}
