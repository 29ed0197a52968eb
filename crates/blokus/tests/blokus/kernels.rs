//! Every vector path gives the same moves, and none touches the heap.

use std::hint::black_box;

use tilewright_blokus::{Bitboard, Classic, Duo, Frontier, Move, Pieces, Position, Variant};
use tilewright_core::{Game, SplitMix, TwoPlayer, perft};
use tilewright_simd::VectorPath;
use tilewright_tests::random_game;

/// Scatterings of every density, up to the whole board.
fn frontiers<V: Variant>() -> impl Iterator<Item = Frontier<V>> {
    let mut random = SplitMix::new(5);
    (0..=20).map(move |density| Frontier {
        free: Bitboard::FULL.iter().filter(|_| random.below(20) < density).collect(),
        corners: Bitboard::FULL.iter().filter(|_| random.below(20) < density).collect(),
        pieces: Pieces::ALL.iter().filter(|_| random.below(20) < 10 + density).collect(),
    })
}

fn check_paths<V: Variant>() {
    let all_moves: Vec<Move<V>> = (0..=u16::MAX).filter_map(Position::move_at).collect();
    let game: Vec<_> = random_game(Position::<V>::default(), 9).collect();
    let results = |path: &VectorPath| -> Vec<_> {
        path.activate();
        for frontier in frontiers() {
            let allowed: Vec<_> =
                all_moves.iter().copied().filter(|&mv| frontier.allows(mv)).collect();
            let (placements, mut visited) = (frontier.placements(), Vec::new());
            placements.for_each(|mv| visited.push(mv));
            assert_eq!(visited, allowed, "{path}");
            assert!(placements.iter().eq(visited), "{path}");
            assert_eq!([frontier.count(), placements.len()], [allowed.len(); 2], "{path}");
            assert_eq!([!frontier.is_open(), placements.is_empty()], [allowed.is_empty(); 2]);
            let covered_by = |size| {
                let large = allowed.iter().filter(|mv| mv.cells().len() >= size);
                large.fold(Bitboard::EMPTY, |cells, mv| cells | mv.mask())
            };
            let cover = frontier.cover();
            assert_eq!(
                [cover.any, cover.by_four, cover.by_five],
                [1, 4, 5].map(covered_by),
                "{path}"
            );
            assert_eq!(
                cover.pieces,
                allowed.iter().filter_map(|mv| mv.piece()).collect(),
                "{path}"
            );
            for index in [0, allowed.len() / 3, allowed.len().saturating_sub(1), allowed.len()] {
                assert_eq!(placements.get(index), allowed.get(index).copied(), "{path}");
            }
        }
        game.iter().map(|at| (at.move_list(), at.count_moves(), at.count_replies())).collect()
    };
    let (scalar, vector_paths) = VectorPath::available().split_first().unwrap();
    let expected = results(scalar);
    for path in vector_paths {
        assert_eq!(results(path), expected, "{path}");
    }
}

/// The active path is global, so no other test may switch it.
#[test]
fn every_vector_path_agrees_with_the_scalar_one() {
    let active = VectorPath::active();
    check_paths::<Duo>();
    check_paths::<Classic>();
    active.activate();
}

#[test]
fn generating_counting_and_playing_do_not_allocate() {
    let game: Vec<_> = random_game(Position::<Duo>::default(), 1).collect();
    let heap = allocation_counter::measure(|| {
        for position in &game {
            black_box((position.count_moves(), position.outcome(), position.plies_left()));
            position.for_each_move(|mv| {
                let mut next = *position;
                black_box((next.try_play(mv).is_ok(), next.try_play(mv).is_ok(), next.key()));
            });
        }
        black_box((perft(&game[16], 3), perft(&Position::<Classic>::default(), 3)));
    });
    assert_eq!(heap.count_total, 0);
    assert!(allocation_counter::measure(|| drop(black_box(game[0].move_list()))).count_total > 0);
}
