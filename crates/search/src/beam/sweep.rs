//! One pass down the levels.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::duplicates::DuplicateTable;
use super::gains::GainTable;
use super::level::{BackPointer, Candidate, FAR_DIVISOR, Levels, NEAR};
use super::width::WidthControl;
use super::worker::{Shared, Worker};
use super::{Beam, Progress, Puzzle, Solution, Team};

/// A narrower beam shares too few moves to skip any.
const SKIPPING_WIDTH: usize = 16;

/// A move must promise the value of the state that is this far down its own level's beam.
const THRESHOLD_PERCENTILE: usize = 25;

/// How many states a thread expands before the results are gathered.
const BATCH: usize = 256;

/// How many states of a batch a thread takes at a time.
const SHARE: usize = 8;

/// The most memory that each unit of width can take, with this many levels.
fn bytes_per_width<P: Puzzle>(levels: usize) -> usize {
    let lists = NEAR + 2 + levels.div_ceil(FAR_DIVISOR);
    let candidates = lists * size_of::<Candidate<P>>() * 3 / 2;
    let tables =
        2 * (DuplicateTable::SLOTS_PER_STATE + GainTable::SLOTS_PER_STATE) * size_of::<u64>();
    candidates + levels * size_of::<BackPointer<P::Move>>() + tables
}

pub(super) fn run<P: Puzzle>(
    limits: Beam,
    puzzle: &P,
    start: &P::State,
    team: &Team,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Solution<P::Move> {
    let mut sweep = Sweep::new(limits, puzzle, start, team.size());
    for level in (0..=puzzle.level(start) as usize).rev() {
        let parents = sweep.select_parents(level);
        for batch in parents.states.chunks(BATCH * sweep.workers.len()) {
            sweep.expand(puzzle, team, &parents, batch);
            let (width, expected) = (parents.width, parents.states[0].value);
            if watch(Progress { level: level as u32, width, expected }).is_break() {
                sweep.control.hurry();
            }
            if sweep.control.is_overdue() {
                break;
            }
        }
        sweep.end_level(&parents);
    }
    sweep.solution()
}

/// The states of one level that are to be expanded.
struct Parents<P: Puzzle> {
    level: usize,
    width: usize,
    /// Best first.
    states: Vec<Candidate<P>>,
    /// The index that the first one's back pointer gets.
    first: usize,
    /// If moves are being skipped, the value that one must promise.
    threshold: Option<f32>,
}

struct Sweep<P: Puzzle> {
    control: WidthControl,
    levels: Levels<P>,
    workers: Vec<Worker<P>>,
    duplicates: DuplicateTable,
    gains: GainTable,
    /// One for each state that has been expanded.
    back_pointers: Vec<BackPointer<P::Move>>,
}

impl<P: Puzzle> Sweep<P> {
    fn new(limits: Beam, puzzle: &P, start: &P::State, threads: usize) -> Self {
        let top = puzzle.level(start) as usize;
        let value = puzzle.estimate(start);
        let start = Candidate { state: *start, key: 0, value, score: 0, back_pointer: None };
        let mut sweep = Self {
            control: WidthControl::new(limits, bytes_per_width::<P>(top + 1)),
            levels: Levels::new(top, start, threads),
            workers: std::iter::repeat_with(Worker::new).take(threads).collect(),
            duplicates: DuplicateTable::default(),
            gains: GainTable::default(),
            back_pointers: Vec::new(),
        };
        sweep.duplicates.reserve(1);
        sweep
    }

    /// Takes as many of a level's best states as the limits afford.
    fn select_parents(&mut self, level: usize) -> Parents<P> {
        let width = self.control.width(level as u32);
        let mut states = self.levels.take(level, &self.duplicates);
        self.levels.exact &= states.len() <= width;
        let threshold = (!self.levels.exact && width >= SKIPPING_WIDTH).then(|| {
            states.get(width * THRESHOLD_PERCENTILE / 100).map_or(f32::MIN, |state| state.value)
        });
        states.truncate(width);
        self.duplicates.reserve(states.len());
        self.gains.reserve(states.len());
        Parents { level, width, states, first: self.back_pointers.len(), threshold }
    }

    /// The threads find the children of a batch of the parents, while the first of them puts those
    /// of the batch before on their levels.
    fn expand(&mut self, puzzle: &P, team: &Team, parents: &Parents<P>, batch: &[Candidate<P>]) {
        let (first, is_alone) = (self.back_pointers.len(), self.workers.len() == 1);
        self.back_pointers.extend(batch.iter().map(|parent| parent.back_pointer));
        if is_alone {
            self.levels.gather(parents.level, parents.width);
        }
        let shared = Shared {
            level: parents.level,
            floors: &self.levels.floors(),
            duplicates: &self.duplicates,
            gains: &self.gains,
            threshold: parents.threshold,
            best_parent: parents.first as u32,
        };
        let (levels, next) = (Mutex::new(&mut self.levels), AtomicUsize::new(0));
        let threads = self.workers.len().min(batch.len().div_ceil(SHARE));
        team.run(&mut self.workers[..threads], |place, worker| {
            if place == 0 {
                let mut levels = levels.lock().unwrap_or_else(PoisonError::into_inner);
                levels.gather(parents.level, parents.width);
            }
            P::vectorized(
                #[inline(always)]
                || loop {
                    let taken = next.fetch_add(SHARE, Relaxed);
                    let Some(share) = batch.get(taken..) else { break };
                    for (index, parent) in ((first + taken) as u32..).zip(share).take(SHARE) {
                        worker.expand(puzzle, parent, index, &shared);
                    }
                },
            );
        });
        for (worker, waiting) in self.workers.iter_mut().zip(&mut self.levels.waiting) {
            self.control.nodes += std::mem::take(&mut worker.nodes);
            std::mem::swap(&mut worker.found, waiting);
        }
    }

    fn end_level(&mut self, parents: &Parents<P>) {
        self.levels.gather(parents.level, parents.width);
        let expanded = self.back_pointers.len() - parents.first;
        self.levels.exact &= expanded == parents.states.len();
        self.control.end_level(expanded);
    }

    /// Follows the back pointers from the best finished game.
    fn solution(&self) -> Solution<P::Move> {
        let (score, last) =
            self.workers.iter().filter_map(|worker| worker.best).max().unwrap_or_default();
        let at = |index: u32| self.back_pointers[index as usize];
        let path = std::iter::successors(at(last), |&(before, _)| at(before));
        let mut moves: Vec<_> = path.map(|(_, mv)| mv).collect();
        moves.reverse();
        let (nodes, positions) = (self.control.nodes, self.back_pointers.len() as u64);
        Solution { moves, score, exact: self.levels.exact, nodes, positions }
    }
}
