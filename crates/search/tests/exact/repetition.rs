//! Searches that are told of the game before their root.

use tilewright_core::{Game, Outcome, Side, SplitMix, TwoPlayer};
use tilewright_search::tree::{Guide, Shares};
use tilewright_search::{
    Children, Goal, Limits, NoEvaluation, Report, Score, SearcherBuilder, Selectivity,
};

use crate::check_report;
use crate::graph::{Graph, Guess};
use crate::rook::RookEnding;
use crate::truth::Truth;

fn setup() -> SearcherBuilder {
    SearcherBuilder::new().table_megabytes(1)
}

/// Two closures would compile the search twice.
fn ignore(_: &Report<u16>) {}

/// Plays until the game ends, or a position comes up for the third time.
fn play<G: TwoPlayer>(start: G, mut choose: impl FnMut(&G, Limits) -> G::Move) -> Outcome {
    let (mut position, mut earlier) = (start, Vec::new());
    loop {
        let limits = Limits::new().history(&earlier);
        let draw = (limits.occurrences(position.key()) >= 2).then_some(Outcome::Draw);
        if let Some(outcome) = position.outcome().or(draw) {
            return outcome;
        }
        let next = position.after(choose(&position, limits));
        earlier.push(std::mem::replace(&mut position, next));
    }
}

#[test]
fn a_selective_search_mates_with_king_and_rook() {
    let mut random = SplitMix::new(1);
    for _ in 0..30 {
        let selective = || {
            setup()
                .selectivity(Selectivity::default())
                .build(|ending: &RookEnding| ending.evaluate())
        };
        let (start, mut sides) =
            (RookEnding::random(&mut random), [(); 2].map(|()| selective().unwrap()));
        let mut promised = None;
        let outcome = play(start, |position, limits| {
            let side = position.side_to_move();
            let report = sides[side.index()].search(position, &limits.nodes(20_000)).unwrap();
            if side == Side::First {
                assert!(Some(report.score) > promised, "{start:?}: {promised:?}, then {report:?}");
                promised = report.score.is_win().then_some(report.score);
            }
            report.best_move
        });
        assert_eq!(outcome, Outcome::Win(Side::First), "{start:?}");
    }
}

/// Knows only how games end.
#[derive(Clone)]
struct Blind;

impl<G: TwoPlayer> Guide<G> for Blind {
    fn seat(&self, position: &G) -> usize {
        position.side_to_move().index()
    }

    fn uses_keys(&self) -> bool {
        true
    }

    fn result(&mut self, position: &G) -> Option<Shares> {
        let first = position.outcome()?.points(Side::First) as f32;
        Some([first, 1.0 - first, 0.0, 0.0])
    }

    fn estimate(&mut self, _: &G) -> Shares {
        [0.5, 0.5, 0.0, 0.0]
    }

    fn rank(&mut self, position: &G, children: &mut Children<G::Move>) {
        position.for_each_move(|mv| children.push(mv, Score::DRAW));
    }
}

/// Each root is searched with no history, then with one of its children seen twice, and then with
/// that child seen once, all with the same tables.
#[test]
fn only_a_third_occurrence_is_a_draw_whatever_the_tables_hold() {
    let mut changed = 0;
    for (seed, has_margin) in (0..8).zip([false, true].into_iter().cycle()) {
        let plain = Graph::<true>::truth(seed, has_margin, true);
        let mut solver = setup().build_solver(NoEvaluation).unwrap();
        let mut tree = setup().build_tree(Blind).unwrap();
        for root in plain.sample(12) {
            let mut searcher = setup().build(Guess::Margin).unwrap();
            let best = solver.solve(&root, Goal::Exact, &Limits::new()).unwrap().best_move;
            let child = root.after(best);
            if child.outcome().is_some() || child.key() == root.key() {
                continue;
            }
            let drawn = Truth::with_draws(&root, &[child.key()]);
            changed += usize::from(drawn.value(&root) != plain.value(&root));
            for (times, truth) in [(0, &plain), (2, &drawn), (1, &plain)] {
                let (limits, value) =
                    (Limits::new().history(&vec![child.clone(); times]), truth.value(&root));
                assert_eq!(solver.solve(&root, Goal::Exact, &limits).unwrap().score(), Some(value));
                let limits = limits.nodes(3_000);
                check_report(truth, &root, &searcher.search(&root, &limits).unwrap());
                let report = tree.search_with_progress(&root, &limits, ignore).unwrap();
                if report.proven {
                    assert_eq!(report.score.cmp(&Score::DRAW), value.cmp(&Score::DRAW), "{root:?}");
                }
            }
        }
    }
    assert!(changed > 20, "a repetition changed only {changed} values");
}

#[test]
fn a_win_that_the_solver_or_the_tree_has_proven_is_won() {
    let (mut random, mut proofs) = (SplitMix::new(5), 0);
    for seed in 0..8 {
        let truth = Graph::<true>::truth(seed, false, false);
        let mut solver = setup().build_solver(NoEvaluation).unwrap();
        let mut tree = setup().build_tree(Blind).unwrap();
        for (root, uses_tree) in truth.sample(24).into_iter().zip([false, true].into_iter().cycle())
        {
            let (side, mut is_proven) = (root.side_to_move(), false);
            let outcome = play(root, |position, limits| {
                if position.side_to_move() != side {
                    position.move_list()[random.below(position.count_moves())]
                } else if uses_tree {
                    let report =
                        tree.search_with_progress(position, &limits.nodes(500), ignore).unwrap();
                    is_proven |= report.proven && report.score > Score::DRAW;
                    report.best_move
                } else {
                    let proof = solver.solve(position, Goal::Winner, &limits).unwrap();
                    is_proven |= proof.lower > Score::DRAW;
                    proof.best_move
                }
            });
            assert!(!is_proven || outcome == Outcome::Win(side));
            proofs += usize::from(is_proven);
        }
    }
    assert!(proofs > 50, "only {proofs} wins were proven");
}
