//! The table, threads and progress of a search, on Tetress.

use std::sync::Arc;

use tilewright::search::{Limits, SearcherBuilder, StopHandle};
use tilewright::tetress::{PlainEvaluator, Position, bench_positions};
use tilewright_tests::players::player;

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
