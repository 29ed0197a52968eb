//! Move generation and play never touch the heap.

use std::hint::black_box;

use tilewright::{Game, TwoPlayer, perft};
use tilewright_tests::random_game;
use tilewright_tetress::Position;

#[test]
fn tetress_generates_counts_and_plays_without_allocating() {
    let positions: Vec<Position> = random_game(Position::default(), 1).collect();
    // The first use of a kernel reads the environment to pick a vector path.
    black_box(perft(&positions[2], 2));

    let heap = allocation_counter::measure(|| {
        for position in &positions {
            black_box((position.mobility(), position.outcome(), position.count_replies()));
            for mv in position.legal_moves() {
                let mut next = *position;
                black_box((next.try_play(mv).is_ok(), next.try_play(mv).is_ok(), next.key()));
            }
        }
        black_box(perft(&positions[10], 3));
    });
    assert_eq!(heap.count_total, 0);
    assert_eq!(
        allocation_counter::measure(|| drop(black_box(positions[0].move_list())))
            .count_total
            .min(1),
        1
    );
}
