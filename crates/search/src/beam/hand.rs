//! One thread's part in a sweep: from states to their children.

use super::gains::Gains;
use super::level::{Candidate, Level};
use super::seen::Seen;
use super::{Offer, Puzzle};

/// What the threads share while they expand a level.
pub(super) struct Outlook<'a, P: Puzzle> {
    pub(super) level: usize,
    pub(super) levels: &'a [Level<P>],
    pub(super) seen: &'a Seen,
    pub(super) gains: &'a Gains,
    /// If moves are being skipped, the value that one must promise.
    pub(super) bar: Option<f32>,
    /// The index of the step of the level's best state. It skips nothing, so that some game ends.
    pub(super) leader: u32,
}

#[derive(Clone, Copy)]
struct Child<S, M> {
    state: S,
    key: u64,
    score: u32,
    offer: Offer<M>,
}

/// One thread's buffers and findings.
#[repr(align(128))]
pub(super) struct Hand<P: Puzzle> {
    offers: Vec<Offer<P::Move>>,
    children: Vec<Child<P::State, P::Move>>,
    /// Each with its level.
    pub(super) found: Vec<(usize, Candidate<P>)>,
    pub(super) nodes: u64,
    /// The best finished game: its score, and the index of its last step.
    pub(super) best: Option<(u32, u32)>,
}

impl<P: Puzzle> Hand<P> {
    pub(super) fn new() -> Self {
        Self { offers: Vec::new(), children: Vec::new(), found: Vec::new(), nodes: 0, best: None }
    }

    /// Finds the children of `parent`, whose step has this index.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        puzzle: &P,
        parent: &Candidate<P>,
        index: u32,
        outlook: &Outlook<P>,
    ) {
        let Outlook { levels, seen, gains, bar, .. } = *outlook;
        let level_after = |offer: &Offer<_>| outlook.level - offer.descent as usize;
        self.offers.clear();
        puzzle.moves(&parent.state, &mut self.offers);
        if self.offers.is_empty() {
            self.best = self.best.max(Some((parent.score, index)));
        }
        if let Some(bar) = bar.filter(|_| index != outlook.leader) {
            #[expect(
                clippy::needless_bitwise_bool,
                reason = "a branch here would be unpredictable"
            )]
            sift(&mut self.offers, |offer| {
                let promise = parent.value + gains.expected(offer.context);
                (promise > bar) & (promise > levels[level_after(offer)].floor)
            });
        }

        self.children.clear();
        self.nodes += self.offers.len() as u64;
        for &offer in &self.offers {
            let (state, points) = puzzle.play(&parent.state, offer.mv);
            let (key, score) = (puzzle.key(&state), parent.score + points);
            self.children.push(Child { state, key, score, offer });
        }
        sift(&mut self.children, |child| seen.is_news(child.key, child.score));

        for &Child { ref state, key, score, ref offer } in &self.children {
            seen.note(key, score);
            let (value, level) = (score as f32 + puzzle.estimate(state), level_after(offer));
            gains.note(offer.context, value - parent.value);
            if value > levels[level].floor {
                let step = Some((index, offer.mv));
                self.found.push((level, Candidate { state: *state, key, value, score, step }));
            }
        }
    }
}

/// `Vec::retain`, but with all the answers found first, so that their cache misses overlap.
#[inline(always)]
fn sift<T: Copy>(items: &mut Vec<T>, keeps: impl Fn(&T) -> bool) {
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
