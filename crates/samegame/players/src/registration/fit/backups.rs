//! Teaches the network what a search by that very network finds (Veness's `TreeStrap`).

use rayon::prelude::*;
use tilewright_arena::TrainingGame;
use tilewright_engine::SplitMix;
use tilewright_tune::{Curve, Error, Fit, Mean, OnEpoch, Optimiser, checked, is_held_out};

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

/// The positions of one game.
type Path = Vec<Position>;

/// Improves the network with these `parameters`.
pub(super) fn fit(parameters: &mut Vec<f32>, fit: &Fit, progress: OnEpoch) -> Result<Curve, Error> {
    let [taught, held_out] = read_games(fit)?;
    let whitening = Whitening::for_network(parameters);
    let mut optimiser = Optimiser::new(&whitening.whitened_network(parameters), WEIGHT_DECAY);
    optimiser.step_sizes = vec![STEP_SIZE; parameters.len()];
    let (loss, mut random) = (Loss(&whitening), SplitMix::new(fit.seed));
    let mut curve = Curve { name: "evaluation", epochs: Vec::new() };
    let (mut teacher, mut waiting) = (Teacher::new(parameters), Vec::new());
    let (mut done, planned) = (0, taught.len() * fit.epochs);

    for number in 0..=fit.epochs {
        let mut training = Mean::default();
        for games in taught.chunks(GAMES_PER_TEACHER) {
            if fit.stop.is_stopped() {
                return Err(Error::Stopped);
            }
            let levels = search(&teacher, games, random.next_u64());
            if number == 0 {
                training = loss.mean(optimiser.parameters(), &levels);
                break;
            }
            // Finding a lesson costs more than learning it, so each is also learned mirrored.
            waiting.extend(levels.iter().map(|level| level.iter().map(Lesson::mirrored).collect()));
            waiting.extend(levels);
            done += games.len();
            // The rate falls to nothing, which averages out the noise of the batches.
            let left = 1.0 - done as f32 / (planned + 1) as f32;
            let rate = left.min(done as f32 / (0.02 * planned as f32));
            let kept = WAITING_LEVELS.min(256 * done).min(256 * (planned - done));
            while waiting.len() >= kept + LEVELS_PER_BATCH {
                let draw = |_| waiting.swap_remove(random.below(waiting.len()));
                let batch: Vec<_> = (0..LEVELS_PER_BATCH).map(draw).collect();
                let sum = optimiser.step(batch.len(), rate, &|parameters, part, gradient| {
                    loss.sum(parameters, &batch[part], Some(gradient))
                });
                training.add(sum, batch.iter().map(Vec::len).sum());
            }
            *parameters = whitening.plain_network(optimiser.parameters());
            teacher = Teacher::new(parameters);
        }
        let validation = loss.mean(optimiser.parameters(), &search(&teacher, &held_out, 0));
        let epoch = checked(number, training, validation)?;
        progress(curve.name, epoch);
        curve.epochs.push(epoch);
    }
    Ok(curve)
}

/// The games to learn from, and some of those that are held out.
fn read_games(fit: &Fit) -> Result<[Vec<Path>; 2], Error> {
    let mut parts = [Vec::new(), Vec::new()];
    for game in fit.games(|_| true)? {
        let (digest, line) = game?;
        let game = TrainingGame::<SameGameContest>::parse(&line)?;
        parts[usize::from(is_held_out(digest))]
            .push(game.steps().map(|step| step.position).collect());
    }
    Ok(parts)
}

/// For each game, one search starts on a new board, so that the network cannot learn the games by
/// heart. Half of the time another starts on its path, where a better player has led.
fn search(teacher: &Teacher, games: &[Path], seed: u64) -> Vec<Level> {
    let of_game = |(index, path): (usize, &Path)| {
        let mut random = SplitMix::new(seed.wrapping_add(index as u64));
        let on_path =
            path.get(random.below(path.len().max(1))).copied().filter(|_| random.below(2) == 0);
        let mut levels = Vec::new();
        for start in on_path.into_iter().chain([deal(&mut random)]) {
            let lessons = teacher.lessons(&start, SEARCH_WIDTH);
            let rivals = lessons
                .chunk_by(|a, b| a.tiles() == b.tiles())
                .flat_map(|level| level.chunks(RIVALS));
            levels.extend(rivals.map(<[_]>::to_vec));
        }
        levels
    };
    games.par_iter().enumerate().flat_map_iter(of_game).collect()
}
