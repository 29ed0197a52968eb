//! Solving the ending of a game for two: first for the winner, and then for the margin.

use tilewright_engine::Game;
use tilewright_engine::search::tree::Guide;
use tilewright_engine::search::{
    Children, Evaluator, GameOver, Goal, Limits, Line, Proof, Report, Score, SearcherBuilder,
    SetupError, Solver,
};

use crate::alpha_beta::SCORE_PER_POINT;
use crate::evaluation::Evaluation;
use crate::regions::Regions;
use crate::{Move, Position, TwoSided};

/// The share of a move's limits that finding the winner may take.
const WINNER_SHARE: f64 = 0.4;

/// The share of what is then left that finding the margin may take.
const MARGIN_SHARE: f64 = 0.85;

/// The ranking pays for itself where the product of both colours' placements is at least this.
const RANKED_PLACEMENTS: usize = 400;

/// With more placements than this, the colours' regions seldom settle anything.
const BOUNDED_PLACEMENTS: usize = 30;

/// Those of all colours together.
pub(crate) fn placements<V: TwoSided>(position: &Position<V>) -> usize {
    position.to_move().round().map(|colour| position.frontier(colour).count()).sum()
}

/// Orders moves for the solver, and bounds its results.
/// Unlike the evaluator of the search, it never leaves a move out.
#[derive(Clone, Debug)]
pub(crate) struct MoveOrder<V: TwoSided> {
    evaluation: Evaluation<V>,
    regions: Regions,
}

impl<V: TwoSided> MoveOrder<V> {
    pub(crate) fn new(evaluation: Evaluation<V>) -> Self {
        Self { evaluation, regions: Regions::new() }
    }
}

impl<V: TwoSided> Evaluator<Position<V>> for MoveOrder<V> {
    const EXACT_CHILDREN: bool = false;
    const SCORE_PER_POINT: Option<i32> = Some(SCORE_PER_POINT);

    fn evaluate(&mut self, position: &Position<V>) -> Score {
        Score::from_value(SCORE_PER_POINT * position.lead(position.to_move().side()))
    }

    fn score_children(&mut self, position: &Position<V>, children: &mut Children<Move<V>>) {
        let rival = position.frontier(position.to_move().next());
        let own = position.frontier(position.to_move()).count();
        if own > 1 && own * rival.count() >= RANKED_PLACEMENTS {
            return self.evaluation.rank(position, children);
        }
        children.count_visited(0);
        position.for_each_move(|mv| {
            let merit = mv.mask().count() + (mv.mask() & rival.corners).count();
            children.push(mv, Score::from_value(2 * SCORE_PER_POINT * merit as i32));
        });
    }

    fn margin_bound(&mut self, position: &Position<V>, target: i32) -> Option<i32> {
        if placements(position) > BOUNDED_PLACEMENTS {
            return None;
        }
        self.regions.margin_bound(position, target)
    }

    fn reset(&mut self, _: &Position<V>) {
        self.regions.clear();
    }

    fn time_share(&mut self, position: &Position<V>) -> f64 {
        self.evaluation.time_share(position)
    }
}

pub(crate) struct Endgame<V: TwoSided>(Solver<Position<V>, MoveOrder<V>>);

impl<V: TwoSided> Endgame<V> {
    pub(crate) fn new(
        evaluation: Evaluation<V>,
        search: SearcherBuilder,
    ) -> Result<Self, SetupError> {
        search.build_solver(MoveOrder::new(evaluation)).map(Self)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// Proves what it can, and leaves some of the limits for a search if that is not everything.
    pub(crate) fn solve(
        &mut self,
        position: &Position<V>,
        limits: &Limits,
    ) -> Result<Proof<Move<V>>, GameOver> {
        let winner = self.0.solve(position, Goal::Winner, &limits.clone().share(WINNER_SHARE))?;
        if !winner.complete || winner.score().is_some() {
            return Ok(winner);
        }
        let rest = limits.clone().less(winner.elapsed, winner.nodes).share(MARGIN_SHARE);
        let mut proof = self.0.solve(position, Goal::Exact, &rest)?;
        if proof.lower < winner.lower {
            (proof.lower, proof.best_move) = (winner.lower, winner.best_move);
        }
        proof.upper = proof.upper.min(winner.upper);
        proof.nodes += winner.nodes;
        proof.positions += winner.positions;
        proof.elapsed += winner.elapsed;
        Ok(proof)
    }

    /// The report of an exact proof, with as much of the best line as the limits afford.
    pub(crate) fn report(
        &mut self,
        position: &Position<V>,
        proof: &Proof<Move<V>>,
        limits: &Limits,
    ) -> Report<Move<V>> {
        let mut report = Report::unsearched(proof.best_move, in_score_units(proof.lower));
        (report.proven, report.elapsed) = (true, proof.elapsed);
        (report.nodes, report.positions) = (proof.nodes, proof.positions);
        let (mut position, mut margin) = (position.after(proof.best_move), -proof.lower);
        // The table has most of each answer already.
        while let rest = limits.clone().less(report.elapsed, report.nodes)
            && let reach = Goal::Window(Score::from_value(margin.value() - 1), margin)
            && let Ok(next) = self.0.solve(&position, reach, &rest)
        {
            report.nodes += next.nodes;
            report.positions += next.positions;
            report.elapsed += next.elapsed;
            if !next.complete {
                break;
            }
            report.lines[0].moves.push(next.best_move);
            (position, margin) = (position.after(next.best_move), -margin);
        }
        report.depth = report.lines[0].moves.len() as u32;
        report
    }
}

fn in_score_units(points: Score) -> Score {
    Score::from_value(SCORE_PER_POINT * points.value())
}

/// Corrects a search's report by what the solver has proven. The solver's move is played if it is
/// known to be the best or to win.
pub(crate) fn with_proof<M: Copy + Eq>(mut report: Report<M>, proof: &Proof<M>) -> Report<M> {
    report.nodes += proof.nodes;
    report.positions += proof.positions;
    report.elapsed += proof.elapsed;
    if report.proven {
        return report;
    }
    report.proven = proof.score().is_some();
    report.winner_only = !report.proven && proof.sign().is_some();
    if (report.proven || proof.lower > Score::DRAW) && report.best_move != proof.best_move {
        let count = report.lines.len();
        report.lines.retain(|line| line.moves[0] != proof.best_move);
        report.lines.insert(0, Line::new(report.score, vec![proof.best_move]));
        report.lines.truncate(count);
        report.best_move = proof.best_move;
    }
    for line in &mut report.lines {
        line.score = line.score.min(in_score_units(proof.upper));
    }
    report.score = report.lines[0].score.max(in_score_units(proof.lower));
    report.lines[0].score = report.score;
    report
}
