//! Time to depth: against the `minimax` crate, and on two threads against one.

mod peer;

use std::cell::LazyCell;
use std::time::Duration;

use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};
use tilewright::search::{Limits, Score};
use tilewright::tetress::{Move, Position};
use tilewright::{Game, Outcome, Player, TwoPlayer};
use tilewright_benches::{Comparison, player, stages, timed};

/// Our rules and the `plain` evaluation, as the `minimax` crate wants them.
struct Peer;

impl minimax::Game for Peer {
    type S = Position;
    type M = Move;

    fn generate_moves(position: &Position, moves: &mut Vec<Move>) -> Option<Winner> {
        position.for_each_move(|mv| moves.push(mv));
        if moves.is_empty() { Self::get_winner(position) } else { None }
    }

    fn apply(position: &mut Position, mv: Move) -> Option<Position> {
        Some(position.after(mv))
    }

    fn get_winner(position: &Position) -> Option<Winner> {
        position.outcome().map(|outcome| match outcome {
            Outcome::Win(side) if side == position.side_to_move() => Winner::PlayerToMove,
            Outcome::Win(_) => Winner::PlayerJustMoved,
            Outcome::Draw => Winner::Draw,
        })
    }

    fn zobrist_hash(position: &Position) -> u64 {
        position.key()
    }

    fn table_index(mv: Move) -> u16 {
        Position::move_index(mv)
    }

    fn max_table_index() -> u16 {
        Move::COUNT as u16 - 1
    }
}

impl minimax::Evaluator for Peer {
    type G = Self;

    fn evaluate(&self, position: &Position) -> i16 {
        let mobility = position.mobility();
        mobility.mover as i16 - mobility.opponent as i16 + 2 * position.lead()
    }
}

/// The peer's time for all positions, having checked its values against ours.
fn peer_time(options: IterativeOptions, cases: &[(Position, Score)], depth: u32) -> Duration {
    let search = |(position, score): &(Position, Score)| {
        let mut peer = IterativeSearch::new(Peer, options);
        peer.set_max_depth(depth as u8);
        let time = timed(|| peer.choose_move(position));
        let decisive = score.plies_to_end().map(|plies| plies.signum() * i32::from(i16::MAX));
        assert_eq!(i32::from(peer.root_value()), decisive.unwrap_or(score.value()));
        time
    };
    cases.iter().map(search).sum()
}

fn our_time(player: &mut dyn Player<Position>, positions: &[Position], depth: u32) -> Duration {
    let search = |position| {
        player.new_game(0);
        timed(|| player.choose(position, &Limits::new().depth(depth)))
    };
    positions.iter().map(search).sum()
}

fn against_minimax(comparison: &mut Comparison, stage: &str, positions: &[Position], depth: u32) {
    let mut plain = player("plain");
    let with_value = |position: &Position| {
        plain.new_game(0);
        (*position, plain.choose(position, &Limits::new().depth(depth)).unwrap().score)
    };
    let cases: Vec<_> = positions.iter().map(with_value).collect();
    let name = format!("{stage}, depth {depth}");
    let best = LazyCell::new(|| {
        let settings = peer::settings(16).into_iter();
        let (words, best) =
            settings.min_by_key(|(_, options)| peer_time(*options, &cases, depth)).unwrap();
        println!("the peer's best settings for {name}: {words}");
        best
    });
    let ours = || our_time(&mut *plain, positions, depth);
    comparison.compare("minimax crate", &name, || peer_time(*best, &cases, depth), ours);
}

fn two_threads(comparison: &mut Comparison, stage: &str, positions: &[Position], depth: u32) {
    let (mut one, mut two) = (player("plain:threads=1"), player("plain:threads=2"));
    let name = format!("{stage}, depth {depth}");
    comparison.compare(
        "two threads",
        &name,
        || our_time(&mut *one, positions, depth),
        || our_time(&mut *two, positions, depth),
    );

    // Two cores may share much of one, so this shows the most that two threads could gain.
    let (mut first, mut second) = (player("plain"), player("plain"));
    let both_at_once = || {
        std::thread::scope(|scope| {
            let other = scope.spawn(|| our_time(&mut *first, positions, depth));
            (our_time(&mut *second, positions, depth) + other.join().unwrap()) / 4
        })
    };
    let alone = || our_time(&mut *one, positions, depth);
    comparison.compare("two separate searches", &name, alone, both_at_once);
}

fn main() {
    let mut comparison = Comparison::default();
    // An odd depth ends in batches and an even one in single evaluations, so both are measured.
    for ((stage, positions), depth) in stages().into_iter().zip([3, 4, 4]) {
        against_minimax(&mut comparison, stage, &positions, depth);
        against_minimax(&mut comparison, stage, &positions, depth + 1);
        two_threads(&mut comparison, stage, &positions, depth + 1);
    }
    comparison.finish();
}
