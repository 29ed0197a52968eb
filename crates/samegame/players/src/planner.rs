//! Keeps the best game found so far, and improves what is left of it at every move.

use std::ops::ControlFlow;
use std::time::Duration;

use tilewright_core::Stopwatch;
use tilewright_samegame::{Board, Cells, Job, Move, Position};
use tilewright_search::beam::{Beam, Solution, Team};

use super::puzzle::{Evaluation, TilePuzzle};
use super::reorder::Opening;
use super::schedule::{SweepPlan, schedule};

/// The shares of the limits that two small sweeps take first. They give an interrupted search a
/// good game, and show how many nodes the limits afford.
const PROBES: [f64; 2] = [0.002, 0.03];

/// The trusts of further sweeps, for when those of the schedule leave a quarter of the budget. They
/// end early if they are exact, or if the memory caps their width.
const SPARE_TRUSTS: [f32; 4] = [1.0, 0.6, 0.9, 0.7];

/// What a planner tells while it works.
pub(crate) enum PlanEvent<'a> {
    /// It is sweeping, and asks whether to go on.
    Busy,
    /// A sweep has ended, and this is the best game now.
    Swept(&'a Solution<Move>),
}

pub(crate) struct Planner<E> {
    evaluation: E,
    /// The best game that is known, and where it starts.
    plan: Option<(Position, Solution<Move>)>,
    /// As measured by the last search.
    time_per_node: Duration,
}

impl<E: Evaluation> Planner<E> {
    pub(crate) fn new(evaluation: E) -> Self {
        Self { evaluation, plan: None, time_per_node: Duration::ZERO }
    }

    pub(crate) fn forget(&mut self) {
        self.plan = None;
    }

    /// The best game from `position` that is found within `limits`, or was before. Its counts are
    /// this call's.
    pub(crate) fn plan(
        &mut self,
        position: &Position,
        limits: Beam,
        team: &Team,
        watch: &mut dyn FnMut(PlanEvent) -> ControlFlow<()>,
    ) -> &Solution<Move> {
        let (best, evaluation) = (self.recall(position), &self.evaluation);
        let began = Stopwatch::start();
        // Even the narrowest sweep plays a whole game. Without the time for one, a plan is followed.
        let narrowest = self.time_per_node * (position.tiles_left().pow(2) / 10);
        let left = (best.is_none() || limits.less(narrowest, 0).is_some()).then_some(limits);
        let mut search = Search {
            evaluation,
            position,
            limits,
            team,
            watch,
            began,
            left,
            best,
            nodes: 0,
            positions: 0,
        };

        let [_, affordable] = PROBES.map(|share| {
            search.sweep(SweepPlan::whole(0.9), |left| left.share(share)) as f64 / share
        });
        let sweeps = schedule(position, if limits.has_budget() { affordable } else { 0.0 });
        for (index, &sweep) in sweeps.iter().enumerate() {
            let share =
                sweep.weight / sweeps[index..].iter().map(|later| later.weight).sum::<f64>();
            search.sweep(sweep, |left| left.share_of_budget(share));
        }
        for trust in SPARE_TRUSTS {
            let spare = limits.share_of_budget(0.75).less(began.elapsed(), search.nodes);
            if spare.is_some_and(Beam::has_budget) {
                search.sweep(SweepPlan::whole(trust), |left| left);
            }
        }

        let mut best = search.best.expect("there is a plan, or the first sweep makes one");
        (best.nodes, best.positions) = (search.nodes, search.positions);
        if best.nodes > 0 {
            self.time_per_node = began.elapsed().div_f64(best.nodes as f64);
        }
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

/// One call's search for a better game.
struct Search<'a, 'w, E> {
    evaluation: &'a E,
    position: &'a Position,
    limits: Beam,
    team: &'a Team,
    watch: &'a mut (dyn FnMut(PlanEvent) -> ControlFlow<()> + 'w),
    began: Stopwatch,
    /// What remains of the limits, until the search is over.
    left: Option<Beam>,
    best: Option<Solution<Move>>,
    nodes: u64,
    positions: u64,
}

impl<E: Evaluation> Search<'_, '_, E> {
    /// Makes a sweep within a `part` of what is left, unless the search is over. It gives its nodes.
    fn sweep(&mut self, plan: SweepPlan, part: impl Fn(Beam) -> Beam) -> u64 {
        let is_exact = self.best.as_ref().is_some_and(|best| best.exact);
        let Some(limits) = self.left.filter(|_| !is_exact).map(part) else { return 0 };
        let opening = match (plan.prefix, &self.best) {
            (Some(prefix), Some(best)) => self.position.run(Opening { game: &best.moves, prefix }),
            _ => Vec::new(),
        };
        let mut start = *self.position;
        let points_of = |&mv| start.try_play(mv).expect("a reordered game is legal");
        let points: u32 = opening.iter().map(points_of).sum();

        let Self { evaluation, team, .. } = *self;
        let mut found = start.run(Sweep { evaluation, plan, limits, team, watch: self.watch });
        let nodes = found.nodes;
        self.nodes += nodes;
        self.positions += found.positions;
        found.score += points;
        found.exact &= opening.is_empty();
        found.moves.splice(..0, opening);

        let known = self.best.take().filter(|known| known.score >= found.score && !found.exact);
        let best = self.best.insert(known.unwrap_or(found));
        (best.nodes, best.positions) = (self.nodes, self.positions);
        let goes_on = (self.watch)(PlanEvent::Swept(best)).is_continue();
        self.left = self.limits.less(self.began.elapsed(), self.nodes).filter(|_| goes_on);
        nodes
    }
}

struct Sweep<'a, 'w, E> {
    evaluation: &'a E,
    plan: SweepPlan,
    limits: Beam,
    team: &'a Team,
    watch: &'a mut (dyn FnMut(PlanEvent) -> ControlFlow<()> + 'w),
}

impl<E: Evaluation> Job for Sweep<'_, '_, E> {
    type Output = Solution<Move>;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Self::Output {
        let mut tiles = TilePuzzle::new(self.evaluation, self.plan.trust);
        tiles.favourite = self.plan.favourite;
        self.limits.search_with(&tiles, &board, self.team, &mut |_| (self.watch)(PlanEvent::Busy))
    }
}
