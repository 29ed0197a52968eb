//! Matches in memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tilewright::search::{Clock, StopHandle};
use tilewright::tetress::Position;
use tilewright::{Budget, Game, PlayerSpec, Roster};
use tilewright_arena::stats::{Sprt, Verdict};
use tilewright_arena::{Duel, Entrant, Match, Offence, Run};

use crate::toys::scripted;
use crate::{assert_refused, entrant, play, summary, tetress};

#[test]
fn each_opening_is_played_with_both_colours() {
    let (standings, records) = play(&tetress(&["greedy", "random"], Run::games(7))).unwrap();
    for pair in records.chunks_exact(2) {
        assert_eq!(pair[0].moves[..4], pair[1].moves[..4]);
        assert_eq!(
            [&pair[0].players, &pair[1].players],
            [&["greedy", "random"], &["random", "greedy"]]
        );
    }
    let wins =
        records.iter().filter(|game| game.result == ["red", "blue"][game.number as usize % 2]);
    let first = &standings.players()[0];
    assert_eq!(first.wins(), wins.count() as u64);
    assert_eq!(first.wins() + first.draws() + first.losses(), 7);
    assert_eq!(first.rounds().samples(), 3, "the odd game is in no pair");
}

#[test]
fn results_depend_on_the_seed_and_not_on_concurrency() {
    let result =
        |run: Run| summary(&play(&tetress(&["plain:nodes=300", "random"], run)).unwrap().0);
    let alone = result(Run::games(12).concurrency(1));
    assert_eq!(alone, result(Run::games(12).concurrency(3)));
    assert_ne!(alone, result(Run::games(12).seed(2)));
}

#[test]
fn a_round_robin_rates_everyone() {
    let specs = ["random", "plain:depth=2", "random:seed=3"];
    let (standings, _) = play(&tetress(&specs, Run::games(24))).unwrap();
    assert!(standings.players().iter().all(|player| player.rounds().samples() == 8));
    let ratings: Vec<f64> = standings.ratings().iter().map(|rating| rating.value).collect();
    assert!(ratings[1] > ratings[0].max(ratings[2]), "{ratings:?}");
    let test = Sprt::new(0.0, 5.0).unwrap();
    assert_refused(play(&tetress(&specs, Run::games(6)).sprt(test)), "two players");
}

#[test]
fn a_test_stops_on_whole_pairs_once_decided() {
    let test = Sprt::new(0.0, 50.0).unwrap();
    let strong = "plain:depth=1";
    for (specs, verdict) in [([strong, "random"], Verdict::H1), (["random", strong], Verdict::H0)] {
        let (standings, _) = play(&tetress(&specs, Run::games(1000)).sprt(test)).unwrap();
        let rounds = standings.players()[0].rounds();
        assert_eq!(test.verdict(rounds), Some(verdict));
        assert_eq!(standings.games(), 2 * rounds.samples());
        assert!(standings.games() < 500);
    }
}

#[test]
fn players_are_built_once_for_each_thread() {
    let built = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&built);
    let own = Entrant::new("own", move || {
        counter.fetch_add(1, Ordering::Relaxed);
        Position::player(&PlayerSpec::named("random"), &mut drop).unwrap()
    });
    play(&Match::<Duel<_>>::new([own, entrant("random")], Run::games(20).concurrency(2))).unwrap();
    assert_eq!(built.load(Ordering::Relaxed), 2);
}

#[test]
fn the_stop_handle_ends_a_match() {
    let stop = StopHandle::new();
    let contest = tetress(&["random", "random"], Run::games(100).concurrency(1).stop(stop.clone()));
    assert_eq!(contest.play(|_, _, _| stop.stop()).unwrap().games(), 1);
}

#[test]
fn lateness_forfeits_a_player_of_ours_only_on_a_clock() {
    let offence = |budget| {
        let slow = scripted("slow", |position: &Position| {
            std::thread::sleep(Duration::from_millis(3));
            position.move_list()[0]
        });
        let run = Run::games(1).margin(Duration::ZERO);
        let contest = Match::<Duel<_>>::new([slow.budget(budget), entrant("random")], run);
        play(&contest).unwrap().1.remove(0).forfeit.map(|forfeit| (forfeit.seat, forfeit.offence))
    };
    let instant = Duration::from_millis(1);
    assert_eq!(offence(Budget::new().time(instant)), None);
    let clock = Some(Clock::new(instant, Duration::ZERO));
    assert_eq!(offence(Budget::new().clock(clock)), Some((0, Offence::Timeout)));
}

#[test]
fn timed_games_on_too_few_cores_get_a_warning() {
    let games = std::thread::available_parallelism().unwrap().get() + 1;
    let run = Run::games(games as u64).concurrency(games);
    let warnings = |specs| play(&tetress(specs, run.clone())).unwrap().0.warnings();
    assert!(warnings(&["random", "random"])[0].contains("may lose on time"));
    assert!(warnings(&["random:nodes=1", "random:nodes=1"]).is_empty());
}
