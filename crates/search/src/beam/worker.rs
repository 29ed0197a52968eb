//! One thread's part in a sweep: from states to their children.

use super::duplicates::DuplicateTable;
use super::gains::GainTable;
use super::level::Candidate;
use super::{Offer, Puzzle};

/// What the threads share while they expand a level.
pub(super) struct Shared<'a> {
    pub(super) level: usize,
    pub(super) floors: &'a [f32],
    pub(super) duplicates: &'a DuplicateTable,
    pub(super) gains: &'a GainTable,
    /// If moves are being skipped, the value that one must promise.
    pub(super) threshold: Option<f32>,
    /// The index of the back pointer of the level's best state. It skips nothing, so that some game ends.
    pub(super) best_parent: u32,
}

#[derive(Clone, Copy)]
struct Child<S, M> {
    state: S,
    key: u64,
    score: u32,
    offer: Offer<M>,
}

/// One thread's buffers and results.
#[repr(align(128))]
pub(super) struct Worker<P: Puzzle> {
    offers: Vec<Offer<P::Move>>,
    children: Vec<Child<P::State, P::Move>>,
    /// Each with its level.
    pub(super) found: Vec<(usize, Candidate<P>)>,
    pub(super) nodes: u64,
    /// The best finished game: its score, and the index of its last back pointer.
    pub(super) best: Option<(u32, u32)>,
}

impl<P: Puzzle> Worker<P> {
    pub(super) fn new() -> Self {
        Self { offers: Vec::new(), children: Vec::new(), found: Vec::new(), nodes: 0, best: None }
    }

    /// Finds the children of `parent`, whose back pointer has this index.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        puzzle: &P,
        parent: &Candidate<P>,
        index: u32,
        shared: &Shared,
    ) {
        let Shared { floors, duplicates, gains, threshold, .. } = *shared;
        let level_after = |offer: &Offer<_>| shared.level - offer.descent as usize;
        self.offers.clear();
        puzzle.moves(&parent.state, &mut self.offers);
        if self.offers.is_empty() {
            self.best = self.best.max(Some((parent.score, index)));
        }
        if let Some(threshold) = threshold.filter(|_| index != shared.best_parent) {
            #[expect(
                clippy::needless_bitwise_bool,
                reason = "a branch here would be unpredictable"
            )]
            retain_batched(&mut self.offers, |offer| {
                let promise = parent.value + gains.expected(offer.context);
                (promise > threshold) & (promise > floors[level_after(offer)])
            });
        }

        self.children.clear();
        self.nodes += self.offers.len() as u64;
        for &offer in &self.offers {
            let (state, points) = puzzle.play(&parent.state, offer.mv);
            let (key, score) = (puzzle.key(&state), parent.score + points);
            self.children.push(Child { state, key, score, offer });
        }
        retain_batched(&mut self.children, |child| duplicates.is_new(child.key, child.score));

        for &Child { ref state, key, score, ref offer } in &self.children {
            duplicates.store(key, score);
            let (value, level) = (score as f32 + puzzle.estimate(state), level_after(offer));
            gains.store(offer.context, value - parent.value);
            if value > floors[level] {
                let back_pointer = Some((index, offer.mv));
                self.found
                    .push((level, Candidate { state: *state, key, value, score, back_pointer }));
            }
        }
    }
}

/// `Vec::retain`, but with all the answers found first, so that their cache misses overlap.
#[inline(always)]
fn retain_batched<T: Copy>(items: &mut Vec<T>, keeps: impl Fn(&T) -> bool) {
    let mut kept = 0;
    for first in (0..items.len()).step_by(64) {
        let mut answers = 0_u64;
        for (bit, item) in items[first..].iter().take(64).enumerate() {
            answers |= u64::from(keeps(item)) << bit;
        }
        while answers != 0 {
            items[kept] = items[first + answers.trailing_zeros() as usize];
            (kept, answers) = (kept + 1, answers & (answers - 1));
        }
    }
    items.truncate(kept);
}
