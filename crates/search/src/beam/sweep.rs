//! One pass down the levels.

use std::ops::ControlFlow;

use super::gains::Gains;
use super::hand::{Hand, Outlook};
use super::level::{Candidate, Level, Step};
use super::pace::Pace;
use super::seen::Seen;
use super::{Beam, Crew, Progress, Puzzle, Solution};

/// Most moves land within this many levels. Further ones keep fewer states, to save memory.
const NEAR: usize = 10;
const FAR_DIVISOR: usize = 16;

/// A narrower beam shares too few moves to skip any.
const SKIPPING_WIDTH: usize = 16;

/// A move must promise the value of the state that is this far down its own level's beam.
const BAR_PERCENTILE: usize = 25;

/// How many states a thread expands before the results are gathered.
const BATCH: usize = 256;

/// The most memory that each unit of width can take, with this many levels.
fn bytes_per_width<P: Puzzle>(levels: usize) -> usize {
    let lists = NEAR + 2 + levels.div_ceil(FAR_DIVISOR);
    let candidates = lists * size_of::<Candidate<P>>() * 3 / 2;
    let tables = 2 * (Seen::SLOTS_PER_STATE + Gains::SLOTS_PER_STATE) * size_of::<u64>();
    candidates + levels * size_of::<Step<P::Move>>() + tables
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
    let mut levels: Vec<_> = std::iter::repeat_with(Level::<P>::new).take(top + 1).collect();
    let value = puzzle.estimate(start);
    levels[top].add(Candidate { state: *start, key: 0, value, score: 0, step: None }, 1);
    let mut hands: Vec<_> = std::iter::repeat_with(Hand::new).take(crew.size().max(1)).collect();
    let (mut seen, mut gains) = (Seen::default(), Gains::default());
    let (mut steps, mut exact) = (Vec::new(), true);
    seen.reserve(1);

    for level in (0..=top).rev() {
        let width = pace.width(level as u32);
        let mut parents = levels[level].take(&seen);
        exact &= parents.len() <= width;
        let bar = (!exact && width >= SKIPPING_WIDTH).then(|| {
            parents.get(width * BAR_PERCENTILE / 100).map_or(f32::MIN, |state| state.value)
        });
        parents.truncate(width);
        seen.reserve(parents.len());
        gains.reserve(parents.len());
        if let Some(now_near) = level.checked_sub(NEAR) {
            levels[now_near].floor = f32::MIN;
        }

        let before = steps.len();
        for batch in parents.chunks(BATCH * hands.len()) {
            let (first, share) = (steps.len(), batch.len().div_ceil(hands.len()));
            steps.extend(batch.iter().map(|parent| parent.step));
            let leader = before as u32;
            let outlook =
                Outlook { level, levels: &levels, seen: &seen, gains: &gains, bar, leader };
            crew.run(&mut hands[..batch.len().div_ceil(share)], |place, hand| {
                let parents = (first as u32..).zip(batch).skip(place * share).take(share);
                P::vectorized(
                    #[inline(always)]
                    || {
                        for (index, parent) in parents {
                            hand.expand(puzzle, parent, index, &outlook);
                        }
                    },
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
