//! From a game to the examples of both fits.

use tilewright_arena::{RawLine, Step, TrainingGame};
use tilewright_engine::learning::{Description, Features, Part, Shape};
use tilewright_engine::{Contest, Game, SplitMix};

use super::records::Records;
use crate::error::Error;
use crate::objective::{for_each_target, is_proven};

/// How many moves a choice is learned among.
const COMPARED_MOVES: usize = 24;

/// Beside the moves whose visits are known, this many others stand for the rest.
const SAMPLED_MOVES: usize = 6;

/// The search follows the policy, so a policy that copied its visits would grow ever surer of itself.
const VISITS_POWER: f32 = 0.85;

/// What some games come to.
#[derive(Default)]
pub(super) struct GameExamples {
    /// A row for each part. Its targets are the share and the margin of the seat that it counts for.
    pub positions: Records,
    /// A row for each move. Its targets are its share of the choice, and how many it stands for.
    pub choices: Records,
    /// The sum of the squares of the movers' margins.
    pub squared_margins: f64,
}

/// Hides the game's type from the trainer.
pub(super) trait Source: Sync {
    fn add_game(&self, line: &RawLine, seed: u64, out: &mut GameExamples) -> Result<(), Error>;
}

pub(super) struct Extractor<'a, C, F> {
    pub features: &'a F,
    pub shape: Shape,
    /// The linear ranking so far, with a weight for each input that is to be trained.
    pub ranking: &'a [f32],
    pub lambda: f32,
    pub contest: std::marker::PhantomData<fn() -> C>,
}

impl<C: Contest, F: Features<C::View>> Source for Extractor<'_, C, F> {
    fn add_game(&self, line: &RawLine, seed: u64, out: &mut GameExamples) -> Result<(), Error> {
        let game = TrainingGame::<C>::parse(line)?;
        let (steps, scores): (Vec<_>, _) = (game.steps().collect(), game.scores());
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let mut description = Description::new::<C::View, F>(self.shape);
        for_each_target(&game, &steps, self.lambda, |step, shares| {
            let end = game.end().view(step.seat);
            let parts =
                description.fill(|out| self.features.describe(&step.position, Some(&end), out));
            out.squared_margins += (scores[step.seat] - mean).powi(2);
            out.positions.push(parts.iter().enumerate().map(|(place, part)| {
                let seat = (step.seat + place) % scores.len();
                ([shares[seat], (scores[seat] - mean) as f32], part.row())
            }));
        });
        if F::MOVE_INPUTS > 0 {
            let (mut random, mut rows) = (SplitMix::new(seed), Vec::new());
            for step in &steps {
                self.add_choice(step, &mut random, &mut rows, &mut out.choices);
            }
        }
        Ok(())
    }
}

impl<C: Contest, F: Features<C::View>> Extractor<'_, C, F> {
    fn add_choice(
        &self,
        step: &Step<C::View>,
        random: &mut SplitMix,
        rows: &mut Vec<Part>,
        out: &mut Records,
    ) {
        let softened = |visits: u32| (visits as f32).powf(VISITS_POWER);
        let (mut moves, mut weights): (Vec<_>, Vec<_>) =
            step.visits.iter().map(|&(mv, visits)| (mv, softened(visits))).unzip();
        let mut wanted = moves.len() + SAMPLED_MOVES;
        if step.visits.iter().all(|&(_, visits)| visits == 0) {
            let Some(likely) = chosen_and_likely(self.features, self.ranking, step, random) else {
                return;
            };
            (moves, weights, wanted) = (likely, vec![1.0], COMPARED_MOVES);
        }
        let (certain, total) = (moves.len(), weights.iter().sum::<f32>());
        let stands_for = add_sample(&step.position, &mut moves, wanted, random);
        if moves.len() < 2 {
            return;
        }
        rows.resize_with(rows.len().max(moves.len()), Part::default);
        rows.iter_mut().for_each(Part::clear);
        self.features.of_moves(&step.position, &moves, |place, index, value| {
            if index < self.ranking.len() {
                rows[place].add(index, value);
            }
        });
        out.push(rows[..moves.len()].iter().enumerate().map(|(place, row)| {
            let share = weights.get(place).map_or(0.0, |weight| weight / total);
            ([share, if place < certain { 1.0 } else { stands_for }], row.row())
        }));
    }
}

/// The move that was chosen and then its likely rivals, if the step is picked to learn from.
fn chosen_and_likely<G: Game, F: Features<G>>(
    features: &F,
    ranking: &[f32],
    step: &Step<G>,
    random: &mut SplitMix,
) -> Option<Vec<G::Move>> {
    // In a lost position the choice is only the slowest defeat. In a won one it matters most, and
    // those are few.
    let wanted = match step.score {
        score if is_proven(score) => score > Some(0) && random.below(2) == 0,
        _ => random.below(F::RANKED_ONE_IN) == 0,
    };
    (wanted && !step.random && !step.cheap).then(|| {
        let likely = features.likely_moves(ranking, &step.position).into_iter();
        let rivals = likely.filter(|&mv| mv != step.played).take(F::LIKELY_MOVES);
        [step.played].into_iter().chain(rivals).collect()
    })
}

/// Adds other legal moves at random until there are `wanted`, and says how many each stands for.
fn add_sample<G: Game>(
    position: &G,
    moves: &mut Vec<G::Move>,
    wanted: usize,
    random: &mut SplitMix,
) -> f32 {
    let (mut legal, certain) = (position.move_list(), moves.len());
    let others = legal.len().saturating_sub(certain);
    while moves.len() < wanted && !legal.is_empty() {
        let mv = legal.swap_remove(random.below(legal.len()));
        if !moves[..certain].contains(&mv) {
            moves.push(mv);
        }
    }
    others.max(1) as f32 / (moves.len() - certain).max(1) as f32
}
