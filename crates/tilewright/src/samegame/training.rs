//! What the network learns from: the values that a narrow search backs up.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use ahash::HashMap;

use super::evaluation::{Evaluation, Observer, TilePuzzle};
use super::features::{BoardFeatures, INPUTS, NAMES};
use super::{Board, Cells, Job, Move, Position};
use crate::learning::Features;
use crate::search::Team;
use crate::search::beam::{Beam, Puzzle};

/// What the player `default` sees: counts of the tiles that will be hard to join or to remove.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

impl Features<Position> for LearnedFeatures {
    const LAYOUT: &'static str = "samegame-1";
    const POSITION_INPUTS: usize = INPUTS;
    const MOVE_INPUTS: usize = 0;

    fn of_position(&self, position: &Position, mut add: impl FnMut(usize, usize, f32)) {
        for (index, value) in position.run(ExtractFeatures).inputs.into_iter().enumerate() {
            add(0, index, value);
        }
    }

    fn of_moves(&self, _: &Position, _: &[Move], _: impl FnMut(usize, usize, f32)) {}
}

/// The network's inputs for a position, by name.
pub fn terms(position: &Position) -> Vec<(String, f32)> {
    NAMES
        .iter()
        .map(|&name| name.to_owned())
        .zip(position.run(ExtractFeatures).inputs)
        .skip(1)
        .collect()
}

struct ExtractFeatures;

impl Job for ExtractFeatures {
    type Output = BoardFeatures;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> BoardFeatures {
        TilePuzzle::new(&board, &Evaluation::new(&[]), 0.0).features(&board)
    }
}

/// A board that a search expanded, with the output that the network should have given it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lesson {
    /// The board's [`LearnedFeatures`]. The first is always 1.
    pub inputs: Vec<f32>,
    /// From the best line that the search saw after it.
    pub target: f32,
    /// How many tiles it has. The search compares it with boards that have as many.
    pub tiles: u32,
}

impl Lesson {
    /// Searches from `position` at this width, by the network with these `parameters`. The lessons
    /// come in the order of their tiles.
    pub fn from_search(position: &Position, parameters: &[f32], width: usize) -> Vec<Self> {
        position.run(BackUp { evaluation: Evaluation::new(parameters), width })
    }
}

struct BackUp {
    evaluation: Evaluation,
    width: usize,
}

impl Job for BackUp {
    type Output = Vec<Lesson>;

    fn run<C: Cells, const PLANES: usize>(self, start: Board<C, PLANES>) -> Vec<Lesson> {
        let log = Mutex::new(Log { expanded: Vec::new(), values: HashMap::default() });
        let mut tiles = TilePuzzle::new(&start, &self.evaluation, 1.0);
        tiles.observer = Some(&log);
        // The solver's own kind of crew, so that both share one copy of the search.
        let (beam, team) = (Beam::new().width(self.width), Team::default());
        beam.search_with(&tiles, &start, &team, &mut |_| ControlFlow::Continue(()));
        let Log { expanded, values } = &mut *log.lock().unwrap_or_else(PoisonError::into_inner);

        let mut lessons = Vec::new();
        C::vectorized(
            #[inline(always)]
            || {
                for board in expanded.iter().rev() {
                    let mut best = None::<f32>;
                    board.for_each_region(
                        #[inline(always)]
                        |_, region| {
                            let (child, points) = board.remove(region);
                            let later = values.get(&child.key()).map(|later| points as f32 + later);
                            best = best.into_iter().chain(later).reduce(f32::max);
                        },
                    );
                    let Some(best) = best else { continue };
                    values.insert(board.key(), best);
                    let BoardFeatures { inputs, prize, unit } = tiles.features(board);
                    let (inputs, target) = (inputs.into(), (best - prize) / unit);
                    lessons.push(Lesson { inputs, target, tiles: tiles.level(board) });
                }
            },
        );
        lessons
    }
}

struct Log<State> {
    /// The states that a search expanded, in order.
    expanded: Vec<State>,
    /// The estimates that it asked for, by key.
    values: HashMap<u64, f32>,
}

impl<State: Copy + Send> Observer<State> for Mutex<Log<State>> {
    fn expanded(&self, state: &State) {
        self.lock().unwrap_or_else(PoisonError::into_inner).expanded.push(*state);
    }

    fn estimated(&self, key: u64, value: f32) {
        self.lock().unwrap_or_else(PoisonError::into_inner).values.insert(key, value);
    }
}
