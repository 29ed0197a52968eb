//! Connect Four, as its example writes it, against Pascal Pons's solved positions.

#[path = "../../../crates/tool/examples/connect4/rules.rs"]
#[expect(dead_code, reason = "the example uses the rest")]
mod rules;

use rules::Position;
use tilewright::conformance::Suite;
use tilewright::search::{Goal, Limits, NoEvaluation, Score, SearcherBuilder};
use tilewright::{Game, TwoPlayer};
use tilewright_tests::{random_game, shared};

/// Two closures would compile two searches.
fn level(_: &Position) -> i32 {
    0
}

fn minimax(position: &Position) -> Score {
    let values =
        position.move_list().into_iter().map(|mv| minimax(&position.after(mv)).for_parent());
    let end = |outcome| Score::of_outcome(outcome, position.side_to_move());
    position.outcome().map(end).or_else(|| values.max()).unwrap()
}

#[test]
fn what_the_rules_tell_the_search_is_true() {
    Suite::new(Position::default()).two_player().notation().run().unwrap();
    let mut solver = SearcherBuilder::new().build_solver(NoEvaluation).unwrap();
    let endings = (0..).filter_map(|seed| random_game(Position::default(), seed).nth(33));
    for position in endings.filter(|position| position.outcome().is_none()).take(60) {
        let proof = solver.solve(&position, Goal::Exact, &Limits::new()).unwrap();
        assert_eq!(proof.score(), Some(minimax(&position)), "{position}");
    }
}

#[test]
fn a_warm_table_does_not_lengthen_a_loss() {
    let moves = "2233572322143744675323611166";
    let mut searcher = SearcherBuilder::new().build(level).unwrap();
    searcher.search(&moves[..26].parse().unwrap(), &Limits::new().nodes(20_000)).unwrap();
    let report = searcher.search(&moves.parse().unwrap(), &Limits::new()).unwrap();
    assert_eq!((report.score, report.proven, report.winner_only), (-Score::win_in(8), true, false));
}

#[test]
fn the_published_scores_are_found_with_a_warm_table() {
    let mut solver = SearcherBuilder::new().threads(2).build_solver(NoEvaluation).unwrap();
    let mut searcher = SearcherBuilder::new().build(level).unwrap();
    for (set, count) in
        [("end-easy", 300), ("middle-easy", 100), ("begin-easy", 30), ("middle-medium", 10)]
    {
        let Some(path) = shared(&format!("connect4/{set}")) else { return };
        for line in std::fs::read_to_string(path).unwrap().lines().take(count) {
            let (moves, published) = line.split_once(' ').unwrap();
            let position = moves.parse().unwrap();
            let score = solver.solve(&position, Goal::Exact, &Limits::new()).unwrap().lower;
            // A win scores 22 less the winner's stones.
            let stones = |plies: i32| (moves.len() as i32 + plies.abs() + 1) / 2;
            let found =
                score.plies_to_end().map_or(0, |plies| plies.signum() * (22 - stones(plies)));
            assert_eq!(found.to_string(), published, "{line}");
            if set.ends_with("easy") {
                assert_eq!(
                    searcher.search(&position, &Limits::new()).unwrap().score,
                    score,
                    "{line}"
                );
            }
        }
    }
}
