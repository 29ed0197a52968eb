//! Connect Four: solving against the `minimax` crate, and on two threads against one.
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

/// Each position, and its value by the solver.
type Cases = [(Position, Score)];

/// The peer's time to deepen to the end, having checked its winners against ours.
fn peer_time<const HINTS: bool>(options: IterativeOptions, cases: &Cases) -> Duration {
    let search = |(position, score): &(Position, Score)| {
        let mut peer = IterativeSearch::new(Peer::<HINTS>, options);
        peer.set_max_depth(position.plies_left().unwrap_or_default() as u8);
        let time = timed(|| peer.choose_move(position));
        assert_eq!(i32::from(peer.root_value().signum()), score.value().signum(), "{position}");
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

fn against_minimax<const HINTS: bool>(comparison: &mut Comparison, set: &str, cases: &Cases) {
    let group = if HINTS { "minimax crate with our hints" } else { "minimax crate" };
    let best = LazyCell::new(|| {
        let settings = peer::settings(MEGABYTES).into_iter();
        let sample = &cases[..cases.len() / 2];
        let (words, best) =
            settings.min_by_key(|(_, options)| peer_time::<HINTS>(*options, sample)).unwrap();
        println!("the best settings of the {group} for {set}: {words}");
        best
    });
    let mut solver = solver(1);
    comparison.compare(
        group,
        set,
        || peer_time::<HINTS>(*best, cases),
        || our_time(&mut solver, cases),
    );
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
    for (set, count) in [("middle-easy", 60), ("middle-medium", 16)] {
        let cases = read(folder.as_ref(), set, count);
        against_minimax::<false>(&mut comparison, set, &cases);
        against_minimax::<true>(&mut comparison, set, &cases);
    }
    for (set, count) in [("middle-medium", 200), ("begin-medium", 10)] {
        let (cases, mut one, mut two) = (read(folder.as_ref(), set, count), solver(1), solver(2));
        let (alone, shared) = (|| our_time(&mut one, &cases), || our_time(&mut two, &cases));
        comparison.compare("two threads on each position", set, alone, shared);
    }
    comparison.finish();
}
