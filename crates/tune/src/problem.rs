//! An objective and a model whose types are hidden, so that a fit is compiled once.

use tilewright_arena::RawLine;
use tilewright_engine::SplitMix;

use crate::{Error, Examples, Input, Model, Objective};

/// An example: which [`Examples`] it is in, and where.
pub(crate) type Place = (u32, u32);

/// What a fit needs of an [`Objective`] and a [`Model`].
pub(crate) trait Problem: Sync {
    fn window(&self) -> usize;
    fn examples(
        &self,
        line: &RawLine,
        random: &mut SplitMix,
        out: &mut Examples,
    ) -> Result<(), Error>;
    fn refresh(&self, parameters: &[f32]);
    fn step_sizes(&self, count: usize, sample: &mut dyn Iterator<Item = Input>) -> Vec<f32>;
    fn decay(&self) -> f32;

    /// The summed loss of the examples at `places`, with its gradient added to `gradient`.
    fn loss(
        &self,
        parameters: &[f32],
        pool: &[Examples],
        places: &[Place],
        gradient: Option<&mut [f32]>,
    ) -> f64;
}

impl<O: Objective, M: Model> Problem for (&O, &M) {
    fn window(&self) -> usize {
        O::WINDOW
    }

    fn examples(
        &self,
        line: &RawLine,
        random: &mut SplitMix,
        out: &mut Examples,
    ) -> Result<(), Error> {
        self.0.examples(line, random, out)
    }

    fn refresh(&self, parameters: &[f32]) {
        self.0.refresh(parameters);
    }

    fn step_sizes(&self, count: usize, sample: &mut dyn Iterator<Item = Input>) -> Vec<f32> {
        self.1.step_sizes(count, sample)
    }

    fn decay(&self) -> f32 {
        self.1.decay()
    }

    fn loss(
        &self,
        parameters: &[f32],
        pool: &[Examples],
        places: &[Place],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let (objective, model) = *self;
        let (mut outputs, mut traces, mut loss) = (Vec::new(), Vec::new(), 0.0);
        for &(examples, index) in places {
            let (rows, target) = pool[examples as usize].get(index as usize);
            outputs.clear();
            traces.clear();
            for row in rows.clone() {
                let (output, trace) = model.predict(parameters, row);
                outputs.push(output);
                traces.push(trace);
            }
            loss += f64::from(objective.loss(&mut outputs, target));
            let Some(gradient) = gradient.as_deref_mut() else { continue };
            for ((row, trace), &slope) in rows.zip(&traces).zip(&outputs) {
                model.learn(parameters, row, trace, slope, gradient);
            }
        }
        loss
    }
}
