//! The stored examples of a table's two fits.

use super::examples::{Census, GameExamples, Request, Source};
use super::loss::Loss;
use super::store::Store;
use crate::error::Error;
use crate::fit::{Fit, Learner, Pass};
use crate::games::{self, Games, Split};
use crate::optimiser::Schedule;

/// How many games a thread turns into examples at a time.
const GAMES_PER_TASK: usize = 4;

/// The rate rises over this many steps, unless the fit is short.
const WARM_UP_STEPS: usize = 20;

/// Past this many examples in all the epochs, the batches grow as their square root. More games
/// can settle finer differences, which the noise of small batches would hide.
const SMALL_WORK: f64 = 250_000.0;

/// The examples of one fit, for each [`Split`].
pub(super) struct Dataset([Store; 2]);

/// Whether a fit's parameters have anything to forget.
#[derive(Clone, Copy)]
pub(super) enum Start {
    Random,
    Trained,
}

/// Makes a fit's training examples again, for another round.
pub(super) type Renew<'a> = &'a dyn Fn(usize) -> Result<Dataset, Error>;

/// The positions, the choices, and a census of the positions. The games that are held out
/// are there only in round 0.
pub(super) fn store_examples(
    source: &dyn Source,
    request: Request,
    fit: &Fit,
) -> Result<([Dataset; 2], Census), Error> {
    let store = || Store::new(fit.seed ^ request.round as u64);
    let dataset = || Ok::<_, Error>(Dataset([store()?, store()?]));
    let (mut positions, mut choices, mut census) = (dataset()?, dataset()?, Census::default());
    let mut games =
        Games::open(&fit.data, (request.round > 0).then_some(Split::Training), fit.stop.clone())?;
    let mut tasks = Vec::<[GameExamples; 2]>::new();
    tasks.resize_with(4 * rayon::current_num_threads(), Default::default);
    while let Some(window) = games.next_window(GAMES_PER_TASK * tasks.len())? {
        games::convert(&window, GAMES_PER_TASK, &mut tasks, &|game, out| {
            let digest = games::digest(game);
            source.add_game(game, digest ^ fit.seed, request, &mut out[Split::of(digest) as usize])
        })?;
        for (split, examples) in tasks.iter_mut().flat_map(|task| task.iter_mut().enumerate()) {
            positions.0[split].add(&examples.positions)?;
            choices.0[split].add(&examples.choices)?;
            examples.positions.clear();
            examples.choices.clear();
            census.add(std::mem::take(&mut examples.census));
        }
    }
    positions.0.iter_mut().chain(&mut choices.0).try_for_each(Store::flush)?;
    Ok(([positions, choices], census))
}

impl Dataset {
    /// With `renew`, each epoch has examples of its own.
    pub fn learner<'a>(
        self,
        loss: &'a dyn Loss,
        renew: Option<Renew<'a>>,
        start: Start,
    ) -> impl Learner {
        Stored { stores: self.0, loss, renew, start, step_sizes: Vec::new(), batch_size: 1 }
    }
}

struct Stored<'a> {
    stores: [Store; 2],
    loss: &'a dyn Loss,
    renew: Option<Renew<'a>>,
    start: Start,
    step_sizes: Vec<f32>,
    batch_size: usize,
}

impl Learner for Stored<'_> {
    fn pass(&mut self, pass: &mut Pass) -> Result<(), Error> {
        if let Some(renew) = self.renew.filter(|_| pass.is_learning() && pass.epoch() > 1) {
            // The old files go first, so that the disk need not hold both.
            self.stores[Split::Training as usize] = Store::new(0)?;
            let Dataset([training, _]) = renew(pass.epoch() - 1)?;
            self.stores[Split::Training as usize] = training;
        }
        let (store, loss) = (&mut self.stores[pass.split() as usize], self.loss);
        let is_sample = pass.epoch() == 0 && pass.split() == Split::Training;
        let pools = store.reshuffle();
        for number in 0..pools {
            let pool = store.read_pool(number, pools)?;
            let size = pool.starts.len();
            let batches = if pass.is_learning() { size.div_ceil(self.batch_size) } else { 1 };
            for batch in pool.starts.chunks(size.div_ceil(batches)) {
                pass.advance(batch.len());
                pass.feed(batch, |parameters, starts, out| {
                    loss.sum(parameters, pool, starts, out)
                })?;
            }
            if is_sample {
                self.step_sizes = loss.step_sizes(pass.parameters().len(), pool);
                break;
            }
        }
        Ok(())
    }

    fn schedule(&mut self, epochs: usize) -> Schedule {
        let work = self.stores[Split::Training as usize].examples * epochs;
        let growth = (work as f64 / SMALL_WORK).sqrt().max(1.0);
        self.batch_size = (self.loss.smallest_batch() as f64 * growth) as usize;
        let warm_up = (WARM_UP_STEPS * self.batch_size).min(work / 20);
        let schedule = Schedule::new(self.step_sizes.clone(), work).decay(self.loss.decay());
        match self.start {
            Start::Random => schedule.warm_up(warm_up),
            Start::Trained => schedule.warm_up(warm_up).cautious(),
        }
    }
}
