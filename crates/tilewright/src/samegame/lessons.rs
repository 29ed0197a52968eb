//! What the network learns from: the values that a narrow search backs up.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::evaluation::{Evaluation, Tiles};
use super::sight::{INPUTS, NAMES, Sight};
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
        for (index, value) in position.run(Look).inputs.into_iter().enumerate() {
            add(0, index, value);
        }
    }

    fn of_moves(&self, _: &Position, _: &[Move], _: impl FnMut(usize, usize, f32)) {}
}

/// The network's inputs for a position, by name.
pub fn terms(position: &Position) -> Vec<(String, f32)> {
    NAMES.iter().map(|&name| name.to_owned()).zip(position.run(Look).inputs).skip(1).collect()
}

struct Look;

impl Job for Look {
    type Output = Sight;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Sight {
        Tiles::new(&board, &Evaluation::new(&[]), 0.0).look_at(&board)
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
        let expanded = Mutex::new(Vec::new());
        let boards = || expanded.lock().unwrap_or_else(PoisonError::into_inner);
        let witness = |board: &Board<C, PLANES>| boards().push(*board);
        let mut tiles = Tiles::new(&start, &self.evaluation, 1.0);
        tiles.witness = Some(&witness);
        let beam = Beam::new().width(self.width);
        beam.search_with(&tiles, &start, &Team::default(), &mut |_| ControlFlow::Continue(()));
        tiles.witness = None;

        let (mut values, mut children, mut lessons) = (HashMap::new(), Vec::new(), Vec::new());
        C::vectorized(
            #[inline(always)]
            || {
                for board in boards().iter().rev() {
                    children.clear();
                    tiles.children(board, &mut children);
                    let mut best = None::<f32>;
                    for child in &children {
                        let later = match values.get(&child.key) {
                            Some(&value) => value,
                            None => tiles.estimate(&child.state),
                        };
                        let value = child.points as f32 + later;
                        best = Some(best.map_or(value, |best| best.max(value)));
                    }
                    let Some(best) = best else { continue };
                    values.insert(board.key(), best);
                    let Sight { inputs, prize, unit } = tiles.look_at(board);
                    let target = (best - prize) / unit;
                    lessons.push(Lesson {
                        inputs: inputs.into(),
                        target,
                        tiles: tiles.level(board),
                    });
                }
            },
        );
        lessons
    }
}
