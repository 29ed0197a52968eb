//! Keeps the best game found so far, and improves what is left of it at every move.

use std::ops::ControlFlow;

use tilewright_core::Stopwatch;
use tilewright_samegame::{Board, Cells, Job, Move, Position};
use tilewright_search::beam::{Beam, Crew, Solution};

use super::puzzle::{Evaluation, TilePuzzle};

/// Each sweep's share of the limits that are left, and its trust in the network. Two small ones
/// come first, so that an interrupted search has a good game. Those after the third run only if
/// memory kept it from using up the time.
const SWEEPS: [(f64, f32); 7] =
    [(0.002, 0.9), (0.03, 0.9), (1.0, 0.8), (1.0, 0.6), (1.0, 1.0), (1.0, 0.7), (1.0, 0.5)];

/// What a planner tells while it works.
pub(super) enum PlanEvent<'a> {
    /// It is sweeping, and asks whether to go on.
    Busy,
    /// A sweep has ended, and this is the best game now.
    Swept(&'a Solution<Move>),
}

pub(super) struct Planner<E> {
    evaluation: E,
    /// The best game that is known, and where it starts.
    plan: Option<(Position, Solution<Move>)>,
}

impl<E: Evaluation> Planner<E> {
    pub(super) fn new(evaluation: E) -> Self {
        Self { evaluation, plan: None }
    }

    pub(super) fn forget(&mut self) {
        self.plan = None;
    }

    /// The best game from `position` that is found within `limits`, or was before. Its nodes are
    /// this call's.
    pub(super) fn plan(
        &mut self,
        position: &Position,
        limits: Beam,
        crew: &impl Crew,
        watch: &mut dyn FnMut(PlanEvent) -> ControlFlow<()>,
    ) -> &Solution<Move> {
        let (began, mut best, mut nodes) = (Stopwatch::start(), self.recall(position), 0);
        let mut left = limits;
        for (share, trust) in SWEEPS {
            if best.as_ref().is_some_and(|best| best.exact) {
                break;
            }
            let (sweep_began, evaluation) = (Stopwatch::start(), &self.evaluation);
            let limits_now = left.share(share);
            let found = position.run(Sweep { evaluation, trust, limits: limits_now, crew, watch });
            let cost = found.nodes;
            nodes += cost;
            let known = best.take().filter(|known| known.score >= found.score && !found.exact);
            let best = best.insert(known.unwrap_or(found));
            best.nodes = nodes;
            let is_stopped = watch(PlanEvent::Swept(best)).is_break();

            let Some(rest) = limits.less(began.elapsed(), nodes) else { break };
            let affords_another =
                rest.has_budget() && rest.less(sweep_began.elapsed() / 2, cost / 2).is_some();
            if is_stopped || (share >= 1.0 && !affords_another) {
                break;
            }
            left = rest;
        }
        let mut best = best.expect("there is at least one sweep");
        best.nodes = nodes;
        &self.plan.insert((*position, best)).1
    }

    /// What is left of the plan, if `position` is on it.
    fn recall(&mut self, position: &Position) -> Option<Solution<Move>> {
        let (mut reached, mut plan) = self.plan.take()?;
        while reached != *position {
            plan.score -= reached.try_play(*plan.moves.first()?).ok()?;
            plan.moves.remove(0);
        }
        Some(plan)
    }
}

struct Sweep<'a, 'w, E, W> {
    evaluation: &'a E,
    trust: f32,
    limits: Beam,
    crew: &'a W,
    watch: &'a mut (dyn FnMut(PlanEvent) -> ControlFlow<()> + 'w),
}

impl<E: Evaluation, W: Crew> Job for Sweep<'_, '_, E, W> {
    type Output = Solution<Move>;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Self::Output {
        let tiles = TilePuzzle::new(self.evaluation, self.trust);
        self.limits.search_with(&tiles, &board, self.crew, &mut |_| (self.watch)(PlanEvent::Busy))
    }
}
