//! Keeps the best game found so far, and improves what is left of it at every move.

use std::ops::ControlFlow;
use std::time::Duration;

use tilewright_core::Stopwatch;
use tilewright_samegame::{Move, Position};
use tilewright_search::beam::{Beam, Solution, Team};

use super::puzzle::Evaluation;
use super::race::{PlanEvent, Race};
use super::sweep::least_nodes;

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
        // Even the narrowest sweep plays a whole game. Without room for one, a plan is followed.
        let narrowest = least_nodes(position);
        let rest = limits.less(self.time_per_node * narrowest, narrowest.into());
        let searches = best.is_none() || rest.is_some();
        let race = Race::new(evaluation, position, limits, best);
        if searches {
            race.run(team, watch);
        }
        let best = race.into_best().expect("there is a plan, or the first sweep makes one");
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
