//! Timing a function beside our generator, in each phase of the game.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::hint::black_box;
use std::time::Duration;

use super::{Counting, Phase, Suite};
use crate::timing::{Timing, by_turns, repeat};
use crate::{Notation, perft};

/// How another generator's speed stands to ours in one phase.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PhaseTiming {
    /// The phase that the positions are from.
    pub phase: Phase,
    /// The paths from all of them, which one run counts.
    pub paths: u64,
    /// Our time for a run.
    pub ours: Timing,
    /// The other generator's.
    pub theirs: Timing,
}

impl PhaseTiming {
    /// How many positions a run has. Lists of moves are quick, so there can be more of those than a
    /// processor learns the branches of.
    pub fn positions(depth: u32) -> usize {
        if depth > 1 { 3 } else { 48 }
    }

    /// Pairs two timings of the same paths.
    pub fn new(phase: Phase, paths: u64, ours: Timing, theirs: Timing) -> Self {
        Self { phase, paths, ours, theirs }
    }

    /// How many times as fast ours is.
    pub fn ratio(&self) -> f64 {
        self.theirs.seconds / self.ours.seconds
    }
}

impl Display for PhaseTiming {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { phase, paths, ours, theirs }, ratio) = (self, self.ratio());
        let (faster, ratio) = if ratio < 1.0 { ("yours", 1.0 / ratio) } else { ("ours", ratio) };
        write!(
            f,
            "{phase}: {paths} paths, ours in {ours}, yours in {theirs}; \
             {faster} is {ratio:.2} times as fast"
        )
    }
}

/// Timing a function by turns with ours, for about `budget` in each phase. These check nothing.
impl<G: Notation> Suite<G> {
    /// Times a function that lists a position's moves, beside [`move_list`](crate::Game::move_list).
    pub fn time_moves(
        &self,
        budget: Duration,
        mut moves: impl FnMut(&G) -> Vec<G::Move>,
    ) -> Vec<PhaseTiming> {
        let ours = &mut |position: &G| drop(black_box(position.move_list()));
        self.time_phases(1, budget, ours, &mut |position| drop(black_box(moves(position))))
    }

    /// Times a whole perft, which gets a position and `depth`. `counting` says how it finds the
    /// last moves, and ours does the same.
    pub fn time_perft<T>(
        &self,
        depth: u32,
        counting: Counting,
        budget: Duration,
        mut count: impl FnMut(&G, u32) -> T,
    ) -> Vec<PhaseTiming> {
        let ours = &mut |position: &G| _ = black_box(counting.perft(position, depth));
        self.time_phases(depth, budget, ours, &mut |position| _ = black_box(count(position, depth)))
    }

    fn time_phases(
        &self,
        depth: u32,
        budget: Duration,
        ours: &mut dyn FnMut(&G),
        theirs: &mut dyn FnMut(&G),
    ) -> Vec<PhaseTiming> {
        let time = |phase| {
            let positions = self.phase(phase, PhaseTiming::positions(depth), depth);
            let batch = |runs, generator: &mut dyn FnMut(&G)| {
                let run = || black_box(&positions).iter().for_each(&mut *generator);
                Ok::<_, Infallible>(repeat(runs, run))
            };
            let (mut ours, mut theirs) = (|runs| batch(runs, ours), |runs| batch(runs, theirs));
            let Ok(timings) = by_turns(&mut [&mut ours, &mut theirs], budget);
            let paths = positions.iter().map(|position| perft(position, depth)).sum();
            PhaseTiming::new(phase, paths, timings[0], timings[1])
        };
        Phase::ALL.map(time).into()
    }
}
