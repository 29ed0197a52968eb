//! Limits, reproducibility and the pinned values of the Tetress players.

use std::sync::Arc;
use std::time::Duration;

use tilewright::search::{Clock, GameOver, Limits, Report, SearcherBuilder, StopHandle};
use tilewright::tetress::{Move, PlainEvaluator, Position, bench_positions};
use tilewright::{Game, Player, Roster};

fn player(spec: &str) -> Box<dyn Player<Position>> {
    Position::player(&spec.parse().unwrap(), &mut |warning| panic!("{warning}")).unwrap()
}

fn timeless(mut report: Report<Move>) -> Report<Move> {
    report.elapsed = Duration::ZERO;
    report
}

#[test]
fn every_player_has_a_legal_move_however_little_it_may_spend() {
    let stopped = StopHandle::new();
    stopped.stop();
    let limits = [
        Limits::new().time(Duration::ZERO),
        Limits::new().clock(Clock::new(Duration::ZERO, Duration::ZERO)),
        Limits::new().nodes(0),
        Limits::new().depth(0).lines(usize::MAX),
        Limits::new().stop(stopped),
    ];
    for name in Position::PLAYERS.iter().chain(&["default:threads=2", "default:level=1"]) {
        let mut player = player(name);
        for position in bench_positions().iter().chain([&Position::default()]) {
            for limits in &limits {
                assert!(position.is_legal(player.choose(position, limits).unwrap().best_move));
            }
        }
    }
}

#[test]
fn a_finished_game_has_no_move() {
    let finished: Position = format!("{} r 150", ["..........."; 11].join("/")).parse().unwrap();
    for name in Position::PLAYERS {
        assert_eq!(player(name).choose(&finished, &Limits::new()), Err(GameOver));
    }
}

#[test]
fn one_thread_is_reproducible_after_a_new_game() {
    let positions = bench_positions();
    for name in Position::PLAYERS {
        let mut player = player(name);
        let mut run = || -> Vec<_> {
            player.new_game(3);
            let limits = Limits::new().nodes(30_000);
            positions.iter().map(|p| timeless(player.choose(p, &limits).unwrap())).collect()
        };
        let first = run();
        assert!(first.iter().all(|report| report.nodes < 31_000));
        assert_eq!(first, run(), "{name}");
    }
}

#[test]
fn the_table_is_kept_between_moves() {
    let (mut plain, position, limits) =
        (player("plain"), bench_positions()[4], Limits::new().depth(4));
    let first = plain.choose(&position, &limits).unwrap();
    let again = plain.choose(&position, &limits).unwrap();
    assert_eq!(again.score, first.score);
    assert!(again.nodes < first.nodes / 2);
}

#[test]
fn progress_comes_each_iteration_and_can_stop_the_search() {
    let stop = StopHandle::new();
    let mut depths = Vec::new();
    let limits = Limits::new().stop(stop.clone());
    let report = player("plain:threads=2").think(&bench_positions()[0], &limits, &mut |report| {
        depths.push(report.depth);
        if report.depth == 3 {
            stop.stop();
        }
    });
    assert_eq!((depths, report.unwrap().depth), (vec![1, 2, 3], 3));
}

#[test]
fn symmetric_first_moves_are_searched_once() {
    let limits = Limits::new().depth(1).lines(99);
    // I, O, T, S and L are the only tetrominoes up to rotation and reflection.
    assert_eq!(player("plain").choose(&Position::default(), &limits).unwrap().lines.len(), 5);
}

#[test]
fn the_caller_may_bring_a_pool_and_search_from_inside_it() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let mut searcher =
        SearcherBuilder::new().pool(pool.clone()).build(PlainEvaluator::default()).unwrap();
    let (position, limits) = (bench_positions()[4], Limits::new().depth(4));
    let alone = player("plain").choose(&position, &limits).unwrap().score;
    assert_eq!(searcher.search(&position, &limits).unwrap().score, alone);
    assert_eq!(pool.install(|| searcher.search(&position, &limits)).unwrap().score, alone);
}

#[test]
fn the_values_of_plain_are_pinned() {
    let mut plain = player("plain");
    let value = |position: &Position| {
        plain.new_game(0);
        plain.choose(position, &Limits::new().depth(3)).unwrap().score.value()
    };
    let values: Vec<_> = bench_positions().iter().map(value).collect();
    assert_eq!(values, [153, 21, 33, 24, 1, -1, 129, 34, 6]);
}

/// A change to search or evaluation changes this number, and gives the new one in its commit.
#[test]
fn the_bench_signature_is_pinned() {
    assert_eq!(Position::bench().nodes, 2_408_667);
}
