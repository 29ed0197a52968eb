//! Fits a [`Model`] to an [`Objective`], whose examples are made anew in every epoch.

use tilewright_arena::RawLine;
use tilewright_engine::SplitMix;

use crate::error::Error;
use crate::examples::Examples;
use crate::fit::{Curve, Fit, Learner, OnEpoch, Pass, shuffle};
use crate::games::{self, Split};
use crate::model::Model;
use crate::objective::Objective;
use crate::optimiser::Schedule;

/// How many games are in memory, and shuffled together, at once.
const WINDOW: usize = 1024;

/// A window is cut into this many slices, each of which one thread turns into examples.
const SLICES: usize = 32;

/// An example: which slice it is in, and where.
type Place = (u32, u32);

impl Fit {
    /// Improves the `parameters` of `model`, and returns the losses. One game in 16 is held out,
    /// whole, and a game that is there twice counts once.
    ///
    /// # Errors
    ///
    /// As for [`train`](Self::train).
    pub fn run(
        &self,
        name: &'static str,
        objective: &impl Objective,
        model: &impl Model,
        parameters: &mut [f32],
        progress: OnEpoch,
    ) -> Result<Curve, Error> {
        let mut learner = Streaming {
            objective,
            model,
            seed: self.seed,
            random: self.random(),
            slices: vec![Examples::default(); SLICES],
            step_sizes: Vec::new(),
            examples: 0,
        };
        self.train(name, &mut learner, parameters, progress)
    }
}

struct Streaming<'a, O, M> {
    objective: &'a O,
    model: &'a M,
    seed: u64,
    random: SplitMix,
    slices: Vec<Examples>,
    step_sizes: Vec<f32>,
    /// How many have been measured.
    examples: usize,
}

impl<O: Objective, M: Model> Learner for Streaming<'_, O, M> {
    fn pass(&mut self, pass: &mut Pass) -> Result<(), Error> {
        let salt = match pass.split() {
            Split::Training => SplitMix::new(self.seed ^ (pass.epoch() as u64) << 32).next_u64(),
            Split::HeldOut => 0,
        };
        let (count, mut games) = (pass.parameters().len(), pass.games()?);
        while let Some(window) = games.next_window(WINDOW)? {
            let mut places = fill(&mut self.slices, &window, &|game, out| {
                self.objective.examples(game, &mut SplitMix::new(games::digest(game) ^ salt), out)
            })?;
            if self.examples == 0 {
                let mut sample = self.slices.iter().flat_map(Examples::inputs).copied();
                self.step_sizes = self.model.step_sizes(count, &mut sample);
            }
            let mut batch_size = usize::MAX;
            if pass.is_learning() {
                shuffle(&mut places, &mut self.random);
                // A step costs as much as there are parameters, so a large model takes more at once.
                batch_size = (count / 32).clamp(256, 2048);
            } else {
                self.examples += places.len();
            }
            for batch in places.chunks(batch_size) {
                pass.advance(batch.len());
                pass.feed(batch, |parameters, places, out| self.loss(parameters, places, out))?;
            }
        }
        Ok(())
    }

    fn schedule(&mut self, epochs: usize) -> Schedule {
        Schedule::new(self.step_sizes.clone(), self.examples * epochs)
    }
}

impl<O: Objective, M: Model> Streaming<'_, O, M> {
    fn loss(&self, parameters: &[f32], places: &[Place], mut gradient: Option<&mut [f32]>) -> f64 {
        let (mut outputs, mut traces, mut loss) = (Vec::new(), Vec::new(), 0.0);
        for &(slice, index) in places {
            let (rows, target) = self.slices[slice as usize].get(index as usize);
            outputs.clear();
            traces.clear();
            for row in rows.clone() {
                let (output, trace) = self.model.predict(parameters, row);
                outputs.push(output);
                traces.push(trace);
            }
            loss += f64::from(self.objective.loss(&mut outputs, target));
            let Some(gradient) = gradient.as_deref_mut() else { continue };
            for ((row, trace), &slope) in rows.zip(&traces).zip(&outputs) {
                self.model.learn(parameters, row, trace, slope, gradient);
            }
        }
        loss
    }
}

/// Replaces the examples by those of a window of games, and lists them.
fn fill(
    slices: &mut [Examples],
    window: &[RawLine],
    add: &(dyn Fn(&RawLine, &mut Examples) -> Result<(), Error> + Sync),
) -> Result<Vec<Place>, Error> {
    slices.iter_mut().for_each(Examples::clear);
    games::convert(window, WINDOW.div_ceil(SLICES), slices, add)?;
    let mut places = Vec::new();
    for (slice, examples) in (0..).zip(&*slices) {
        places.extend((0..examples.len() as u32).map(|index| (slice, index)));
    }
    Ok(places)
}
