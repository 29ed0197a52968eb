//! Streams games through an optimiser, a window at a time, so that memory stays flat.

use std::path::PathBuf;

use ahash::HashSet;
use rayon::prelude::*;
use tilewright_arena::{Lines, RawLine};
use tilewright_engine::search::StopHandle;
use tilewright_engine::{SplitMix, digest};

use crate::optimiser::Optimiser;
use crate::problem::{Place, Problem};
use crate::subject::OnEpoch;
use crate::{Error, Examples, Model, Objective};

/// A window is cut into this many slices, each of which one thread turns into examples.
const SLICES: usize = 32;

/// One game in this many is held out.
const HELD_OUT: u64 = 16;

/// How a fit is run. It uses the threads of the current rayon pool.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fit {
    pub(crate) data: Vec<PathBuf>,
    /// See [`epochs`](Self::epochs).
    pub epochs: usize,
    pub(crate) lambda: f32,
    pub(crate) width: Option<usize>,
    /// See [`seed`](Self::seed).
    pub seed: u64,
    /// See [`stop`](Self::stop).
    pub stop: StopHandle,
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
    /// How many examples there were, of both kinds.
    pub examples: usize,
}

/// The losses of one fit, epoch by epoch.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    /// What was fitted.
    pub name: &'static str,
    /// The starting point, then each pass.
    pub epochs: Vec<Epoch>,
}

impl Default for Fit {
    fn default() -> Self {
        Self {
            data: Vec::new(),
            epochs: 8,
            lambda: 0.7,
            width: None,
            seed: 1,
            stop: StopHandle::new(),
        }
    }
}

/// A sum of losses, and their number.
#[derive(Clone, Copy, Default)]
pub struct Mean(f64, usize);

impl Mean {
    /// Adds the summed loss of some examples.
    pub fn add(&mut self, loss: f64, examples: usize) {
        *self = Self(self.0 + loss, self.1 + examples);
    }

    fn value(self) -> f64 {
        self.0 / self.1 as f64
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

    /// Improves `parameters`, and returns the losses. One game in 16 is held out, whole, and a
    /// game that is there twice counts once.
    ///
    /// # Errors
    ///
    /// The data cannot be read, is too little, or makes the loss overflow.
    pub fn run(
        &self,
        name: &'static str,
        objective: &impl Objective,
        model: &impl Model,
        parameters: &mut [f32],
        progress: &mut dyn FnMut(&'static str, Epoch),
    ) -> Result<Curve, Error> {
        self.solve(name, &(objective, model), parameters, progress)
    }

    fn solve(
        &self,
        name: &'static str,
        problem: &dyn Problem,
        parameters: &mut [f32],
        progress: OnEpoch,
    ) -> Result<Curve, Error> {
        // A step costs as much as there are parameters, so a large model takes larger batches.
        let batch_size = (parameters.len() / 32).clamp(256, 2048);
        let mut optimiser = Optimiser::new(parameters, problem.decay());
        let mut random = SplitMix::new(self.seed);
        let mut curve = Curve { name, epochs: Vec::new() };
        let mut pool = Vec::new();
        let (mut done, mut planned) = (0, 1);

        for number in 0..=self.epochs {
            let (mut training, mut validation) = (Mean::default(), Mean::default());
            self.stream(problem, Part::Training { epoch: number }, &mut pool, &mut |pool| {
                if number == 0 {
                    return training.add(loss(problem, parameters, pool), count(pool));
                }
                if done == 0 {
                    let mut sample = pool.iter().flat_map(Examples::inputs).copied();
                    optimiser.step_sizes = problem.step_sizes(parameters.len(), &mut sample);
                }
                for batch in shuffled(pool, &mut random).chunks(batch_size) {
                    // The rate falls to nothing, which averages out the noise of the batches.
                    let rate = (1.0 - done as f32 / planned as f32).max(0.0);
                    let loss = optimiser.step(batch.len(), rate, &|parameters, part, gradient| {
                        problem.loss(parameters, pool, &batch[part], Some(gradient))
                    });
                    training.add(loss, batch.len());
                    done += batch.len();
                }
                parameters.copy_from_slice(optimiser.parameters());
                problem.refresh(parameters);
            })?;
            self.stream(problem, Part::HeldOut, &mut pool, &mut |pool| {
                validation.add(loss(problem, parameters, pool), count(pool));
            })?;
            if number == 0 {
                planned = training.1 * self.epochs;
            }
            let epoch = checked(number, training, validation)?;
            progress(name, epoch);
            curve.epochs.push(epoch);
        }
        Ok(curve)
    }

    /// The distinct games whose digests are `wanted`, each with its digest.
    ///
    /// # Errors
    ///
    /// The data cannot be opened.
    pub fn games<W: Fn(u64) -> bool>(
        &self,
        wanted: W,
    ) -> Result<impl Iterator<Item = Result<(u64, RawLine), tilewright_arena::Error>>, Error> {
        if self.data.iter().any(|path| path.as_os_str() == "-") {
            return Err(Error::Data("the data may be read in every epoch, so it cannot be a pipe"));
        }
        let mut seen = HashSet::default();
        Ok((Lines::open(&self.data)?)
            .map(|line| line.map(|line| (digest(line.text().as_bytes()), line)))
            .filter(move |game| {
                game.as_ref().map_or(true, |&(digest, _)| wanted(digest) && seen.insert(digest))
            }))
    }

    /// Calls `visit` with the examples of one window after another of this part of the games.
    fn stream(
        &self,
        problem: &dyn Problem,
        part: Part,
        pool: &mut Vec<Examples>,
        visit: &mut dyn FnMut(&[Examples]),
    ) -> Result<(), Error> {
        let salt = match part {
            Part::Training { epoch } => SplitMix::new(self.seed ^ (epoch as u64) << 32).next_u64(),
            Part::HeldOut => 0,
        };
        let mut games = self.games(move |game| is_held_out(game) == (part == Part::HeldOut))?;
        while !self.stop.is_stopped() {
            let window = games.by_ref().take(problem.window()).collect::<Result<Vec<_>, _>>()?;
            if window.is_empty() {
                return Ok(());
            }
            let slice = problem.window().div_ceil(SLICES);
            pool.resize_with(window.len().div_ceil(slice), Examples::default);
            let fill = |(games, out): (&[(u64, RawLine)], &mut Examples)| {
                out.clear();
                games.iter().try_for_each(|(digest, game)| {
                    problem.examples(game, &mut SplitMix::new(digest ^ salt), out)
                })
            };
            // Collected first, so that the error is that of the earliest bad line.
            let results: Vec<_> = window.par_chunks(slice).zip(&mut *pool).map(fill).collect();
            results.into_iter().collect::<Result<(), _>>()?;
            visit(pool);
        }
        Err(Error::Stopped)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Training { epoch: usize },
    HeldOut,
}

/// By its content, a game is in the same part in every epoch and every file.
pub fn is_held_out(digest: u64) -> bool {
    digest.is_multiple_of(HELD_OUT)
}

/// The summed loss of all these examples.
fn loss(problem: &dyn Problem, parameters: &[f32], pool: &[Examples]) -> f64 {
    let loss = |slice: usize| {
        let places: Vec<_> = (0..pool[slice].len()).map(|i| (slice as u32, i as u32)).collect();
        problem.loss(parameters, pool, &places, None)
    };
    (0..pool.len()).into_par_iter().map(loss).collect::<Vec<_>>().iter().sum()
}

/// The losses of a pass.
///
/// # Errors
///
/// A part had no examples, or a loss is not finite.
pub fn checked(number: usize, training: Mean, validation: Mean) -> Result<Epoch, Error> {
    if training.1 == 0 || validation.1 == 0 {
        return Err(Error::Data("too few games to hold some out; a fit needs about a hundred"));
    }
    if !(training.0 + validation.0).is_finite() {
        return Err(Error::Data("the loss is not finite; is a term infinite or not a number?"));
    }
    let examples = training.1 + validation.1;
    Ok(Epoch { number, training: training.value(), validation: validation.value(), examples })
}

fn count(pool: &[Examples]) -> usize {
    pool.iter().map(Examples::len).sum()
}

fn shuffled(pool: &[Examples], random: &mut SplitMix) -> Vec<Place> {
    let places = |(slice, examples): (u32, &Examples)| {
        (0..examples.len() as u32).map(move |index| (slice, index))
    };
    let mut order: Vec<_> = (0..).zip(pool).flat_map(places).collect();
    shuffle(&mut order, random);
    order
}

/// Puts the items in a random order.
pub fn shuffle<T>(items: &mut [T], random: &mut SplitMix) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last + 1));
    }
}
