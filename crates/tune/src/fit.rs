//! The settings of a fit, and the loop over its epochs.

use std::ops::Range;
use std::path::PathBuf;

use rayon::prelude::*;
use tilewright_engine::learning::{Features, Shape};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{Game, SplitMix, Weights};

use crate::error::Error;
use crate::games::{Games, Split};
use crate::optimiser::{Optimiser, Schedule};
use crate::selection::tuned_among;

/// How many examples a thread measures at a time.
const EXAMPLES_PER_TASK: usize = 256;

/// The shares of its change that a [cautious](Schedule::cautious) fit tries in turn.
const KEPT_SHARES: [f32; 6] = [0.7, 0.5, 0.35, 0.25, 0.17, 0.12];

/// How a fit is run. It uses the threads of the current rayon pool.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fit {
    pub(crate) data: Vec<PathBuf>,
    pub(crate) epochs: usize,
    pub(crate) lambda: f32,
    /// What the steps of a table's network are multiplied by.
    pub(crate) rate: f32,
    pub(crate) width: Option<usize>,
    pub(crate) only: Vec<String>,
    pub(crate) freeze: Vec<String>,
    pub(crate) seed: u64,
    pub(crate) stop: StopHandle,
}

/// The mean losses after one pass over the data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// How many passes have been made; 0 for the starting point.
    pub number: usize,
    /// On the examples that were learned from, during the pass.
    pub training: f64,
    /// On the examples of the games that were held out, after the pass.
    pub validation: f64,
    /// How many examples were measured, of both kinds.
    pub examples: usize,
    /// The share of the fit's change that is kept: 1, but for the end of a
    /// [cautious](Schedule::cautious) fit.
    pub kept: f32,
}

/// Hears of each epoch of the fit with this name.
pub type OnEpoch<'a> = &'a mut dyn FnMut(&'static str, Epoch);

/// The losses of one fit, epoch by epoch.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// What was fitted.
    pub name: &'static str,
    /// The starting point, then each pass.
    pub epochs: Vec<Epoch>,
}

/// Makes the examples of a fit, and knows their loss. [`Fit::train`] runs it.
///
/// This one finds the mean length of the games.
///
/// ```no_run
/// use tilewright::{Duel, tetress::Position};
/// use tilewright_tune::{Error, Fit, Learner, Pass, Schedule, TrainingGame};
///
/// struct Length {
///     games: usize,
/// }
///
/// impl Learner for Length {
///     fn pass(&mut self, pass: &mut Pass) -> Result<(), Error> {
///         let mut games = pass.games()?;
///         while let Some(window) = games.next_window(16)? {
///             let mut lengths = Vec::new();
///             for line in &window {
///                 lengths.push(TrainingGame::<Duel<Position>>::parse(line)?.steps().count());
///             }
///             self.games += window.len();
///             pass.advance(window.len());
///             pass.feed(&lengths, |guess, lengths, gradient| {
///                 let misses = lengths.iter().map(|&length| guess[0] - length as f32);
///                 if let Some(gradient) = gradient {
///                     gradient[0] += misses.clone().sum::<f32>();
///                 }
///                 misses.map(|miss| f64::from(miss * miss / 2.0)).sum()
///             })?;
///         }
///         Ok(())
///     }
///
///     fn schedule(&mut self, epochs: usize) -> Schedule {
///         Schedule::new(vec![1.0], self.games * epochs)
///     }
/// }
///
/// let (fit, mut guess) = (Fit::new().data(["my-games"]), [50.0]);
/// fit.train("length", &mut Length { games: 0 }, &mut guess, &mut |_, _| {})?;
/// println!("a game has {} moves", guess[0]);
/// # Ok::<(), Error>(())
/// ```
pub trait Learner {
    /// [Feeds](Pass::feed) `pass` the examples of its part of the games. Every epoch has a pass for
    /// each part. Epoch 0 only measures the starting point, for which a sample will do.
    ///
    /// # Errors
    ///
    /// The games cannot be read, or the fit was stopped.
    fn pass(&mut self, pass: &mut Pass) -> Result<(), Error>;

    /// How to descend in this many epochs. It is asked once, after the training pass of epoch 0,
    /// which can count the games or look at the inputs for it.
    fn schedule(&mut self, epochs: usize) -> Schedule;
}

/// One trip of a [`Learner`] through one part of the games.
pub struct Pass<'a> {
    fit: &'a Fit,
    optimiser: &'a mut Optimiser,
    epoch: usize,
    split: Split,
    loss: f64,
    examples: usize,
}

/// The summed loss of a range of a batch, with its gradient added to the last argument.
type BatchLoss<'a> = &'a (dyn Fn(&[f32], Range<usize>, Option<&mut [f32]>) -> f64 + Sync);

impl Pass<'_> {
    /// The number of its epoch.
    pub fn epoch(&self) -> usize {
        self.epoch
    }

    /// The part of the games that it is for.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Whether it changes the parameters. Otherwise it only measures them.
    pub fn is_learning(&self) -> bool {
        self.epoch > 0 && self.split == Split::Training
    }

    /// The parameters as they now are.
    pub fn parameters(&self) -> &[f32] {
        self.optimiser.parameters()
    }

    /// The games of its part. One that is there twice comes once.
    ///
    /// # Errors
    ///
    /// The data cannot be opened.
    pub fn games(&self) -> Result<Games, Error> {
        Games::open(&self.fit.data, Some(self.split), self.fit.stop.clone())
    }

    /// Says that the next batches do this much of the [`Schedule`]'s work, which sets their rate.
    /// Only a pass that learns counts it.
    pub fn advance(&mut self, work: usize) {
        if self.is_learning() {
            self.optimiser.advance(work);
        }
    }

    /// Measures a batch of examples and, if the pass learns, takes a step down their gradient.
    ///
    /// `loss` gets the parameters and some of the examples. It returns their summed loss, and adds
    /// the gradient of that to its last argument, if it has one.
    ///
    /// # Errors
    ///
    /// The fit was stopped.
    pub fn feed<T: Sync>(
        &mut self,
        batch: &[T],
        loss: impl Fn(&[f32], &[T], Option<&mut [f32]>) -> f64 + Sync,
    ) -> Result<(), Error> {
        self.feed_any(batch.len(), &|parameters, part, out| loss(parameters, &batch[part], out))
    }

    /// It is not generic, so that rayon's machinery is compiled once.
    fn feed_any(&mut self, size: usize, loss: BatchLoss) -> Result<(), Error> {
        if self.fit.stop.is_stopped() {
            return Err(Error::Stopped);
        }
        self.examples += size;
        self.loss += if self.is_learning() && size > 0 {
            self.optimiser.step(size, &|parameters, part, out| loss(parameters, part, Some(out)))
        } else {
            let parameters = self.parameters();
            let measure =
                |first: usize| loss(parameters, first..size.min(first + EXAMPLES_PER_TASK), None);
            let firsts = (0..size).into_par_iter().step_by(EXAMPLES_PER_TASK);
            firsts.map(measure).collect::<Vec<_>>().iter().sum()
        };
        Ok(())
    }
}

impl Default for Fit {
    fn default() -> Self {
        Self {
            data: Vec::new(),
            epochs: 8,
            lambda: 0.7,
            rate: 1.0,
            width: None,
            only: Vec::new(),
            freeze: Vec::new(),
            seed: 1,
            stop: StopHandle::new(),
        }
    }
}

impl Fit {
    /// The default settings, and no data.
    pub fn new() -> Self {
        Self::default()
    }

    /// The files and folders of games to learn from.
    pub fn data(self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self { data: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// How many passes to make over the data. The default is 8.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// The λ that a [`Subject`](crate::Subject) gives to [`Results`](crate::Results). The default
    /// is 0.7.
    pub fn lambda(self, lambda: f32) -> Self {
        Self { lambda, ..self }
    }

    /// The width that a [`Learned`](crate::Learned) network grows to: 32, 64, 128, 192 or 256. By
    /// default a table keeps its width, and a new one gets 128 if it has cells and otherwise 32.
    pub fn width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Seeds the shuffling and any sampling.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Ends the fit with [`Error::Stopped`] once `stop` is used.
    pub fn stop(self, stop: StopHandle) -> Self {
        Self { stop, ..self }
    }

    /// Random numbers from its [seed](Self::seed).
    pub fn random(&self) -> SplitMix {
        SplitMix::new(self.seed)
    }

    /// Whether its tuning's [`only`](crate::Tuning::only) and [`freeze`](crate::Tuning::freeze)
    /// leave each of these terms to be fitted.
    ///
    /// # Errors
    ///
    /// They name another term, or leave none.
    pub fn fitted_among(&self, names: &[String]) -> Result<Vec<bool>, Error> {
        tuned_among(&self.only, &self.freeze, names)
    }

    /// The network to begin from: that of `weights`, or else a random one of the `default_width`.
    /// If the fit has a [width](Self::width), the network grows to it and to all the inputs of `F`.
    ///
    /// # Errors
    ///
    /// The table is for other features, or cannot have that width.
    pub fn starting_network<G: Game, F: Features<G>>(
        &self,
        weights: &Weights,
        default_width: usize,
    ) -> Result<(Shape, Vec<f32>), Error> {
        self.check_width(weights)?;
        let width = self.width.unwrap_or(default_width);
        let shape = Shape::new::<G, F>(width).ok_or_else(|| bad_width(width))?;
        let Some(table) = &weights.table else {
            return Ok((shape, shape.random_parameters(self.seed)));
        };
        let old = table.layers::<G, F>()?;
        Ok(match self.width {
            Some(_) => (shape, shape.grown_from(&old.network, self.seed)),
            None => (old.shape, old.network),
        })
    }

    /// Whether any table of `weights` can be given the width of the fit.
    pub(crate) fn check_width(&self, weights: &Weights) -> Result<(), Error> {
        let Some(width) = self.width else { return Ok(()) };
        if !Shape::WIDTHS.contains(&width) {
            return Err(bad_width(width));
        }
        if weights.table.as_ref().is_some_and(|table| table.width() > width) {
            return Err(Error::Data("the table is wider than that, and cannot shrink"));
        }
        Ok(())
    }

    /// Improves `parameters` on the examples of `learner`, and returns the losses.
    ///
    /// # Errors
    ///
    /// The data cannot be read, is too little, or makes the loss overflow; or the fit was stopped.
    pub fn train(
        &self,
        name: &'static str,
        learner: &mut dyn Learner,
        parameters: &mut [f32],
        progress: OnEpoch,
    ) -> Result<Curve, Error> {
        let mut optimiser = Optimiser::new(parameters);
        let mut curve = Curve { name, epochs: Vec::new() };
        for number in 0..=self.epochs {
            let (training, taught) = self.pass(number, Split::Training, learner, &mut optimiser)?;
            if number == 0 {
                optimiser.follow(learner.schedule(self.epochs));
            }
            let (validation, tested) =
                self.pass(number, Split::HeldOut, learner, &mut optimiser)?;
            let examples = taught + tested;
            let mut epoch = Epoch { number, training, validation, examples, kept: 1.0 };
            if number > 0 && number == self.epochs && optimiser.is_cautious() {
                let start = (&*parameters, curve.epochs[0].validation);
                self.step_back(start, learner, &mut optimiser, &mut epoch)?;
            }
            progress(name, epoch);
            curve.epochs.push(epoch);
        }
        parameters.copy_from_slice(optimiser.parameters());
        Ok(curve)
    }

    /// Goes back towards `start` for as long as that lowers the held-out loss of the `last` epoch.
    /// The way may lead over a ridge, so it goes on regardless while the start's loss is lower.
    fn step_back(
        &self,
        (start, start_loss): (&[f32], f64),
        learner: &mut dyn Learner,
        optimiser: &mut Optimiser,
        last: &mut Epoch,
    ) -> Result<(), Error> {
        let end = optimiser.parameters().to_vec();
        for share in KEPT_SHARES {
            optimiser.move_between(start, &end, share);
            let (loss, _) = self.pass(last.number, Split::HeldOut, learner, optimiser)?;
            if loss < last.validation {
                (last.validation, last.kept) = (loss, share);
            } else if last.validation <= start_loss {
                break;
            }
        }
        optimiser.move_between(start, &end, last.kept);
        Ok(())
    }

    /// The mean loss of a pass, and how many examples it had.
    fn pass(
        &self,
        epoch: usize,
        split: Split,
        learner: &mut dyn Learner,
        optimiser: &mut Optimiser,
    ) -> Result<(f64, usize), Error> {
        let mut pass = Pass { fit: self, optimiser, epoch, split, loss: 0.0, examples: 0 };
        learner.pass(&mut pass)?;
        if pass.examples == 0 {
            return Err(Error::Data("too few games to hold some out; a fit needs about a hundred"));
        }
        if !pass.loss.is_finite() {
            return Err(Error::Data("the loss is not finite; is a term infinite or not a number?"));
        }
        Ok((pass.loss / pass.examples as f64, pass.examples))
    }
}

/// Puts the items in a random order.
pub(crate) fn shuffle<T>(items: &mut [T], random: &mut SplitMix) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last + 1));
    }
}

fn bad_width(width: usize) -> Error {
    Error::Invalid(format!("a network's width must be 32, 64, 128, 192 or 256, not {width}"))
}

pub(crate) fn check_lambda(lambda: f32) -> Result<(), Error> {
    if (0.0..=1.0).contains(&lambda) {
        Ok(())
    } else {
        Err(Error::Invalid(format!("lambda must be from 0 to 1, not {lambda}")))
    }
}
