//! One pass down the levels.

use std::ops::ControlFlow;

use super::duplicates::DuplicateTable;
use super::gains::GainTable;
use super::level::{BackPointer, Candidate, Level};
use super::width::WidthControl;
use super::worker::{Shared, Worker};
use super::{Beam, Crew, Progress, Puzzle, Solution};

/// Most moves land within this many levels. Further ones keep fewer states, to save memory.
const NEAR: usize = 10;
const FAR_DIVISOR: usize = 16;

/// A narrower beam shares too few moves to skip any.
const SKIPPING_WIDTH: usize = 16;

/// A move must promise the value of the state that is this far down its own level's beam.
const THRESHOLD_PERCENTILE: usize = 25;

/// How many states a thread expands before the results are gathered.
const BATCH: usize = 256;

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
    crew: &impl Crew,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Solution<P::Move> {
    let mut sweep = Sweep::new(limits, puzzle, start, crew.size().max(1));
    for level in (0..sweep.levels.len()).rev() {
        let parents = sweep.select_parents(level);
        for batch in parents.states.chunks(BATCH * sweep.workers.len()) {
            sweep.expand(puzzle, crew, &parents, batch);
            sweep.gather_children(&parents);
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
    levels: Vec<Level<P>>,
    workers: Vec<Worker<P>>,
    duplicates: DuplicateTable,
    gains: GainTable,
    /// One for each state that has been expanded.
    back_pointers: Vec<BackPointer<P::Move>>,
    /// No state has been dropped yet.
    exact: bool,
}

impl<P: Puzzle> Sweep<P> {
    fn new(limits: Beam, puzzle: &P, start: &P::State, threads: usize) -> Self {
        let top = puzzle.level(start) as usize;
        let mut sweep = Self {
            control: WidthControl::new(limits, bytes_per_width::<P>(top + 1)),
            levels: std::iter::repeat_with(Level::new).take(top + 1).collect(),
            workers: std::iter::repeat_with(Worker::new).take(threads).collect(),
            duplicates: DuplicateTable::default(),
            gains: GainTable::default(),
            back_pointers: Vec::new(),
            exact: true,
        };
        let value = puzzle.estimate(start);
        let start = Candidate { state: *start, key: 0, value, score: 0, back_pointer: None };
        sweep.levels[top].add(start, 1);
        sweep.duplicates.reserve(1);
        sweep
    }

    /// Takes as many of a level's best states as the limits afford.
    fn select_parents(&mut self, level: usize) -> Parents<P> {
        let width = self.control.width(level as u32);
        let mut states = self.levels[level].take(&self.duplicates);
        self.exact &= states.len() <= width;
        let threshold = (!self.exact && width >= SKIPPING_WIDTH).then(|| {
            states.get(width * THRESHOLD_PERCENTILE / 100).map_or(f32::MIN, |state| state.value)
        });
        states.truncate(width);
        self.duplicates.reserve(states.len());
        self.gains.reserve(states.len());
        if let Some(now_near) = level.checked_sub(NEAR) {
            self.levels[now_near].floor = f32::MIN;
        }
        Parents { level, width, states, first: self.back_pointers.len(), threshold }
    }

    /// Shares a batch of the parents out among the threads, which find their children.
    fn expand(
        &mut self,
        puzzle: &P,
        crew: &impl Crew,
        parents: &Parents<P>,
        batch: &[Candidate<P>],
    ) {
        let (first, share) = (self.back_pointers.len(), batch.len().div_ceil(self.workers.len()));
        self.back_pointers.extend(batch.iter().map(|parent| parent.back_pointer));
        let shared = Shared {
            level: parents.level,
            levels: &self.levels,
            duplicates: &self.duplicates,
            gains: &self.gains,
            threshold: parents.threshold,
            best_parent: parents.first as u32,
        };
        crew.run(&mut self.workers[..batch.len().div_ceil(share)], |place, worker| {
            let parents = (first as u32..).zip(batch).skip(place * share).take(share);
            P::vectorized(
                #[inline(always)]
                || {
                    for (index, parent) in parents {
                        worker.expand(puzzle, parent, index, &shared);
                    }
                },
            );
        });
    }

    /// Moves the children that the threads found to their levels.
    fn gather_children(&mut self, parents: &Parents<P>) {
        for worker in &mut self.workers {
            self.control.nodes += std::mem::take(&mut worker.nodes);
            for (lower, candidate) in worker.found.drain(..) {
                let divisor = if parents.level - lower <= NEAR { 1 } else { FAR_DIVISOR };
                self.exact &= self.levels[lower].add(candidate, parents.width.div_ceil(divisor));
            }
        }
    }

    fn end_level(&mut self, parents: &Parents<P>) {
        let expanded = self.back_pointers.len() - parents.first;
        self.exact &= expanded == parents.states.len();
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
        Solution { moves, score, exact: self.exact, nodes: self.control.nodes }
    }
}
