//! Building a book from searches.

use std::collections::BTreeMap;

use ahash::HashSet;

use super::Book;
use crate::search::{Limits, Line};
use crate::{Game, Player};

/// How far and how wide a [`Book`] is searched.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[must_use]
pub struct BookPlan {
    /// The length of the longest line. The default is 8.
    pub plies: usize,
    /// How many of a position's best moves the book is prepared to meet. The default is 4.
    pub lines: usize,
    /// The other moves are played too, if they score less than this below the best. The default
    /// is 0.
    pub margin: u16,
    /// The most positions to search. The default is 200.
    pub positions: usize,
}

impl Default for BookPlan {
    fn default() -> Self {
        Self { plies: 8, lines: 4, margin: 0, positions: 200 }
    }
}

impl BookPlan {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the length of the longest line.
    pub fn plies(self, plies: usize) -> Self {
        Self { plies, ..self }
    }

    /// Sets how many of a position's best moves the book is prepared to meet.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Sets how near to the best move's score another must come to be played.
    pub fn margin(self, margin: u16) -> Self {
        Self { margin, ..self }
    }

    /// Sets the most positions to search.
    pub fn positions(self, positions: usize) -> Self {
        Self { positions, ..self }
    }
}

/// Gives the best lines of a position that these moves lead to, or `None` to end the work.
type Analyse<'a, G> =
    &'a mut dyn FnMut(&G, &[<G as Game>::Move]) -> Option<Vec<Line<<G as Game>::Move>>>;

impl<G: Game> Book<G> {
    /// A book for every side, from `player`'s searches within `limits`. It begins at `start` and
    /// takes the likeliest positions first, so a stop in the limits leaves a smaller book.
    pub fn from_searches(
        player: &mut dyn Player<G>,
        start: &G,
        limits: &Limits,
        plan: BookPlan,
    ) -> Self {
        let limits = limits.clone().lines(plan.lines);
        Self::from_analysis(start, plan, &mut |position, _| {
            let lines = player.choose(position, &limits).map(|report| report.lines);
            (!limits.is_stopped()).then(|| lines.unwrap_or_default())
        })
    }

    /// The same from any source of lines. `analyse` gets a position and the moves from `start` to
    /// it. It gives the best lines there, best first, or `None` to end the work.
    pub fn from_analysis(start: &G, plan: BookPlan, analyse: Analyse<G>) -> Self {
        let (mut book, mut searched) = (Self::new(), HashSet::default());
        // Lines wait in order of their cost, and then of their coming.
        let mut waiting = BTreeMap::from([((0, 0), Vec::new())]);
        let mut arrivals = 0;
        while searched.len() < plan.positions
            && let Some(((cost, _), path)) = waiting.pop_first()
        {
            let position = path.iter().fold(start.clone(), |position, &mv| position.after(mv));
            let is_open = path.len() < plan.plies && position.count_moves() > 0;
            if !is_open || !searched.insert(position.canonical_key()) {
                continue;
            }
            let Some(lines) = analyse(&position, &path) else { break };
            for (rank, line) in lines.iter().take(plan.lines.max(1)).enumerate() {
                let loss = (lines[0].score.value() - line.score.value()).unsigned_abs();
                let weight = u32::from(plan.margin).saturating_sub(loss).max((rank == 0).into());
                if let Some(&mv) = line.moves.first()
                    && book.add(&position, mv, weight)
                {
                    // A move that the book would play is sure to come up. Another is less likely,
                    // the later it ranks.
                    let step = if weight > 0 { 1 } else { 2 + rank };
                    arrivals += 1;
                    waiting.insert((cost + step, arrivals), [&path[..], &[mv]].concat());
                }
            }
        }
        book
    }
}
