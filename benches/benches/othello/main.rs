//! Solving Othello's endings: with `margin_bound` and without, and on two threads against one.
//!
//! `TILEWRIGHT_OTHELLO` names a file with a position on each line. After a semicolon it may have a
//! best move and its margin, as the FFO tests do: `…X; h5:+6`. Without it the endings are seeded.

pub mod rules;

use std::time::Duration;

use rules::Position;
use tilewright::search::{Evaluator, Goal, Limits, NoEvaluation, Score, SearcherBuilder};
use tilewright::{Game, SplitMix, TwoPlayer};
use tilewright_benches::is_benchmarking;

/// Each set is solved this many times, by turns, and the least time counts.
const ROUNDS: usize = 3;

/// Keeps the game's `margin_bound` from the solver, which leaves it `move_priority` alone.
#[derive(Clone)]
struct PriorityOnly;

impl Evaluator<Position> for PriorityOnly {
    fn evaluate(&mut self, _: &Position) -> Score {
        Score::DRAW
    }

    fn margin_bound(&mut self, _: &Position, _: i32) -> Option<i32> {
        None
    }
}

/// A position, and its margin once that is known.
type Ending = (Position, Option<i32>);

fn read(text: &str) -> Vec<Ending> {
    let ending = |line: &str| {
        let mut fields = line.split(';');
        let position = fields.next().unwrap_or_default().parse();
        let margin = fields.next().and_then(|best| best.split_once(':'));
        let margin = margin.map(|(_, margin)| margin.trim().parse().expect(line));
        (position.unwrap_or_else(|error| panic!("{error}")), margin)
    };
    text.lines().filter(|line| !line.trim().is_empty()).map(ending).collect()
}

/// Endings with 18 empty cells, from games in which each move is the better of two at random.
fn seeded() -> Vec<Ending> {
    let ending = |seed| {
        let (mut position, mut random) = (Position::default(), SplitMix::new(seed));
        while position.empty().count_ones() > 18 && position.outcome().is_none() {
            let moves = position.move_list();
            let children = [(); 2].map(|()| position.after(moves[random.below(moves.len())]));
            position = children.into_iter().min_by_key(rules::mobility_and_corners)?;
        }
        position.outcome().is_none().then_some((position, None))
    };
    (0..20).filter_map(ending).collect()
}

/// The time and the nodes for all the endings, each with an empty table.
fn solve(
    endings: &mut [Ending],
    evaluator: impl Evaluator<Position>,
    threads: usize,
) -> (Duration, u64) {
    let setup = SearcherBuilder::new().table_megabytes(64).threads(threads);
    let mut solver = setup.build_solver(evaluator).unwrap();
    let (mut time, mut nodes) = (Duration::ZERO, 0);
    for (position, margin) in endings {
        solver.clear();
        let proof = solver.solve(position, Goal::Exact, &Limits::new()).unwrap();
        let found = proof.lower.value();
        assert_eq!(found, *margin.get_or_insert(found), "{position}");
        (time, nodes) = (time + proof.elapsed, nodes + proof.nodes);
    }
    (time, nodes)
}

fn main() {
    if !is_benchmarking() {
        return;
    }
    let mut endings = std::env::var_os("TILEWRIGHT_OTHELLO").map_or_else(seeded, |path| {
        read(&std::fs::read_to_string(path).expect("TILEWRIGHT_OTHELLO names a file of text"))
    });
    let mut least = [[(Duration::MAX, 0); 2]; 2];
    for _ in 0..ROUNDS {
        for threads in [1, 2] {
            let [plain, bounded] = least.each_mut().map(|row| &mut row[threads - 1]);
            *plain = solve(&mut endings, PriorityOnly, threads).min(*plain);
            *bounded = solve(&mut endings, NoEvaluation, threads).min(*bounded);
        }
    }
    println!("{} endings", endings.len());
    for (hooks, [(one, nodes), (two, shared_nodes)]) in
        ["move_priority", "and margin_bound"].into_iter().zip(least)
    {
        let gain = one.div_duration_f64(two);
        println!(
            "{hooks:<17} one thread {one:.2?} ({nodes} nodes), \
             two {two:.2?} ({shared_nodes} nodes): {gain:.2}×"
        );
    }
}
