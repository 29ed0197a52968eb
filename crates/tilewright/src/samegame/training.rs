//! What the network learns from: the values that a narrow search backs up.

use std::sync::{Mutex, PoisonError};

use ahash::HashMap;

use super::evaluation::{Evaluation, TilePuzzle};
use super::features::{BoardFeatures, INPUTS, NAMES};
use super::{Board, Cells, Job, Move, Position};
use crate::learning::Features;
use crate::search::beam::{Beam, Offer, Puzzle};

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
        let tiles = TilePuzzle::new(&start, &self.evaluation, 1.0);
        let recording =
            Recording { puzzle: tiles, log: Mutex::new((Vec::new(), HashMap::default())) };
        Beam::new().width(self.width).search(&recording, &start);
        let Recording { puzzle: tiles, log } = recording;
        let (expanded, mut values) = log.into_inner().unwrap_or_else(PoisonError::into_inner);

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

/// The states that a search expanded, in order, and the estimates that it asked for, by key.
type Log<State> = (Vec<State>, HashMap<u64, f32>);

struct Recording<P: Puzzle> {
    puzzle: P,
    log: Mutex<Log<P::State>>,
}

impl<P: Puzzle> Puzzle for Recording<P> {
    type State = P::State;
    type Move = P::Move;

    #[inline(always)]
    fn level(&self, state: &P::State) -> u32 {
        self.puzzle.level(state)
    }

    #[inline(always)]
    fn key(&self, state: &P::State) -> u64 {
        self.puzzle.key(state)
    }

    #[inline(always)]
    fn moves(&self, state: &P::State, offers: &mut Vec<Offer<P::Move>>) {
        self.log.lock().unwrap_or_else(PoisonError::into_inner).0.push(*state);
        self.puzzle.moves(state, offers);
    }

    #[inline(always)]
    fn play(&self, state: &P::State, mv: P::Move) -> (P::State, u32) {
        self.puzzle.play(state, mv)
    }

    #[inline(always)]
    fn estimate(&self, state: &P::State) -> f32 {
        let value = self.puzzle.estimate(state);
        self.log.lock().unwrap_or_else(PoisonError::into_inner).1.insert(self.key(state), value);
        value
    }

    #[inline(always)]
    fn vectorized<T>(code: impl FnOnce() -> T) -> T {
        P::vectorized(code)
    }
}
