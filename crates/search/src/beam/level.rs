//! The states that wait to be expanded.

use super::Puzzle;
use super::duplicates::DuplicateTable;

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

/// The best candidates so far for one level.
pub(super) struct Level<P: Puzzle> {
    candidates: Vec<Candidate<P>>,
    /// A candidate must be worth more to have a chance.
    pub(super) floor: f32,
}

impl<P: Puzzle> Level<P> {
    pub(super) fn new() -> Self {
        Self { candidates: Vec::new(), floor: f32::MIN }
    }

    /// Says whether there was room for it without dropping any.
    pub(super) fn add(&mut self, candidate: Candidate<P>, width: usize) -> bool {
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
    pub(super) fn take(&mut self, duplicates: &DuplicateTable) -> Vec<Candidate<P>> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.retain(|candidate| duplicates.is_new(candidate.key, candidate.score + 1));
        candidates.sort_unstable_by(|a, b| b.value.total_cmp(&a.value).then(a.key.cmp(&b.key)));
        candidates.dedup_by_key(|candidate| candidate.key);
        candidates
    }
}
