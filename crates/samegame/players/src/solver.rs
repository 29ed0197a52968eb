//! The planner as a [`Player`].

use std::ops::ControlFlow;

use tilewright_core::Stopwatch;
use tilewright_engine::search::beam::{Beam, Solution};
use tilewright_engine::search::{GameOver, Limits, Line, Report, Score, Team};
use tilewright_engine::{Game, Player};

use super::evaluation::AnyNetwork;
use super::planner::Planner;
use super::race::PlanEvent;
use super::{Move, Position};

/// Under a game clock, a move gets this share of it. The early plans matter most.
const CLOCK_SHARE: f64 = 0.25;

pub(crate) struct Solver {
    pub(crate) planner: Planner<AnyNetwork>,
    pub(crate) memory: Beam,
    pub(crate) team: Team,
}

impl Player<Position> for Solver {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move>),
    ) -> Result<Report<Move>, GameOver> {
        if position.count_moves() == 0 {
            return Err(GameOver);
        }
        let began = Stopwatch::start();
        let report = |plan: &Solution<Move>| {
            let score = Score::from_value(plan.score as i32);
            let mut report = Report::unsearched(plan.moves[0], score);
            report.lines = vec![Line::new(score, plan.moves.clone())];
            (report.proven, report.depth) = (plan.exact, plan.moves.len() as u32);
            report.points = Some(plan.score);
            (report.nodes, report.elapsed) = (plan.nodes, began.elapsed());
            report.positions = plan.positions;
            report
        };
        let beam = limits.clone().one_move(CLOCK_SHARE).limit_beam(self.memory);
        let plan = self.planner.plan(position, beam, &self.team, &mut |event| {
            if let PlanEvent::Improved(plan) = event {
                progress(&report(plan));
            }
            if limits.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Ok(report(plan))
    }

    fn new_game(&mut self, _seed: u64) {
        self.planner.forget();
    }
}
