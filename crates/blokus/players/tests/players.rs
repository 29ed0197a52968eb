//! The built-in Blokus players.

use tilewright::blokus::{
    Classic, ClassicTwo, Duo, GtpServer, Position, Symmetry, bench_positions,
};
use tilewright::search::{Limits, Report};
use tilewright::{Game, PlayerSpec, SplitMix, TwoPlayer};
use tilewright_tests::players::{FirstMove, check_players, plain_values, player};

#[test]
fn every_player_keeps_to_its_limits() {
    check_players(&bench_positions::<Duo>(), 2_000);
    check_players(&bench_positions::<ClassicTwo>(), 500);
    check_players(&bench_positions::<Classic>(), 500);
}

#[test]
fn a_seed_varies_the_reply_of_mobility() {
    let position = bench_positions::<Duo>()[0];
    let reply = |seed| {
        let mut player = player::<Position<Duo>, _>(&format!("mobility:hash=1,seed={seed}"));
        player.new_game(0);
        player.choose(&position, &Limits::new().depth(2)).unwrap().best_move
    };
    assert!((2..10).any(|seed| reply(seed) != reply(1)));
}

#[test]
fn the_values_of_plain_are_pinned() {
    assert_eq!(plain_values(&bench_positions::<Duo>(), 2), [-100, 700, 850, 1950]);
}

#[test]
fn the_bench_signatures_are_pinned() {
    let benches = [
        tilewright::blokus::bench::<Duo>(),
        tilewright::blokus::bench::<Classic>(),
        tilewright::blokus::bench::<ClassicTwo>(),
    ];
    assert_eq!(benches.map(|bench| bench.nodes), [11_480, 7_857, 20_856]);
    assert_eq!(benches.map(|bench| bench.choices), [0x9527_D060, 0xD8A9_9837, 0x5AED_5955]);
}

#[test]
fn the_tree_is_kept_from_move_to_move_until_a_new_game() {
    let mut bot = player::<Position<Classic>, _>("default:hash=2");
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
    let (mut bot, mut random) = (player::<Position<Duo>, _>("default:hash=1"), SplitMix::new(4));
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

#[test]
fn a_proven_margin_is_the_same_with_several_lines() {
    let record = "f8,f9,d10,e10,f10 j4,k4,l4,j5,l5 h5,h6,g7,h7,i7 k1,k2,l2,m2,m3 j6,k6,l6,m6,l7 \
        h2,i2,h3,i3 f2,e3,f3,g3,g4 d1,e1,f1,g1 c1,b2,c2,d2,c3 n4,n5,n6,n7,n8 m8,m9,l10,m10,l11 n1 \
        c11,c12,d12,e12,e13 pass a12,a13,b13,a14,b14 pass d4,d5,e5,e6,f6 pass m12,n12,n13,m14,n14 \
        pass a7,a8,a9,a10,b10 pass d7,c8,d8,c9 pass a3,a4,b4,a5 pass f14,g14,h14,i14,j14 pass \
        j8,k8,j9,k9 pass g11,g12,h12,i12 pass k12,k13,l13 pass i4 pass j3,k3,l3";
    let moves = record.split_whitespace().map(|word| word.parse().unwrap());
    let position = moves.fold(Position::<Duo>::default(), |position, mv| position.after(mv));
    for lines in [1, 2] {
        let limits = Limits::new().nodes(5_000).lines(lines);
        let report = player("default").choose(&position, &limits).unwrap();
        assert_eq!((report.score.value(), report.proven), (100 * margin(&position), true));
    }
}

#[test]
fn gtp_keeps_a_users_own_player_and_its_name() {
    let start = Position::<Duo>::default();
    let server =
        GtpServer::with_players(start, FirstMove::players(), PlayerSpec::named("first"), &mut drop);
    let (script, mut replies) =
        ("name\nset_game Blokus Duo\nset_game Blokus\ngenmove b\n", Vec::new());
    server.unwrap().serve(script.as_bytes(), &mut replies).unwrap();
    let first = start.move_list()[0];
    let expected = format!("= First\n\n= \n\n? First plays only blokus-duo\n\n= {first}\n\n");
    assert_eq!(String::from_utf8(replies).unwrap(), expected);
}
