//! The solver and the search against brute force, on small games of every kind.

mod counter;
mod graph;
mod heap;
mod kalah;
mod morris;
mod repetition;
mod rook;
mod thicket;
mod truth;

use graph::{Graph, Guess};
use heap::Heap;
use kalah::{Kalah, Stores};
use morris::Morris;
use tilewright_core::{Game, Side, SplitMix, TwoPlayer};
use tilewright_search::{
    Evaluator, Goal, Limits, NoEvaluation, Report, Score, SearcherBuilder, Selectivity, StopHandle,
};
use truth::Truth;

/// One thread and several, with a roomy table; and one with a tiny table.
fn setups() -> [SearcherBuilder; 3] {
    let setup = |(threads, size)| SearcherBuilder::new().threads(threads).table_megabytes(size);
    [(1, 1), (3, 1), (1, 0)].map(setup)
}

/// Solves each position for every kind of goal, with the table sometimes kept, and sometimes
/// stopped early. Without a limit on `nodes` every solve must be complete.
fn check_solver<G: TwoPlayer>(
    truth: &Truth<G>,
    count: usize,
    setup: SearcherBuilder,
    nodes: Option<u64>,
) {
    let (mut solver, mut random) = (setup.build_solver(NoEvaluation).unwrap(), SplitMix::new(2));
    let roots = truth.sample(count);
    for root in &roots {
        let [a, b] = [(); 2].map(|()| truth.value(&roots[random.below(roots.len())]));
        let early = Some(1 << random.below(12));
        let cases = [
            (Goal::Exact, early),
            (Goal::Winner, nodes),
            (Goal::Window(a, b), nodes),
            (Goal::Exact, nodes),
        ];
        for (goal, nodes) in cases {
            if random.below(3) == 0 {
                solver.clear();
            }
            let limits = nodes.map_or_else(Limits::new, |nodes| Limits::new().nodes(nodes));
            let (proof, value) = (solver.solve(root, goal, &limits).unwrap(), truth.value(root));
            let case = format!("{goal:?} of {root:?}, worth {value}: {proof:?}");
            assert!(proof.lower <= value && value <= proof.upper, "{case}");
            assert!(root.is_legal(proof.best_move), "{case}");
            assert!(truth.value_of_move(root, proof.best_move) >= proof.lower, "{case}");
            assert!(proof.complete || nodes.is_some(), "{case}");
            let is_reached = match goal {
                Goal::Winner => proof.sign().is_some(),
                Goal::Window(..) if proof.upper <= a.min(b) || proof.lower >= a.max(b) => true,
                _ => proof.score().is_some(),
            };
            assert_eq!(proof.complete, is_reached, "{case}");
        }
    }
}

/// Holds a report to what it claims, and says whether that is an exact score.
fn check_report<G: TwoPlayer>(truth: &Truth<G>, root: &G, report: &Report<G::Move>) -> bool {
    let (value, played) = (truth.value(root), truth.value_of_move(root, report.best_move));
    let case = format!("{root:?}, worth {value}: {report:?}");
    assert!(report.proven || (report.score.plies_to_end().is_none() && !report.winner_only));
    if report.winner_only && report.score.is_win() {
        assert!(played >= report.score, "{case}");
    } else if report.winner_only {
        assert!(report.score.is_loss() && value <= report.score, "{case}");
    } else if report.proven {
        assert_eq!((report.score, played), (value, value), "{case}");
    }
    report.proven && !report.winner_only
}

/// Searches each position after a search of limited length has warmed the table up, there or a few
/// plies on. Returns how many exact scores were checked.
fn check_searcher<G: TwoPlayer>(
    truth: &Truth<G>,
    count: usize,
    setup: SearcherBuilder,
    evaluator: impl Evaluator<G>,
    is_full_width: bool,
) -> usize {
    let (mut searcher, mut random) = (setup.build(evaluator).unwrap(), SplitMix::new(3));
    let mut exact = 0;
    for root in truth.sample(count) {
        let mut near = root.clone();
        for _ in 0..random.below(3) {
            let moves = near.move_list();
            near = moves.get(random.below(moves.len())).map_or(near.clone(), |&mv| near.after(mv));
        }
        let [first, second] = if random.below(2) == 0 { [&near, &root] } else { [&root, &near] };
        for (position, nodes) in [(first, 1 << random.below(12)), (second, 6_000)] {
            let limits = Limits::new().nodes(nodes).lines(1 + random.below(4) / 3);
            let Ok(report) = searcher.search(position, &limits) else { continue };
            exact += usize::from(check_report(truth, position, &report));
            let is_unhurried = report.nodes < nodes;
            assert!(!(is_full_width && is_unhurried && report.winner_only), "{position:?}");
        }
    }
    exact
}

fn check_graphs<const CYCLES: bool>(has_margin: bool, has_hints: bool) {
    let mut exact = 0;
    for seed in 0..6 {
        let (truth, noise) = (Graph::<CYCLES>::truth(seed, has_margin, has_hints), Guess::Noise);
        for (index, setup) in setups().into_iter().enumerate() {
            check_solver(&truth, 12, setup.clone(), (index == 2).then_some(5_000));
            exact += check_searcher(&truth, 12, setup.clone(), noise, true);
            exact +=
                check_searcher(&truth, 6, setup.selectivity(Selectivity::default()), noise, false);
        }
    }
    assert!(exact > 100, "only {exact} exact scores were checked");
}

#[test]
fn random_games_with_double_moves_get_their_true_values() {
    for has_margin in [false, true] {
        check_graphs::<false>(has_margin, false);
        check_graphs::<false>(has_margin, true);
    }
}

#[test]
fn random_games_with_cycles_get_their_true_values() {
    for has_margin in [false, true] {
        check_graphs::<true>(has_margin, false);
        check_graphs::<true>(has_margin, true);
    }
}

#[test]
fn kalah_is_solved_for_the_margin() {
    let truth = Truth::of(&Kalah::<true>::new(2));
    for setup in &setups()[..2] {
        check_solver(&truth, 200, setup.clone(), None);
        assert!(check_searcher(&truth, 200, setup.clone(), Stores::ALL_MOVES, true) > 200);
    }
}

#[test]
fn kalah_is_solved_for_the_quickest_win_even_if_it_declares_nothing() {
    let truth = Truth::of(&Kalah::<false>::new(2));
    check_solver(&truth, 200, SearcherBuilder::new().table_megabytes(1), None);
    let setup = SearcherBuilder::new().table_megabytes(1);
    assert!(check_searcher(&truth, 200, setup, Kalah::lead, true) > 200);
}

/// Plain minimax, which goes on past the horizon while the evaluator finds the position noisy.
fn quiescent_value(position: &Kalah<true>, depth: i32) -> Score {
    let mut evaluator = kalah::Captures;
    if position.outcome().is_some() || depth <= -2 || (depth <= 0 && evaluator.is_quiet(position)) {
        return evaluator.score(position);
    }
    let value = |mv| {
        let child = position.after(mv);
        quiescent_value(&child, depth - 1).for_mover(position, &child)
    };
    position.move_list().into_iter().map(value).max().unwrap()
}

#[test]
fn noisy_positions_are_searched_past_the_horizon() {
    // A position may come at two depths, so only a table too small to matter gives minimax's value.
    let setup = SearcherBuilder::new().table_megabytes(0);
    let mut quiescent = setup.clone().build(kalah::Captures).unwrap();
    let mut plain = setup.build(Stores::ALL_MOVES).unwrap();
    let mut changed = 0;
    for (root, depth) in Truth::of(&Kalah::new(2)).sample(150).iter().zip([1, 2, 3].repeat(50)) {
        quiescent.clear();
        let score = quiescent.search(root, &Limits::new().depth(depth)).unwrap().score;
        assert_eq!(score, quiescent_value(root, depth as i32), "{root:?} to depth {depth}");
        changed +=
            usize::from(score != plain.search(root, &Limits::new().depth(depth)).unwrap().score);
    }
    assert!(changed > 10, "quiescence changed only {changed} values");
}

#[test]
fn three_mens_morris_is_drawn_by_repetition_and_the_table_stays_true() {
    let truth = Truth::of(&Morris::default());
    assert_eq!(truth.value(&Morris::default()), Score::DRAW);
    for setup in &setups()[..2] {
        check_solver(&truth, 40, setup.clone(), None);
        assert!(check_searcher(&truth, 100, setup.clone(), NoEvaluation, true) > 50);
    }
}

#[test]
fn a_solve_that_is_stopped_before_it_begins_claims_nothing() {
    let stop = StopHandle::new();
    stop.stop();
    let mut solver = SearcherBuilder::new().table_megabytes(1).build_solver(NoEvaluation).unwrap();
    let proof =
        solver.solve(&Kalah::<true>::new(4), Goal::Exact, &Limits::new().stop(stop)).unwrap();
    assert_eq!((proof.complete, proof.sign()), (false, None));
}

#[test]
fn a_search_that_is_kept_from_some_root_moves_proves_nothing() {
    let mut searcher = SearcherBuilder::new().table_megabytes(1).build(Stores::FIRST_MOVE).unwrap();
    assert!(!searcher.search(&Kalah::new(2), &Limits::new()).unwrap().proven);
}

#[test]
fn a_long_game_is_solved_and_one_too_long_is_given_up() {
    let mut solver = SearcherBuilder::new().table_megabytes(1).build_solver(NoEvaluation).unwrap();
    let mut solve =
        |matches, goal| solver.solve(&Heap(matches, Side::First), goal, &Limits::new()).unwrap();
    assert_eq!(solve(601, Goal::Exact).score().and_then(Score::plies_to_end), Some(301));
    let endless = solve(60_000, Goal::Winner);
    assert_eq!((endless.complete, endless.sign()), (false, None));
}

/// Two points of margin are more than a score can hold.
#[derive(Clone)]
struct Extravagant;

impl Evaluator<Kalah<true>> for Extravagant {
    const SCORE_PER_POINT: Option<i32> = Some(20_000);

    fn evaluate(&mut self, _: &Kalah<true>) -> Score {
        Score::DRAW
    }
}

#[test]
fn a_margin_too_large_for_a_score_proves_only_the_winner() {
    let truth = Truth::of(&Kalah::<true>::new(2));
    let root = truth.sample(200).into_iter().find(|root| truth.value(root).value() > 1).unwrap();
    let mut searcher = SearcherBuilder::new().table_megabytes(1).build(Extravagant).unwrap();
    let report = searcher.search(&root, &Limits::new()).unwrap();
    assert_eq!(
        (report.score > Score::DRAW, report.proven, report.winner_only),
        (true, false, true)
    );
}
