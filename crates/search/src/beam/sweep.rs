//! One pass down the levels.

use std::ops::ControlFlow;

use super::pace::Pace;
use super::seen::Seen;
use super::{Beam, Child, Crew, Progress, Puzzle, Solution};

/// Most moves land within this many levels. Further ones keep fewer states, to save memory.
const NEAR: usize = 10;
const FAR_DIVISOR: usize = 16;

/// How many states a thread expands before the results are gathered.
const BATCH: usize = 256;

/// The last move of a path, and the index of the one before it. The start has none.
type Step<M> = Option<(u32, M)>;

struct Candidate<P: Puzzle> {
    state: P::State,
    key: u64,
    /// The score so far, and what is expected on top.
    value: f32,
    score: u32,
    step: Step<P::Move>,
}

/// The best candidates so far for one level.
struct Level<P: Puzzle> {
    candidates: Vec<Candidate<P>>,
    /// A candidate must be worth more to have a chance.
    floor: f32,
}

impl<P: Puzzle> Level<P> {
    /// Says whether there was room for it without dropping any.
    fn add(&mut self, candidate: Candidate<P>, width: usize) -> bool {
        let limit = width + width / 2 + 4;
        let has_room = self.candidates.len() < limit;
        if !has_room {
            self.candidates.select_nth_unstable_by(width - 1, |a, b| b.value.total_cmp(&a.value));
            self.candidates.truncate(width);
            self.floor = self.candidates[width - 1].value;
        } else if self.candidates.len() == self.candidates.capacity() {
            let length = self.candidates.len();
            self.candidates.reserve_exact((length + 4).min(limit - length));
        }
        self.candidates.push(candidate);
        has_room
    }

    /// Takes the distinct candidates, best first.
    fn take(&mut self, seen: &Seen) -> Vec<Candidate<P>> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|candidate| seen.is_news(candidate.key, candidate.score + 1));
        candidates.sort_unstable_by(|a, b| b.value.total_cmp(&a.value).then(a.key.cmp(&b.key)));
        candidates.dedup_by_key(|candidate| candidate.key);
        candidates
    }
}

/// One thread's buffers and findings.
#[repr(align(128))]
struct Hand<P: Puzzle> {
    children: Vec<Child<P::State, P::Move>>,
    /// Each with its level.
    found: Vec<(usize, Candidate<P>)>,
    nodes: u64,
    /// The best finished game: its score, and the index of its last step.
    best: Option<(u32, u32)>,
}

impl<P: Puzzle> Hand<P> {
    /// `parents` have their steps from index `first` on.
    #[inline(always)]
    fn expand(
        &mut self,
        puzzle: &P,
        parents: &[Candidate<P>],
        first: usize,
        levels: &[Level<P>],
        seen: &Seen,
    ) {
        for (index, parent) in (first as u32..).zip(parents) {
            self.children.clear();
            puzzle.children(&parent.state, &mut self.children);
            self.nodes += self.children.len() as u64;
            if self.children.is_empty() {
                self.best = self.best.max(Some((parent.score, index)));
            }
            // With no branch on the answers, the table's cache misses overlap.
            let mut kept = 0;
            for place in 0..self.children.len() {
                let child = self.children[place];
                self.children[kept] = child;
                kept += usize::from(seen.is_news(child.key, parent.score + child.points));
            }
            for &Child { ref state, key, mv, points } in &self.children[..kept] {
                let score = parent.score + points;
                seen.note(key, score);
                let value = score as f32 + puzzle.estimate(state);
                let level = puzzle.level(state) as usize;
                if value > levels[level].floor {
                    let step = Some((index, mv));
                    self.found.push((level, Candidate { state: *state, key, value, score, step }));
                }
            }
        }
    }
}

/// The most memory that each unit of width can take, with this many levels.
fn bytes_per_width<P: Puzzle>(levels: usize) -> usize {
    let lists = NEAR + 2 + levels.div_ceil(FAR_DIVISOR);
    let candidates = lists * size_of::<Candidate<P>>() * 3 / 2;
    candidates + levels * size_of::<Step<P::Move>>() + 2 * Seen::SLOTS_PER_STATE * size_of::<u64>()
}

pub(super) fn run<P: Puzzle>(
    limits: Beam,
    puzzle: &P,
    start: &P::State,
    crew: &impl Crew,
    watch: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Solution<P::Move> {
    let top = puzzle.level(start) as usize;
    let mut pace = Pace::new(limits, bytes_per_width::<P>(top + 1));
    let empty_level = || Level::<P> { candidates: Vec::new(), floor: f32::MIN };
    let mut levels: Vec<_> = std::iter::repeat_with(empty_level).take(top + 1).collect();
    levels[top].add(Candidate { state: *start, key: 0, value: 0.0, score: 0, step: None }, 1);
    let empty_hand = || Hand { children: Vec::new(), found: Vec::new(), nodes: 0, best: None };
    let mut hands: Vec<_> = std::iter::repeat_with(empty_hand).take(crew.size().max(1)).collect();
    let (mut seen, mut steps, mut exact) = (Seen::default(), Vec::new(), true);
    seen.reserve(1);

    for level in (0..=top).rev() {
        let width = pace.width(level as u32);
        let mut parents = levels[level].take(&seen);
        exact &= parents.len() <= width;
        parents.truncate(width);
        seen.reserve(parents.len());
        if let Some(now_near) = level.checked_sub(NEAR) {
            levels[now_near].floor = f32::MIN;
        }

        let before = steps.len();
        for batch in parents.chunks(BATCH * hands.len()) {
            let (first, share) = (steps.len(), batch.len().div_ceil(hands.len()));
            steps.extend(batch.iter().map(|parent| parent.step));
            crew.run(&mut hands[..batch.len().div_ceil(share)], |index, hand| {
                let parents = &batch[index * share..batch.len().min((index + 1) * share)];
                P::vectorized(
                    #[inline(always)]
                    || hand.expand(puzzle, parents, first + index * share, &levels, &seen),
                );
            });
            for hand in &mut hands {
                pace.nodes += std::mem::take(&mut hand.nodes);
                for (lower, candidate) in hand.found.drain(..) {
                    let divisor = if level - lower <= NEAR { 1 } else { FAR_DIVISOR };
                    exact &= levels[lower].add(candidate, width.div_ceil(divisor));
                }
            }
            if watch(Progress { level: level as u32, width, expected: parents[0].value }).is_break()
            {
                pace.hurry();
            }
            if pace.is_overdue() {
                break;
            }
        }
        exact &= steps.len() - before == parents.len();
        pace.end_level(steps.len() - before);
    }

    let (score, last) = hands.iter().filter_map(|hand| hand.best).max().unwrap_or_default();
    let path = std::iter::successors(steps[last as usize], |&(before, _)| steps[before as usize]);
    let mut moves: Vec<_> = path.map(|(_, mv)| mv).collect();
    moves.reverse();
    Solution { moves, score, exact, nodes: pace.nodes }
}
