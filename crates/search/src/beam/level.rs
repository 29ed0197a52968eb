//! The states that wait to be expanded.

use super::Puzzle;
use super::duplicates::DuplicateTable;

/// Most moves land within this many levels. Further ones keep fewer states, to save memory.
pub(super) const NEAR: usize = 10;
pub(super) const FAR_DIVISOR: usize = 16;

/// The last move of a path, and the index of the one before it. The start has none.
pub(super) type BackPointer<M> = Option<(u32, M)>;

pub(super) struct Candidate<P: Puzzle> {
    pub(super) state: P::State,
    pub(super) key: u64,
    /// The score so far, and what is expected on top.
    pub(super) value: f32,
    pub(super) score: u32,
    pub(super) back_pointer: BackPointer<P::Move>,
}

pub(super) struct Levels<P: Puzzle> {
    all: Vec<Level<P>>,
    /// From each thread, the children that are still to be put on their levels.
    pub(super) waiting: Vec<Vec<(usize, Candidate<P>)>>,
    /// No state has been dropped yet.
    pub(super) exact: bool,
}

impl<P: Puzzle> Levels<P> {
    pub(super) fn new(top: usize, start: Candidate<P>, threads: usize) -> Self {
        let mut levels: Vec<_> = (0..=top).map(|_| Level::new()).collect();
        levels[top].add(start, 1);
        Self { all: levels, waiting: (0..threads).map(|_| Vec::new()).collect(), exact: true }
    }

    /// For each level, what a candidate must be worth to have a chance.
    pub(super) fn floors(&self) -> Vec<f32> {
        self.all.iter().map(|level| level.floor).collect()
    }

    /// Puts the waiting children of states on `level` on their own levels.
    pub(super) fn gather(&mut self, level: usize, width: usize) {
        for (lower, candidate) in self.waiting.iter_mut().flat_map(|found| found.drain(..)) {
            let divisor = if level - lower <= NEAR { 1 } else { FAR_DIVISOR };
            self.exact &= self.all[lower].add(candidate, width.div_ceil(divisor));
        }
    }

    /// Takes a level's distinct candidates, best first.
    pub(super) fn take(&mut self, level: usize, duplicates: &DuplicateTable) -> Vec<Candidate<P>> {
        if let Some(now_near) = level.checked_sub(NEAR) {
            self.all[now_near].floor = f32::MIN;
        }
        let mut candidates = std::mem::take(&mut self.all[level].candidates);
        candidates.retain(|candidate| duplicates.is_new(candidate.key, candidate.score + 1));
        candidates.sort_unstable_by(|a, b| b.value.total_cmp(&a.value).then(a.key.cmp(&b.key)));
        candidates.dedup_by_key(|candidate| candidate.key);
        candidates
    }
}

/// The best candidates so far for one level.
struct Level<P: Puzzle> {
    candidates: Vec<Candidate<P>>,
    floor: f32,
}

impl<P: Puzzle> Level<P> {
    fn new() -> Self {
        Self { candidates: Vec::new(), floor: f32::MIN }
    }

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
}
