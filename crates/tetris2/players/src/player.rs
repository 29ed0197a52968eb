//! The player, which searches each board in turn and passes the rows between them.

use std::time::Duration;

use tilewright_engine::search::{GameOver, Limits, Line, Report, Score, Searcher, SearcherBuilder};
use tilewright_engine::{Game, Outcome, Player, PlayerError, SplitMix, Weights};

use crate::evaluator::BoardEvaluator;
use crate::single_board::{BoardMove, Forecast, Rival, SingleBoard};
use crate::{Action, Board, Colour, HEIGHT, Position, Rows, Rules, Sequential};

/// The shares of what is left of a turn's limits that go to the forecast, and then to the placement.
/// The choice of the gift has the rest.
const FORECAST_SHARE: f64 = 0.1;
const PLACEMENT_SHARE: f64 = 0.5;

/// Under a game clock, a turn gets this share of it.
const CLOCK_SHARE: f64 = 1.0 / 25.0;

/// A plan that is cut short has no gift, or not even a placement. So limits longer than these
/// begin with whole plans of growing size, up to about this fraction of what is left.
const LONG_TIME: Duration = Duration::from_secs(2);
const LONG_NODES: u64 = 10_000_000;
const ITERATION_DIVISOR: u32 = 64;

/// Under a depth, they grow by depth instead: from the first of these, in steps of the second.
const QUICK_DEPTH: u32 = 9;
const DEPTH_STEP: u32 = 3;

pub(crate) struct TwoBoardPlayer {
    searcher: Searcher<SingleBoard, BoardEvaluator>,
    evaluator: BoardEvaluator,
    salts: SplitMix,
}

/// What a turn may still spend, and has spent.
struct TurnBudget {
    limits: Limits,
    nodes: u64,
    positions: u64,
    elapsed: Duration,
}

impl TwoBoardPlayer {
    pub(crate) fn new(weights: &Weights, search: SearcherBuilder) -> Result<Self, PlayerError> {
        let evaluator = BoardEvaluator::new(weights);
        Ok(Self { searcher: search.build(evaluator.clone())?, evaluator, salts: SplitMix::new(0) })
    }

    fn rival(&mut self, board: &Board, forecast: Forecast, threat: Rows) -> Rival {
        Rival { board: *board, forecast, threat, salt: self.salts.next_u64() }
    }

    fn search(
        &mut self,
        game: &SingleBoard,
        budget: &mut TurnBudget,
        limits: &Limits,
    ) -> Result<Report<BoardMove>, GameOver> {
        let report = self.searcher.search(game, limits)?;
        (budget.nodes, budget.elapsed) =
            (budget.nodes + report.nodes, budget.elapsed + report.elapsed);
        budget.positions += report.positions;
        budget.limits = budget.limits.clone().less(report.elapsed, report.nodes);
        Ok(report)
    }

    fn plan_iteratively(
        &mut self,
        position: &Position,
        colour: Colour,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Action>),
    ) -> Result<Report<Action>, GameOver> {
        let (mut last, mut size) = (None::<Report<Action>>, 10_000_u64);
        let mut depth = QUICK_DEPTH;
        loop {
            let (elapsed, nodes) =
                last.as_ref().map_or_else(<_>::default, |last| (last.elapsed, last.nodes));
            let left = limits.clone().one_move(CLOCK_SHARE).less(elapsed, nodes);
            let room =
                (elapsed * ITERATION_DIVISOR, nodes.saturating_mul(ITERATION_DIVISOR.into()));
            let is_long = left.time_limit().is_none_or(|time| time > room.0.max(LONG_TIME))
                && left.node_limit().is_none_or(|nodes| nodes > room.1.max(LONG_NODES));
            let is_preliminary = is_long
                && left.depth_limit().map_or(size < u64::MAX, |last| depth + DEPTH_STEP <= last);
            let round = match (is_preliminary, left.depth_limit()) {
                (false, _) => left,
                (true, None) => left.nodes(size),
                (true, Some(_)) => left.depth(depth),
            };
            let planned = self.plan(position, colour, &round)?;
            let effort = (elapsed + planned.elapsed, nodes + planned.nodes);
            let positions = planned.positions + last.as_ref().map_or(0, |last| last.positions);
            let mut report = last.filter(|_| limits.is_stopped()).unwrap_or(planned);
            (report.elapsed, report.nodes) = effort;
            report.positions = positions;
            if !is_preliminary || limits.is_stopped() {
                return Ok(report);
            }
            progress(&report);
            (last, size, depth) = (Some(report), size.saturating_mul(4), depth + DEPTH_STEP);
        }
    }

    fn plan(
        &mut self,
        position: &Position,
        colour: Colour,
        limits: &Limits,
    ) -> Result<Report<Action>, GameOver> {
        let (own, other, rules) =
            (position.board(colour), position.board(!colour), position.rules());
        let mut budget =
            TurnBudget { limits: limits.clone(), nodes: 0, positions: 0, elapsed: Duration::ZERO };

        // Step 1: what the opponent is likely to send.
        let theirs =
            SingleBoard::placing(*other, rules, self.rival(own, Forecast::default(), Rows::EMPTY));
        let share = budget.limits.clone().lines(1).share(FORECAST_SHARE);
        let incoming = theirs.rows_sent(&self.search(&theirs, &mut budget, &share)?.lines[0].moves);

        // Step 2: the placement.
        let ours =
            SingleBoard::placing(*own, rules, self.rival(other, incoming, most_rows(other, rules)));
        let share = budget.limits.clone().share(PLACEMENT_SHARE);
        let placing = self.search(&ours, &mut budget, &share)?;
        let outgoing = ours.rows_sent(&placing.lines[0].moves);

        // Step 3: the gift that hurts most, once our rows have arrived.
        let theirs = SingleBoard::giving(*other, rules, self.rival(own, outgoing, Rows::EMPTY));
        let share = budget.limits.clone().lines(1);
        let giving = self.search(&theirs, &mut budget, &share)?;
        let BoardMove::Give(gift) = giving.best_move else { return Err(GameOver) };

        // Rows that a search saw arrive count there, and so not as the sender's attack too.
        let attack_value = |target, rows: Forecast| {
            i32::from(self.evaluator.attack_values(target)[rows[0].len() + rows[1].len()])
        };
        let rest =
            giving.score.value() + attack_value(own, incoming) - attack_value(other, outgoing);
        let line = |line: &Line<BoardMove>| {
            let BoardMove::Place(pose) = line.moves[0] else { return None };
            Some(Line::new(
                Score::from_value(line.score.value() + rest),
                vec![Action { gift, pose }],
            ))
        };
        let lines: Vec<_> = placing.lines.iter().filter_map(line).collect();
        let mut report = Report::unsearched(lines[0].moves[0], lines[0].score);
        (report.lines, report.depth) = (lines, placing.depth);
        (report.nodes, report.elapsed) = (budget.nodes, budget.elapsed);
        report.positions = budget.positions;
        Ok(report)
    }
}

/// The most rows that a board can send on this turn.
fn most_rows(board: &Board, rules: Rules) -> Rows {
    let poses = board.field().distinct_placements(board.piece()).into_iter();
    poses.map(|pose| board.place(pose, rules).1).max_by_key(Rows::len).unwrap_or_default()
}

/// An action that wins on this turn, whatever the opponent does.
fn winning_action(view: &Sequential) -> Option<Action> {
    /// Five rows can arrive, and a piece can stand four high.
    const OUT_OF_REACH: u8 = HEIGHT - 9;
    let colour = view.to_move();
    if view.position().board(!colour).field().height() < OUT_OF_REACH {
        return None;
    }
    let win = Some(Outcome::Win(colour.into()));
    view.distinct_moves().into_iter().find(|&action| {
        let committed = view.after(action);
        let mut answers = view.position().actions(!colour);
        answers.all(|answer| committed.after(answer).position().outcome() == win)
    })
}

impl Player<Sequential> for TwoBoardPlayer {
    fn think(
        &mut self,
        view: &Sequential,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Action>),
    ) -> Result<Report<Action>, GameOver> {
        let (position, colour) = (view.position(), view.to_move());
        if position.ending().is_some() {
            return Err(GameOver);
        }
        // Whatever the opponent may have committed to in `view` stays unseen.
        let report = match winning_action(&Sequential::led_by(*position, colour)) {
            Some(action) => {
                let mut report = Report::unsearched(action, Score::win_in(1));
                report.proven = true;
                report
            }
            None => self.plan_iteratively(position, colour, limits, progress)?,
        };
        progress(&report);
        Ok(report)
    }

    fn new_game(&mut self, _seed: u64) {
        self.searcher.clear();
        self.salts = SplitMix::new(0);
    }
}
