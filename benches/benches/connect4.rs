//! Connect Four: solving and searching against the `minimax` crate, and on two threads against one.
//!
//! The positions are Pascal Pons's sets, in the folder `connect4` of `TILEWRIGHT_SHARED`.

mod peer;
#[path = "../../crates/tool/examples/connect4/rules.rs"]
pub mod rules;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use rules::{Column, Position};
use tilewright::search::{Goal, Limits, NoEvaluation, Score, SearcherBuilder, Solver};
use tilewright::{Game, Outcome, TwoPlayer};
use tilewright_benches::{Comparison, is_benchmarking, timed};

const MEGABYTES: usize = 16;

const DEPTH: u32 = 12;

/// The stones in the middle column and in the middle three: the mover's less the other side's.
fn evaluation(position: &Position) -> i32 {
    let worth = |stones: u64| {
        2 * (stones & 0x7F << 21).count_ones() + (stones & 0x1F_FFFF << 14).count_ones()
    };
    let mover = position.side_to_move();
    worth(position.stones(mover)) as i32 - worth(position.stones(!mover)) as i32
}

/// Our rules and evaluation, as the `minimax` crate wants them. It has no hooks, so with `HINTS`
/// its moves come already pruned and ordered by ours. Without, they come from the centre out.
struct Peer<const HINTS: bool>;

impl<const HINTS: bool> minimax::Game for Peer<HINTS> {
    type S = Position;
    type M = Column;

    fn generate_moves(position: &Position, moves: &mut Vec<Column>) -> Option<Winner> {
        if HINTS {
            let mut ranked = [None; rules::COLUMNS];
            position.for_each_move(|mv| {
                if !position.can_skip(mv) {
                    ranked[mv.index()] = Some((Reverse(position.move_priority(mv)), mv.index()));
                }
            });
            ranked.sort_unstable();
            let columns = ranked.into_iter().flatten();
            moves.extend(columns.filter_map(|(_, index)| Position::move_at(index as u16)));
        } else {
            let columns = [3, 2, 4, 1, 5, 0, 6].into_iter().filter_map(Position::move_at);
            moves.extend(columns.filter(|&mv| position.is_legal(mv)));
        }
        Self::get_winner(position)
    }

    fn apply(position: &mut Position, mv: Column) -> Option<Position> {
        Some(position.after(mv))
    }

    fn get_winner(position: &Position) -> Option<Winner> {
        let winner =
            |outcome| if outcome == Outcome::Draw { Winner::Draw } else { Winner::PlayerJustMoved };
        position.outcome().map(winner)
    }

    fn zobrist_hash(position: &Position) -> u64 {
        position.key()
    }

    fn table_index(mv: Column) -> u16 {
        Position::move_index(mv)
    }

    fn max_table_index() -> u16 {
        rules::COLUMNS as u16 - 1
    }
}

impl<const HINTS: bool> minimax::Evaluator for Peer<HINTS> {
    type G = Self;

    fn evaluate(&self, position: &Position) -> i16 {
        evaluation(position) as i16
    }
}

/// Each position, and our value for it.
type Cases = [(Position, Score)];

/// The peer's time to deepen to `depth` or to the end, having checked what values it can. It stops
/// at any win, where our solver goes on to the exact distance.
fn peer_time<const HINTS: bool>(
    options: IterativeOptions,
    cases: &Cases,
    depth: Option<u32>,
) -> Duration {
    let search = |(position, score): &(Position, Score)| {
        let mut peer = IterativeSearch::new(Peer::<HINTS>, options);
        peer.set_max_depth(depth.or(position.plies_left()).unwrap_or_default() as u8);
        let time = timed(|| peer.choose_move(position));
        // Skipping moves at the horizon changes an estimate.
        if depth.is_none() || !HINTS {
            let value = i32::from(peer.root_value()).clamp(-1_000, 1_000);
            assert_eq!(value, score.value().clamp(-1_000, 1_000), "{position}");
        }
        time
    };
    cases.iter().map(search).sum()
}

fn solver(threads: usize) -> Solver<Position> {
    let setup = SearcherBuilder::new().table_megabytes(MEGABYTES).threads(threads);
    setup.build_solver(NoEvaluation).unwrap()
}

fn our_time(solver: &mut Solver<Position>, cases: &Cases) -> Duration {
    let solve = |(position, score): &(Position, Score)| {
        solver.clear();
        assert_eq!(
            solver.solve(position, Goal::Exact, &Limits::new()).unwrap().score(),
            Some(*score)
        );
    };
    timed(|| cases.iter().for_each(solve))
}

/// Compares with the settings that are the peer's best on `sample`.
fn against_minimax<const HINTS: bool>(
    comparison: &mut Comparison,
    name: &str,
    [cases, sample]: [&Cases; 2],
    depth: Option<u32>,
    ours: impl FnMut() -> Duration,
) {
    let group = if HINTS { "minimax with hints" } else { "minimax crate" };
    let best = LazyCell::new(|| {
        let settings = peer::settings(MEGABYTES).into_iter();
        let (words, best) = settings
            .min_by_key(|(_, options)| peer_time::<HINTS>(*options, sample, depth))
            .unwrap();
        println!("the best settings for {group}, {name}: {words}");
        best
    });
    comparison.compare(group, name, || peer_time::<HINTS>(*best, cases, depth), ours);
}

fn to_a_depth(comparison: &mut Comparison, positions: &Cases) {
    let mut searcher = SearcherBuilder::new().table_megabytes(MEGABYTES).build(evaluation).unwrap();
    let mut search = |&(position, _): &(Position, Score)| {
        searcher.clear();
        let report = searcher.search(&position, &Limits::new().depth(DEPTH)).unwrap();
        ((position, report.score), report.elapsed)
    };
    let cases: Vec<_> = positions.iter().map(|case| search(case).0).collect();
    let mut ours = || cases.iter().map(|case| search(case).1).sum();
    against_minimax::<false>(comparison, "depth 12", [&cases; 2], Some(DEPTH), &mut ours);
    against_minimax::<true>(comparison, "depth 12", [&cases; 2], Some(DEPTH), &mut ours);
}

fn read(folder: &Path, set: &str, count: usize) -> Vec<(Position, Score)> {
    let text = std::fs::read_to_string(folder.join("connect4").join(set)).unwrap();
    let mut solver = solver(1);
    let case = |line: &str| {
        let position = line.split(' ').next().unwrap_or_default().parse().unwrap();
        (position, solver.solve(&position, Goal::Exact, &Limits::new()).unwrap().lower)
    };
    text.lines().take(count).map(case).collect()
}

fn main() {
    let Some(folder) = std::env::var_os("TILEWRIGHT_SHARED").filter(|_| is_benchmarking()) else {
        return eprintln!("skipped: the Connect Four benchmark needs TILEWRIGHT_SHARED");
    };
    let mut comparison = Comparison::default();
    let easy = read(folder.as_ref(), "middle-easy", 60);
    let (medium, mut alone) = (read(folder.as_ref(), "middle-medium", 8), solver(1));
    for (set, cases) in [("middle-easy", &easy), ("middle-medium", &medium)] {
        let mut ours = || our_time(&mut alone, cases);
        against_minimax::<false>(&mut comparison, set, [cases, &easy[..30]], None, &mut ours);
        against_minimax::<true>(&mut comparison, set, [cases, &easy[..30]], None, &mut ours);
    }
    to_a_depth(&mut comparison, &read(folder.as_ref(), "begin-medium", 6));
    for (set, count) in [("middle-medium", 200), ("begin-medium", 10)] {
        let (cases, mut one, mut two) = (read(folder.as_ref(), set, count), solver(1), solver(2));
        let (alone, shared) = (|| our_time(&mut one, &cases), || our_time(&mut two, &cases));
        comparison.compare("two threads on each position", set, alone, shared);
    }
    comparison.finish();
}
