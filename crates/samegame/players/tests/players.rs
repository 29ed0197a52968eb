//! The built-in `SameGame` players.

use std::time::Duration;

use tilewright::samegame::{Move, Position, bench_positions};
use tilewright::search::{Clock, Limits, Report};
use tilewright::{Game, SplitMix};
use tilewright_tests::players::{check_players, player};

#[test]
fn every_player_keeps_to_its_limits() {
    check_players(&bench_positions()[..1], 30_000);
}

#[test]
fn the_bench_signature_is_pinned() {
    assert_eq!(tilewright::samegame::bench().nodes, 148_273);
}

fn best_score(position: &Position) -> u32 {
    let score = |mv| {
        let mut after = *position;
        after.try_play(mv).unwrap() + best_score(&after)
    };
    position.move_list().into_iter().map(score).max().unwrap_or_default()
}

/// The points of the report's line, which must be a whole game.
fn replayed(mut position: Position, report: &Report<Move>) -> u32 {
    let score = report.lines[0].moves.iter().map(|&mv| position.try_play(mv).unwrap()).sum();
    assert_eq!(position.count_moves(), 0);
    score
}

#[test]
fn small_boards_are_solved_exactly() {
    let mut random = SplitMix::new(1);
    for (columns, rows, colours) in [(4, 4, 2), (5, 4, 3), (4, 5, 4), (18, 1, 2), (5, 5, 8)] {
        let position = Position::random(columns, rows, colours, &mut random);
        let report = player("default").choose(&position, &Limits::new()).unwrap();
        assert_eq!((replayed(position, &report), report.proven), (best_score(&position), true));
    }
}

#[test]
fn a_large_board_gets_a_whole_game() {
    let position = Position::random(24, 12, 8, &mut SplitMix::new(2));
    let report = player("default:threads=2").choose(&position, &Limits::new().depth(2)).unwrap();
    assert_eq!(replayed(position, &report) as i32, report.score.value());
}

#[test]
fn a_plan_that_is_followed_never_gets_worse() {
    let (mut bot, mut position) = (player("default"), Position::default());
    let (mut promised, mut score, mut limits) = (0, 0, Limits::new().nodes(50_000));
    while let Ok(report) = bot.choose(&position, &limits) {
        assert!(score + replayed(position, &report) >= promised);
        promised = score + report.score.value() as u32;
        score += position.try_play(report.best_move).unwrap();
        limits = Limits::new().nodes(1);
    }
    assert_eq!(score, promised);
}

#[test]
fn with_its_clock_spent_it_follows_its_plan_without_a_search() {
    let (mut bot, mut position) = (player("default"), Position::default());
    let spent = Limits::new().clock(Clock::new(Duration::from_millis(20), Duration::ZERO));
    let plan = bot.choose(&position, &spent).unwrap().lines.remove(0).moves;
    for mv in plan {
        let report = bot.choose(&position, &spent).unwrap();
        assert_eq!((report.best_move, report.nodes), (mv, 0));
        position = position.after(mv);
    }
}

#[test]
fn a_report_counts_points_past_the_greatest_score() {
    let position = Position::new(15, 15, |_| Some(0)).unwrap();
    let report = player("default").choose(&position, &Limits::new()).unwrap();
    assert_eq!((report.score.value(), report.points), (30_000, Some(223 * 223 + 1000)));
    assert_eq!(report.value_of(report.lines[0].score), 50_729);
}

#[test]
fn a_rest_that_is_solved_exactly_proves_nothing_of_the_whole() {
    let position = Position::random(10, 10, 4, &mut SplitMix::new(3));
    let report = player("default").choose(&position, &Limits::new().nodes(200_000)).unwrap();
    assert!(!report.proven);
    assert_eq!(Some(replayed(position, &report)), report.points);
}

#[test]
fn each_game_that_is_reported_is_whole_and_better_than_the_last() {
    let position = Position::random(12, 12, 5, &mut SplitMix::new(4));
    for spec in ["default", "default:threads=2"] {
        let (mut scores, limits) = (Vec::new(), Limits::new().nodes(300_000));
        let mut hear = |report: &Report<Move>| scores.push(replayed(position, report));
        let report = player(spec).think(&position, &limits, &mut hear).unwrap();
        assert!(scores.len() > 2 && scores.is_sorted_by(|a, b| a < b), "{scores:?}");
        assert_eq!(scores.last().copied(), report.points);
        assert!((290_000..330_000).contains(&report.nodes), "{}", report.nodes);
    }
}

#[test]
fn more_nodes_do_not_cost_a_small_board_its_proof() {
    let position: Position = "012301/230112/102330/321021/013210/220133".parse().unwrap();
    for nodes in [40_000, 100_000, 200_000] {
        assert!(player("default").choose(&position, &Limits::new().nodes(nodes)).unwrap().proven);
    }
}

#[test]
fn a_depth_ends_the_search_and_a_lack_of_memory_does_not() {
    let nodes = |spec, limits| player(spec).choose(&Position::default(), &limits).unwrap().nodes;
    assert!(nodes("default", Limits::new().depth(2).nodes(u64::MAX)) < 50_000);
    assert!(nodes("default:hash=0", Limits::new().nodes(100_000)) >= 100_000);
}
