//! The three searches, with an outsider's evaluator, guide, puzzle and threads.

use std::ops::ControlFlow;
use std::time::Duration;

use tilewright::{Game, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::beam::{Alone, Beam, Crew, Offer, Progress, Puzzle, Solution};
use tilewright_search::tree::{Guide, Shares, TreeSearcher};
use tilewright_search::{
    Children, Clock, Evaluator, GameOver, Limits, Line, Parameter, Report, Score, Searcher,
    SearcherBuilder, Selectivity, SetupError, StopHandle, Team,
};

use crate::nim::{ENDING, Nim, Take, WINNER};

/// Overrides every method, and follows the search's path.
#[derive(Clone, Default)]
struct Tracking(Vec<Nim>);

impl Evaluator<Nim> for Tracking {
    const EXACT_CHILDREN: bool = false;

    fn evaluate(&mut self, position: &Nim) -> Score {
        assert_eq!(self.0.last(), Some(position));
        Score::from_value(if position.is_lost() { -100 } else { 100 })
    }

    fn score(&mut self, position: &Nim) -> Score {
        match position.outcome() {
            Some(outcome) => Score::of_outcome(outcome, position.side_to_move()),
            None => self.evaluate(position),
        }
    }

    fn score_children(&mut self, position: &Nim, children: &mut Children<Take>) {
        let moves = position.move_list();
        for (score, &mv) in children.extend(&moves).iter_mut().zip(&moves) {
            *score = position.after(mv).outcome().map_or(Score::DRAW, |_| Score::win_in(1));
        }
        children.count_visited(moves.len());
    }

    fn score_answered_children(&mut self, _: &Nim, _reply: Take, _: &mut Children<Take>) {}

    fn reset(&mut self, root: &Nim) {
        self.0 = vec![*root];
    }

    fn enter(&mut self, _parent: &Nim, _mv: Take, child: &Nim) {
        self.0.push(*child);
    }

    fn leave(&mut self) {
        self.0.pop();
    }

    fn time_share(&mut self, _: &Nim) -> f64 {
        0.1
    }
}

#[test]
fn alpha_beta_proves_a_win() {
    let builders = [
        SearcherBuilder::new(),
        SearcherBuilder::default().selectivity(Selectivity::default()).threads(2),
    ];
    for builder in builders {
        let mut searcher: Searcher<Nim, Tracking> =
            builder.table_megabytes(1).build(Tracking::default()).unwrap();
        let mut depths = Vec::new();
        let report = searcher
            .search_with_progress(&ENDING, &Limits::new().lines(2), |so_far| {
                depths.push(so_far.depth);
            })
            .unwrap();
        let Report { best_move, score, proven, nodes, ref lines, .. } = report;
        assert_eq!((best_move, score.plies_to_end(), proven), (WINNER, Some(3), true));
        let Line { score: second, moves, .. } = &lines[1];
        assert!(second.is_loss() && moves[0] != WINNER && nodes > 0 && !depths.is_empty());

        searcher.clear();
        let over = Nim { heaps: [0; 4], ..ENDING };
        assert_eq!(searcher.search(&over, &Limits::new()), Err(GameOver));
    }
}

#[test]
fn every_limit_leaves_a_legal_move() {
    let (stop, second) = (StopHandle::new(), Duration::from_secs(1));
    let stopped = Limits::new().stop(stop.clone());
    stop.stop();
    assert!(stopped.is_stopped() && stop.is_stopped());
    let mut searcher = Searcher::new(Tracking::default());
    for limits in [
        Limits::new().depth(2).time(second),
        Limits::default().nodes(200).share(0.5),
        Limits::new().clock(Clock::new(second / 100, Duration::ZERO)),
        stopped,
    ] {
        let report = searcher.search(&Nim::default(), &limits).unwrap();
        assert!(Nim::default().is_legal(report.best_move));
    }
    let refusal = SearcherBuilder::new().threads(0).build(Tracking::default());
    assert!(matches!(refusal, Err(SetupError::Threads { threads: 0, .. })));
}

#[test]
fn scores_and_parameters_are_plain_values() {
    assert_eq!((-Score::from_value(25)).value(), -25);
    assert!(Score::win_in(3) > Score::from_value(i32::MAX) && Score::win_in(3).is_win());
    assert!(Score::win_in(2).for_parent().is_loss());
    assert_eq!(Score::of_outcome(Outcome::Draw, Side::First), Score::DRAW);

    let Parameter { name, min, max, .. } = Selectivity::PARAMETERS[0];
    assert_eq!((name, min, max), ("base_cost", 5, 80));
    assert_eq!(Selectivity::from_values([1_000]).values()[..2], [80, 20]);
}

#[derive(Clone)]
struct Blind;

impl Guide<Nim> for Blind {
    fn seat(&self, position: &Nim) -> usize {
        position.to_move.index()
    }

    fn result(&mut self, position: &Nim) -> Option<Shares> {
        let first = position.outcome()?.points(Side::First) as f32;
        Some([first, 1.0 - first, 0.0, 0.0])
    }

    fn estimate(&mut self, _: &Nim) -> Shares {
        [0.5, 0.5, 0.0, 0.0]
    }

    fn rank(&mut self, position: &Nim, children: &mut Children<Take>) {
        position.for_each_move(|mv| children.push(mv, Score::DRAW));
    }
}

#[test]
fn the_tree_search_solves_an_ending() {
    let mut searcher: TreeSearcher<Nim, Blind> = SearcherBuilder::new().build_tree(Blind).unwrap();
    let report = searcher.search_with_progress(&ENDING, &Limits::new().nodes(9_000), |_| {});
    assert_eq!(report.map(|report| (report.best_move, report.proven)), Ok((WINNER, true)));
}

/// Steps down by one to three, for the square of the step.
struct Stairs;

impl Puzzle for Stairs {
    type State = u32;
    type Move = u32;

    fn level(&self, &state: &u32) -> u32 {
        state
    }

    fn key(&self, &state: &u32) -> u64 {
        SplitMix::new(state.into()).next_u64()
    }

    fn moves(&self, &state: &u32, offers: &mut Vec<Offer<u32>>) {
        let offer = |step| Offer::new(step, step, self.key(&(4 * state + step)));
        offers.extend((1..=state.min(3)).map(offer));
    }

    fn play(&self, state: &u32, step: u32) -> (u32, u32) {
        (state - step, step * step)
    }

    fn estimate(&self, _: &u32) -> f32 {
        0.0
    }
}

struct InTurn;

impl Crew for InTurn {
    fn size(&self) -> usize {
        2
    }

    fn run<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        Alone.run(items, work);
    }
}

#[test]
fn the_beam_search_is_exact_on_any_crew() {
    let (beam, team): (Beam, Team) = SearcherBuilder::new().threads(2).build_beam().unwrap();
    assert_eq!(team.size(), 2);
    let beam = beam.width(64).nodes(1 << 20).time(Duration::from_secs(60)).megabytes(8).share(1.0);
    let mut watch = |Progress { level, .. }| match level {
        0..=10 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let shared = beam.search_with(&Stairs, &10, &InTurn, &mut watch);
    for Solution { moves, score, exact, .. } in [Beam::new().search(&Stairs, &10), shared] {
        assert_eq!((moves.len(), score, exact), (4, 28, true));
    }
}
