//! Teaches the network what a narrow search by that very network finds (Veness's `TreeStrap`).

use std::sync::{PoisonError, RwLock};

use tilewright::SplitMix;
use tilewright::learning::Trace;
use tilewright::samegame::{Lesson, Position};
use tilewright_arena::{RawLine, SameGameTable, TrainingGame};

use super::whitening::Whitening;
use crate::{Error, Examples, Input, Model, NetworkModel, Objective};

/// Many boards searched narrowly teach more than a few searched widely.
const WIDTH: usize = 3;

/// A wide search gets the best of many tries, so the network is to give an upper expectile of the
/// targets: this is the weight of falling short, and the rest that of overshooting.
const OPTIMISM: f32 = 0.95;

/// What missing the difference between two rivals costs, beyond missing their values.
const RIVALRY: f32 = 4.0;

/// An example is two boards, and its target says how much their difference matters.
pub(super) struct Backups {
    pub(super) whitening: Whitening,
    network: RwLock<Vec<f32>>,
}

impl Backups {
    pub(super) fn new(network: &[f32]) -> Self {
        let mut random = SplitMix::new(0);
        let sample = (0..100).flat_map(|_| Lesson::from_search(&deal(&mut random), network, 2));
        let whitening = Whitening::of(sample.map(|lesson| lesson.inputs));
        Self { whitening, network: RwLock::new(network.to_vec()) }
    }
}

/// A board of the usual kind, or now and then of another.
fn deal(random: &mut SplitMix) -> Position {
    if random.below(8) > 0 {
        return Position::random(15, 15, 5, random);
    }
    Position::random(9 + random.below(8), 9 + random.below(8), 3 + random.below(5), random)
}

impl Objective for Backups {
    /// Values move back by only a few moves with each refresh, so there must be many.
    const WINDOW: usize = 8;

    /// One search starts on the game's path, where a better player than itself has led, and one on
    /// a new board, so that the network cannot learn the games by heart.
    fn examples(
        &self,
        line: &RawLine,
        random: &mut SplitMix,
        out: &mut Examples,
    ) -> Result<(), Error> {
        let game = TrainingGame::<SameGameTable>::parse(line)?;
        let on_path = game.steps().nth(random.below(game.steps().len())).map(|step| step.position);
        let network = self.network.read().unwrap_or_else(PoisonError::into_inner);
        for start in on_path.into_iter().chain([deal(random)]) {
            let mut lessons = Lesson::from_search(&start, &network, WIDTH);
            for lesson in &mut lessons {
                lesson.inputs = self.whitening.whitened(&lesson.inputs);
            }
            for pair in lessons.windows(2) {
                for lesson in pair {
                    out.input(0, lesson.target);
                    lesson
                        .inputs
                        .iter()
                        .enumerate()
                        .for_each(|(index, &value)| out.input(index, value));
                    out.end_row();
                }
                out.end_example(if pair[0].tiles == pair[1].tiles { RIVALRY } else { 0.0 });
            }
        }
        Ok(())
    }

    #[inline]
    fn loss(&self, misses: &mut [f32], rivalry: f32) -> f32 {
        let [first, second] = misses else { return 0.0 };
        let slope = |miss: f32| miss * if miss < 0.0 { OPTIMISM } else { 1.0 - OPTIMISM };
        let slopes = (slope(*first), slope(*second));
        let apart = rivalry * (slopes.0 - slopes.1);
        let loss = (slopes.0 + apart) * *first + (slopes.1 - apart) * *second;
        (*first, *second) = (slopes.0 + apart, slopes.1 - apart);
        loss / 2.0
    }

    fn refresh(&self, parameters: &[f32]) {
        *self.network.write().unwrap_or_else(PoisonError::into_inner) =
            self.whitening.plain_network(parameters);
    }
}

/// The network's output, less the target that each row begins with.
pub(super) struct Misses;

impl Model for Misses {
    type Trace = Trace;

    fn predict(&self, parameters: &[f32], inputs: &[Input]) -> (f32, Trace) {
        let (output, trace) = NetworkModel.predict(parameters, &inputs[1..]);
        (output - inputs[0].1, trace)
    }

    fn learn(
        &self,
        parameters: &[f32],
        inputs: &[Input],
        trace: &Trace,
        slope: f32,
        gradient: &mut [f32],
    ) {
        NetworkModel.learn(parameters, &inputs[1..], trace, slope, gradient);
    }

    fn step_sizes(&self, count: usize, _: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        vec![0.002; count]
    }
}
