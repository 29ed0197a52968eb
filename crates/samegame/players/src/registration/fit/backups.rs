//! Teaches the network what a search by that very network finds (Veness's `TreeStrap`).

use rayon::prelude::*;
use tilewright_catalogue::tune::{
    Curve, Error, Fit, Learner, OnEpoch, Pass, RawLine, Schedule, Split, TrainingGame,
};
use tilewright_engine::SplitMix;

use super::boards::deal;
use super::loss::Loss;
use super::whitening::Whitening;
use crate::training::{Lesson, Teacher};
use crate::{Position, SameGameContest};

/// The width of the searches that teach.
const SEARCH_WIDTH: usize = 6;

/// Boards of one level are learned in groups of this size, in which each is a rival of the others.
const RIVALS: usize = 4;

const STEP_SIZE: f32 = 0.001;
const WEIGHT_DECAY: f32 = 0.05;

/// Values move back by only a few moves with each new teacher, so there must be many.
const GAMES_PER_TEACHER: usize = 8;

/// So many levels wait to be learned, so that a batch draws on many searches.
const WAITING_LEVELS: usize = 32_768;

const LEVELS_PER_BATCH: usize = 128;

/// Some boards that a search compared on one level.
type Level = Vec<Lesson>;

/// So many held-out games are searched at once.
const HELD_OUT_WINDOW: usize = 64;

/// Improves the network with these `parameters`.
pub(super) fn fit(parameters: &mut Vec<f32>, fit: &Fit, progress: OnEpoch) -> Result<Curve, Error> {
    let whitening = Whitening::for_network(parameters);
    let mut whitened = whitening.whitened_network(parameters);
    let mut backups = Backups {
        whitening: &whitening,
        teacher: Teacher::new(parameters),
        parameter_count: parameters.len(),
        random: fit.random(),
        waiting: Vec::new(),
        games: 0,
        games_done: 0,
        games_planned: 0,
    };
    let curve = fit.train("evaluation", &mut backups, &mut whitened, progress)?;
    *parameters = whitening.plain_network(&whitened);
    Ok(curve)
}

struct Backups<'a> {
    whitening: &'a Whitening,
    teacher: Teacher,
    parameter_count: usize,
    random: SplitMix,
    waiting: Vec<Level>,
    /// How many an epoch learns from.
    games: usize,
    games_done: usize,
    /// Those of all the epochs.
    games_planned: usize,
}

impl Learner for Backups<'_> {
    fn pass(&mut self, pass: &mut Pass) -> Result<(), Error> {
        let mut games = pass.games()?;
        if pass.split() == Split::HeldOut {
            // Every epoch is tested on the same boards.
            let mut seed = 0;
            while let Some(window) = games.next_window(HELD_OUT_WINDOW)? {
                self.feed(pass, &search(&self.teacher, &window, seed)?)?;
                seed += window.len() as u64;
            }
            return Ok(());
        }
        while let Some(window) = games.next_window(GAMES_PER_TEACHER)? {
            if pass.is_learning() {
                self.learn(pass, &window)?;
                continue;
            }
            // The starting point is measured on the first games, and the others are only counted.
            if self.games == 0 {
                let levels = search(&self.teacher, &window, self.random.next_u64())?;
                self.feed(pass, &levels)?;
            }
            self.games += window.len();
        }
        Ok(())
    }

    fn schedule(&mut self, epochs: usize) -> Schedule {
        self.games_planned = self.games * epochs;
        let schedule = Schedule::new(vec![STEP_SIZE; self.parameter_count], self.games_planned);
        schedule.warm_up(self.games_planned / 50).decay(WEIGHT_DECAY)
    }
}

impl Backups<'_> {
    fn feed(&self, pass: &mut Pass, levels: &[Level]) -> Result<(), Error> {
        let loss = Loss(self.whitening);
        pass.feed(levels, |parameters, levels, gradient| loss.sum(parameters, levels, gradient))
    }

    /// Learns from the searches of these games, and makes the result the next teacher.
    fn learn(&mut self, pass: &mut Pass, games: &[RawLine]) -> Result<(), Error> {
        let levels = search(&self.teacher, games, self.random.next_u64())?;
        // Finding a lesson costs more than learning it, so each is also learned mirrored.
        self.waiting.extend(levels.iter().map(|it| it.iter().map(Lesson::mirrored).collect()));
        self.waiting.extend(levels);
        pass.advance(games.len());
        self.games_done += games.len();
        // The queue fills during the first games, and drains during the last.
        let games_left = self.games_planned.saturating_sub(self.games_done);
        let kept = WAITING_LEVELS.min(256 * self.games_done.min(games_left));
        while self.waiting.len() >= kept + LEVELS_PER_BATCH {
            let draw = |_| self.waiting.swap_remove(self.random.below(self.waiting.len()));
            let batch: Vec<_> = (0..LEVELS_PER_BATCH).map(draw).collect();
            self.feed(pass, &batch)?;
        }
        self.teacher = Teacher::new(&self.whitening.plain_network(pass.parameters()));
        Ok(())
    }
}

/// For each game, one search starts on a new board, so that the network cannot learn the games by
/// heart. Half of the time another starts on its path, where a better player has led.
fn search(teacher: &Teacher, games: &[RawLine], seed: u64) -> Result<Vec<Level>, Error> {
    let mut starts = Vec::new();
    for (index, line) in (0..).zip(games) {
        let game = TrainingGame::<SameGameContest>::parse(line)?;
        let path: Vec<_> = game.steps().map(|step| step.position).collect();
        let mut random = SplitMix::new(seed.wrapping_add(index));
        starts.extend(path.get(random.below(path.len().max(1))).filter(|_| random.below(2) == 0));
        starts.push(deal(&mut random));
    }
    let levels_after = |start: &Position| {
        let lessons = teacher.lessons(start, SEARCH_WIDTH);
        let levels = lessons.chunk_by(|a, b| a.tiles() == b.tiles());
        levels.flat_map(|level| level.chunks(RIVALS)).map(<[_]>::to_vec).collect::<Vec<_>>()
    };
    Ok(starts.par_iter().flat_map_iter(levels_after).collect())
}
