use tilewright::blokus::{Classic, ClassicTwo, Duo, Position, Symmetry, bench_positions};
use tilewright::search::{Limits, Report};
use tilewright::{Game, Roster, SplitMix, TwoPlayer};

use crate::{check_players, plain_values, player};

#[test]
fn every_player_keeps_to_its_limits() {
    check_players(&bench_positions::<Duo>(), 2_000);
    check_players(&bench_positions::<ClassicTwo>(), 500);
    check_players(&bench_positions::<Classic>(), 500);
}

#[test]
fn the_values_of_plain_are_pinned() {
    assert_eq!(plain_values(&bench_positions::<Duo>(), 2), [-100, 700, 850, 1950]);
}

#[test]
fn the_bench_signatures_are_pinned() {
    let benches =
        [Position::<Duo>::bench(), Position::<Classic>::bench(), Position::<ClassicTwo>::bench()];
    assert_eq!(benches.map(|bench| bench.nodes), [12_768, 8_196, 41_941]);
    assert_eq!(benches.map(|bench| bench.choices), [1, 2, 3]);
}

#[test]
fn the_tree_is_kept_from_move_to_move_until_a_new_game() {
    let mut bot = player::<Position<Classic>>("default:hash=2");
    let position = bench_positions::<Classic>()[1];
    let line = bot.choose(&position, &Limits::new().nodes(1_500)).unwrap().lines.remove(0).moves;
    let next = position.after(line[0]);
    let visits = |report: Report<_>| report.visits.iter().map(|&(_, visits)| visits).sum::<u32>();
    assert!(visits(bot.choose(&next, &Limits::new().nodes(10)).unwrap()) > 50);
    bot.new_game(0);
    assert!(visits(bot.choose(&next.after(line[1]), &Limits::new().nodes(10)).unwrap()) < 10);
}

/// The mover's final lead under perfect play, by plain minimax.
fn margin(position: &Position<Duo>) -> i32 {
    let best = position.move_list().into_iter().map(|mv| -margin(&position.after(mv))).max();
    best.unwrap_or_else(|| position.lead(position.side_to_move()))
}

#[test]
fn an_ending_is_played_for_the_exact_margin() {
    let (mut bot, mut random) = (player::<Position<Duo>>("default:hash=1"), SplitMix::new(4));
    for _ in 0..12 {
        let mut position = Position::<Duo>::default();
        let choices = |position: &Position<Duo>| {
            position
                .to_move()
                .round()
                .map(|colour| position.frontier(colour).count())
                .sum::<usize>()
        };
        while choices(&position) > 14 {
            let moves = position.move_list();
            position = position.after(moves[random.below(moves.len())]);
        }
        let Ok(report) = bot.choose(&position, &Limits::new().nodes(1_000_000)) else { continue };
        let best = margin(&position);
        assert_eq!((report.score.value(), report.proven), (100 * best, true), "{position}");
        assert_eq!(-margin(&position.after(report.best_move)), best, "{position}");
        let end = report.lines[0].moves.iter().fold(position, |position, &mv| position.after(mv));
        assert_eq!((end.is_over(), end.lead(position.side_to_move())), (true, best), "{position}");
    }
}

#[test]
fn an_opponent_who_copies_is_shaken_off() {
    for name in ["default:hash=1", "mobility:hash=1"] {
        let (mut bot, mut position, mut copies) = (player(name), Position::<Duo>::default(), 0);
        loop {
            let mv = bot.choose(&position, &Limits::new().nodes(300)).unwrap().best_move;
            let copy = Symmetry::HALF_TURN.of_move(mv);
            if !position.after(mv).is_legal(copy) {
                break;
            }
            (position, copies) = (position.after(mv).after(copy), copies + 1);
            assert!(copies < 6, "{name} is still copied at {position}");
        }
    }
}

#[test]
fn the_guard_against_a_copier_hides_no_move_from_a_proof() {
    let Some(path) = tilewright_tests::shared("cases/mirrored-ending.txt") else { return };
    let record = std::fs::read_to_string(path).unwrap();
    let moves = record.split_whitespace().map(|word| word.parse().unwrap());
    let position = moves.fold(Position::<Duo>::default(), |position, mv| position.after(mv));
    let report = player("default").choose(&position, &Limits::new().nodes(3_000_000)).unwrap();
    assert_eq!((report.score.value(), report.proven), (0, true));
}
