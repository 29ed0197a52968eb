//! A generator of one's own beside ours, in each phase of Tetress. Copy it, and replace `my_moves`.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use tilewright::Game;
use tilewright::movegen::Phase;
use tilewright::tetress::{self, Move, Position};

fn my_moves(position: &Position) -> Vec<Move> {
    Move::all().filter(|&mv| position.is_legal(mv)).collect()
}

fn list_moves(criterion: &mut Criterion) {
    let suite = tetress::suite();
    let check = suite.check_moves(my_moves);
    assert!(check.failure.is_none(), "{check}");

    let mut group = criterion.benchmark_group("list moves");
    for phase in Phase::ALL {
        // Many positions, so that the processor cannot learn the branches of one.
        let positions = suite.phase(phase, 100, 1);
        let moves: usize = positions.iter().map(Game::count_moves).sum();
        group.throughput(Throughput::Elements(moves as u64));
        let generators: [(_, fn(&_) -> _); 2] = [("ours", Position::move_list), ("mine", my_moves)];
        for (name, generator) in generators {
            group.bench_function(BenchmarkId::new(name, phase), |bencher| {
                bencher.iter(|| {
                    for position in &positions {
                        black_box(generator(black_box(position)));
                    }
                });
            });
        }
    }
    group.finish();
}

criterion_group!(benches, list_moves);
criterion_main!(benches);
