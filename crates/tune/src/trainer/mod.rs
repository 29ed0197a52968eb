//! Trains a learned table. Each example's inputs are worked out once, and streamed in every epoch.

mod examples;
mod policy;
mod records;
mod store;
mod value;

use std::marker::PhantomData;

use examples::{Extractor, GameExamples, Source};
use policy::{HiddenLearner, LinearLearner};
use rayon::prelude::*;
use records::Records;
use store::Store;
use tilewright_arena::RawLine;
use tilewright_engine::learning::{Features, Shape, Table};
use tilewright_engine::{Contest, Game, Notation, Weights};
use value::ValueLearner;

use crate::fit::{Mean, checked, is_held_out};
use crate::optimiser::Optimiser;
use crate::subject::OnEpoch;
use crate::{Curve, Error, Fit};

/// The width of a new network that has cells to look at.
const WIDTH_FOR_CELLS: usize = 128;

const WIDTHS: &str = "a network's width must be 32, 64, 128, 192 or 256";

/// How many games a thread turns into examples at a time.
const GAMES_PER_TASK: usize = 4;

/// The rate rises over this many steps, while Adam learns the sizes of the gradients.
const WARM_UP_STEPS: f32 = 20.0;

/// A function with parameters, and its loss on records.
trait Learner: Sync {
    fn batch_size(&self) -> usize;
    fn step_sizes(&self, count: usize, sample: &Records) -> Vec<f32>;
    fn decay(&self) -> f32;

    /// The summed loss of the records at `starts`, with its gradient added to `gradient`.
    fn loss(
        &self,
        parameters: &[f32],
        pool: &Records,
        starts: &[u32],
        gradient: Option<&mut [f32]>,
    ) -> f64;
}

/// The three sections of a table.
struct Sections {
    shape: Shape,
    network: Vec<f32>,
    ranking: Vec<f32>,
    /// It may be empty, to be begun.
    hidden: Option<Vec<f32>>,
}

/// Trains the table of `weights`, or a new one.
pub(crate) fn train<C: Contest, F: Features<C::View>>(
    features: &F,
    weights: &Weights,
    fit: &Fit,
    progress: OnEpoch,
) -> Result<(Table, Vec<Curve>), Error> {
    if C::View::SIDES.len() > 4 {
        return Err(Error::Data("a network can learn a game of at most four seats"));
    }
    let mut table = starting_point::<C, F>(weights, fit)?;
    let (shape, ranking, lambda) = (table.shape, &table.ranking.clone(), fit.lambda);
    let source = Extractor::<C, F> { features, shape, ranking, lambda, contest: PhantomData };
    let curves = train_sections(&source, C::View::SIDES.len(), &mut table, fit, progress)?;
    let Sections { network, ranking, hidden, .. } = table;
    let table =
        Table::with_hidden_policy::<C::View, F>(&network, &ranking, &hidden.unwrap_or_default());
    Ok((table, curves))
}

fn starting_point<C: Contest, F: Features<C::View>>(
    weights: &Weights,
    fit: &Fit,
) -> Result<Sections, Error> {
    let [_, ranking, hidden] = sections::<C::View, F>(weights)?;
    let usual = if F::CELL_INPUTS > 0 { WIDTH_FOR_CELLS } else { Shape::WIDTHS[0] };
    let (shape, network) = starting_network::<C::View, F>(weights, fit, usual)?;
    let (mut ranking, mut hidden) =
        (ranking.to_vec(), (!hidden.is_empty()).then(|| hidden.to_vec()));
    if weights.table.is_none() || fit.width.is_some() {
        ranking.resize(F::MOVE_INPUTS, 0.0);
        if F::HIDDEN_POLICY && shape.width > Shape::WIDTHS[0] {
            hidden.get_or_insert_default();
        }
    }
    Ok(Sections { shape, network, ranking, hidden })
}

fn sections<G: Game, F: Features<G>>(weights: &Weights) -> Result<[Vec<f32>; 3], Error> {
    let Some(table) = &weights.table else { return Ok(Default::default()) };
    let layers = table.layers::<G, F>()?;
    Ok([layers.network, layers.ranking, layers.hidden_policy])
}

/// A table that is given a width takes in all of the features' inputs. Otherwise it stays as it is,
/// or a new one gets the `usual` width.
///
/// # Errors
///
/// The table is for other features, or cannot have that width.
pub fn starting_network<G: Game, F: Features<G>>(
    weights: &Weights,
    fit: &Fit,
    usual: usize,
) -> Result<(Shape, Vec<f32>), Error> {
    let [network, ..] = sections::<G, F>(weights)?;
    let old = Shape::of(&network);
    if let (Some(shape), None) = (old, fit.width) {
        return Ok((shape, network.to_vec()));
    }
    let width = fit.width.unwrap_or(usual);
    check_width(width, old.map(|old| old.width))?;
    let shape = Shape::new::<G, F>(width).ok_or(Error::Data(WIDTHS))?;
    let grown = |_| shape.grown_from(&network, fit.seed);
    Ok((shape, old.map_or_else(|| shape.random_parameters(fit.seed), grown)))
}

/// Whether a table, which may have an `old` width, can be given this one.
pub(crate) fn check_width(width: usize, old: Option<usize>) -> Result<(), Error> {
    if !Shape::WIDTHS.contains(&width) {
        return Err(Error::Data(WIDTHS));
    }
    if old > Some(width) {
        return Err(Error::Data("the table is wider than that, and cannot shrink"));
    }
    Ok(())
}

fn train_sections(
    source: &dyn Source,
    seats: usize,
    table: &mut Sections,
    fit: &Fit,
    progress: OnEpoch,
) -> Result<Vec<Curve>, Error> {
    let ([mut positions, mut choices], mean_squared_margin) = store_examples(source, fit)?;
    let learner = ValueLearner {
        width: table.shape.width,
        seats,
        margin_scale: 1.0 / (mean_squared_margin as f32 + 1e-6).sqrt(),
    };
    let mut curves =
        vec![positions.teach("evaluation", &learner, &mut table.network, fit, progress)?];
    drop(positions);
    if table.ranking.is_empty() {
        return Ok(curves);
    }
    curves.push(if let Some(hidden) = &mut table.hidden {
        let mut parameters = HiddenLearner::joined(&table.ranking, hidden, fit.seed);
        let curve = choices.teach("move order", &HiddenLearner, &mut parameters, fit, progress)?;
        (table.ranking, *hidden) = HiddenLearner::split(&parameters);
        curve
    } else {
        let fit = &fit.clone().epochs(fit.epochs.div_ceil(2));
        choices.teach("move order", &LinearLearner, &mut table.ranking, fit, progress)?
    });
    Ok(curves)
}

/// The examples of one fit: those to learn from, and those of the games that are held out.
struct Dataset([Store; 2]);

/// The positions, the choices, and the mean square of the margins.
fn store_examples(source: &dyn Source, fit: &Fit) -> Result<([Dataset; 2], f64), Error> {
    let dataset = || Ok::<_, Error>(Dataset([Store::new(fit.seed)?, Store::new(fit.seed)?]));
    let (mut positions, mut choices, mut squares) = (dataset()?, dataset()?, 0.0);
    let mut games = fit.games(|_| true)?;
    let mut tasks = Vec::<[GameExamples; 2]>::new();
    tasks.resize_with(4 * rayon::current_num_threads(), Default::default);
    loop {
        if fit.stop.is_stopped() {
            return Err(Error::Stopped);
        }
        let window =
            games.by_ref().take(GAMES_PER_TASK * tasks.len()).collect::<Result<Vec<_>, _>>()?;
        if window.is_empty() {
            break;
        }
        let fill = |(games, out): (&[(u64, RawLine)], &mut [GameExamples; 2])| {
            games.iter().try_for_each(|&(digest, ref game)| {
                source.add_game(game, digest ^ fit.seed, &mut out[usize::from(is_held_out(digest))])
            })
        };
        // Collected first, so that the error is that of the earliest bad line.
        let results: Vec<_> = window.par_chunks(GAMES_PER_TASK).zip(&mut tasks).map(fill).collect();
        results.into_iter().collect::<Result<(), _>>()?;
        for (part, examples) in tasks.iter_mut().flat_map(|task| task.iter_mut().enumerate()) {
            positions.0[part].add(&examples.positions)?;
            choices.0[part].add(&examples.choices)?;
            examples.positions.clear();
            examples.choices.clear();
            squares += std::mem::take(&mut examples.squared_margins);
        }
    }
    positions.0.iter_mut().chain(&mut choices.0).try_for_each(Store::flush)?;
    let count: usize = positions.0.iter().map(|store| store.examples).sum();
    Ok(([positions, choices], squares / count.max(1) as f64))
}

impl Dataset {
    fn teach(
        &mut self,
        name: &'static str,
        learner: &dyn Learner,
        parameters: &mut [f32],
        fit: &Fit,
        progress: OnEpoch,
    ) -> Result<Curve, Error> {
        let [taught, held_out] = &mut self.0;
        let mut optimiser = Optimiser::new(parameters, learner.decay());
        let mut curve = Curve { name, epochs: Vec::new() };
        let (mut done, planned) = (0, taught.examples * fit.epochs);
        let batch_size = learner.batch_size();
        for number in 0..=fit.epochs {
            let (mut training, mut validation) = (Mean::default(), Mean::default());
            taught.pass(&mut |pool| {
                if number == 0 {
                    optimiser.step_sizes = learner.step_sizes(parameters.len(), pool);
                    training.add(loss(learner, optimiser.parameters(), pool), pool.starts.len());
                    return false;
                }
                let batches = pool.starts.len().div_ceil(batch_size);
                for batch in pool.starts.chunks(pool.starts.len().div_ceil(batches)) {
                    done += batch.len();
                    // The rate falls to nothing, which averages out the noise of the batches.
                    let rate = (1.0 - (done - batch.len()) as f32 / planned as f32).min(
                        done as f32
                            / (WARM_UP_STEPS * batch_size as f32).min(0.05 * planned as f32),
                    );
                    let loss = optimiser.step(batch.len(), rate, &|parameters, part, gradient| {
                        learner.loss(parameters, pool, &batch[part], Some(gradient))
                    });
                    training.add(loss, batch.len());
                }
                !fit.stop.is_stopped()
            })?;
            if fit.stop.is_stopped() {
                return Err(Error::Stopped);
            }
            held_out.pass(&mut |pool| {
                validation.add(loss(learner, optimiser.parameters(), pool), pool.starts.len());
                true
            })?;
            let mut epoch = checked(number, training, validation)?;
            epoch.examples = taught.examples + held_out.examples;
            progress(name, epoch);
            curve.epochs.push(epoch);
        }
        parameters.copy_from_slice(optimiser.parameters());
        Ok(curve)
    }
}

/// The summed loss of all these records.
fn loss(learner: &dyn Learner, parameters: &[f32], pool: &Records) -> f64 {
    let part = |starts: &[u32]| learner.loss(parameters, pool, starts, None);
    pool.starts.par_chunks(256).map(part).collect::<Vec<_>>().iter().sum()
}

/// The cross-entropy of `shares` under the softmax of `logits`, each of which is replaced by its
/// derivative.
fn softmax_loss(logits: &mut [f32], shares: &[f32]) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let expected: f32 = logits.iter().zip(shares).map(|(logit, share)| (logit - top) * share).sum();
    // The floor keeps gradients from becoming subnormal floats, which are very slow.
    for logit in &mut *logits {
        *logit = (*logit - top).max(-20.0).exp();
    }
    let total: f32 = logits.iter().sum();
    logits.iter_mut().zip(shares).for_each(|(odds, share)| *odds = *odds / total - share);
    total.ln() - expected
}
