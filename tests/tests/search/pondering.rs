//! Thinking on the opponent's time.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use tilewright::search::{Clock, GameOver, Limits, PonderHandle, Report, Score, StopHandle};
use tilewright::tetress::{Move, Position};
use tilewright::{Game, Player, Pondering};
use tilewright_tests::players::player;

fn first_move(position: &Position) -> Move {
    position.move_list()[0]
}

fn after_first_moves(plies: usize) -> Position {
    (0..plies).fold(Position::default(), |position, _| position.after(first_move(&position)))
}

#[test]
fn no_time_runs_out_before_a_hit_and_what_was_spent_counts_after_it() {
    let mut bot = player::<Position, _>("mobility:hash=1");
    let position = tilewright::tetress::bench_positions()[0];
    let empty_clock = Clock::new(Duration::ZERO, Duration::ZERO);
    for limits in [Limits::new().clock(empty_clock), Limits::new().time(Duration::ZERO)] {
        let hit = PonderHandle::new();
        let limits = limits.depth(9).ponder(hit.clone());
        let report = bot.think(&position, &limits, &mut |report| {
            if report.depth == 2 {
                hit.hit();
            }
        });
        assert_eq!(report.unwrap().depth, 2);
    }
}

/// Tells of each search, and expects the first move in reply to its own. From the third move on,
/// it searches until it is stopped.
struct Spy(Sender<Position>);

impl Player<Position> for Spy {
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        progress: &mut dyn FnMut(&Report<Move>),
    ) -> Result<Report<Move>, GameOver> {
        self.0.send(*position).unwrap();
        let mut report = Report::unsearched(first_move(position), Score::DRAW);
        report.lines[0].moves.push(first_move(&position.after(report.best_move)));
        progress(&report);
        while position.actions() >= 4 && !limits.is_stopped() {
            thread::sleep(Duration::from_millis(1));
        }
        Ok(report)
    }

    fn new_game(&mut self, _: u64) {}
}

/// A pondering spy that has made its first move within these limits.
fn opened(limits: &Limits) -> (Pondering<Position>, Receiver<Position>) {
    let (sender, searched) = mpsc::channel();
    let mut bot = Pondering::new(Box::new(Spy(sender)));
    bot.choose(&Position::default(), limits).unwrap();
    (bot, searched)
}

#[test]
fn a_hit_takes_over_the_search_with_its_progress() {
    let limits = Limits::new().clock(Clock::new(Duration::from_secs(3600), Duration::ZERO));
    let (mut bot, searched) = opened(&limits);
    let mut reports = 0;
    let report = bot.think(&after_first_moves(2), &limits, &mut |_| reports += 1).unwrap();
    assert_eq!((report.best_move, reports), (first_move(&after_first_moves(2)), 1));

    let stop = StopHandle::new();
    bot.think(&after_first_moves(4), &limits.stop(stop.clone()), &mut |_| stop.stop()).unwrap();
    drop(bot);
    assert_eq!(Vec::from_iter(searched), [0, 2, 4, 6].map(after_first_moves));
}

#[test]
fn another_position_or_other_limits_begin_a_new_search() {
    let (guess, limits) = (after_first_moves(2), Limits::new().depth(3));
    let surprise = after_first_moves(1).after(after_first_moves(1).move_list()[9]);
    for (position, asked) in [(surprise, limits.clone()), (guess, Limits::new().depth(4))] {
        let (mut bot, searched) = opened(&limits);
        assert_eq!(bot.choose(&position, &asked).unwrap().best_move, first_move(&position));
        bot.stop_pondering();
        assert_eq!(searched.try_iter().collect::<Vec<_>>()[1..3], [guess, position]);
    }
}

#[test]
fn the_next_turn_has_the_clock_and_the_history_of_this_one() {
    let clock = |seconds| Clock::new(Duration::from_secs(seconds), Duration::from_secs(1));
    let limits =
        |seconds, keys: &[u64]| Limits::new().clock(clock(seconds)).history_keys(keys.to_vec());
    let next = limits(10, &[1]).next_turn(Duration::from_secs(6), &[2, 3]);
    assert!(next.resembles(&limits(5, &[1, 2, 3])));
    assert!(!next.resembles(&limits(4, &[1, 2, 3])));
    assert!(!next.resembles(&limits(5, &[1, 2, 2])));
}
