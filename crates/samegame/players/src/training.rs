//! What the network learns from: the values that a narrow search backs up.

use std::sync::Mutex;

use ahash::HashMap;
use tilewright_engine::search::beam::Beam;

use super::description::Describe;
use super::evaluation::AnyNetwork;
use super::puzzle::{Observer, TilePuzzle};
use super::race::locked;
use super::{Board, Cells, Job, Position};

/// A board that a search expanded, with the points of the best line that it saw after it.
#[derive(Clone, Debug)]
pub struct Lesson {
    position: Position,
    points: f32,
}

impl Lesson {
    /// How many tiles the board has. The search compares it with boards that have as many.
    pub fn tiles(&self) -> u32 {
        self.position.tiles_left()
    }

    /// The same lesson with left and right exchanged.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self { position: self.position.run(Mirror(&self.position)), ..*self }
    }

    /// Adds the inputs of the tiles to `tiles`, and gives the counts, the first of which is always
    /// 1, and the output that the network should have.
    pub fn describe(&self, tiles: &mut Vec<u16>) -> ([f32; super::features::INPUTS], f32) {
        let features = self.position.run(Describe { tiles });
        (features.inputs, (self.points - features.prize) / features.unit)
    }
}

struct Mirror<'a>(&'a Position);

impl Job for Mirror<'_> {
    type Output = Position;

    #[inline(always)]
    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Position {
        self.0.with_tiles(&board.mirrored())
    }
}

/// A network that makes lessons.
#[derive(Debug)]
pub struct Teacher(AnyNetwork);

impl Teacher {
    /// The network with these parameters.
    pub fn new(parameters: &[f32]) -> Self {
        Self(AnyNetwork::new(parameters))
    }

    /// Searches from `start` at this width. The lessons come in the order of their tiles.
    pub fn lessons(&self, start: &Position, width: usize) -> Vec<Lesson> {
        start.run(BackUp { evaluation: &self.0, start, width })
    }
}

struct BackUp<'a> {
    evaluation: &'a AnyNetwork,
    start: &'a Position,
    width: usize,
}

impl Job for BackUp<'_> {
    type Output = Vec<Lesson>;

    fn run<C: Cells, const PLANES: usize>(self, start: Board<C, PLANES>) -> Vec<Lesson> {
        let log = Mutex::new(Log { expanded: Vec::new(), values: HashMap::default() });
        let mut puzzle = TilePuzzle::new(self.evaluation, 1.0);
        puzzle.observer = Some(&log);
        Beam::new().width(self.width).search(&puzzle, &start);
        let Log { expanded, values } = &mut *locked(&log);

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
                    let Some(points) = best else { continue };
                    values.insert(board.key(), points);
                    let position = self.start.with_tiles(board);
                    lessons.push(Lesson { position, points });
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
        locked(self).expanded.push(*state);
    }

    fn estimated(&self, key: u64, value: f32) {
        locked(self).values.insert(key, value);
    }
}
