//! The built-in Tetris2 players.

use tilewright::search::{Limits, Report, StopHandle};
use tilewright::tetris2::{BotzoneServer, Colour, Position, Sequential, Turn, bench_positions};
use tilewright::{Game, Outcome, PlayerSpec};
use tilewright_tests::players::{FirstMove, check_players, player};

#[test]
fn every_player_keeps_to_its_limits() {
    check_players(&bench_positions(), 10_000);
}

#[test]
fn the_bench_signature_is_pinned() {
    assert_eq!(tilewright::tetris2::bench().nodes, 380_328);
}

#[test]
fn what_the_opponent_has_committed_to_stays_unseen() {
    let mut bot = player::<Sequential, _>("default");
    let mut choose = |view: Sequential| {
        bot.new_game(0);
        bot.choose(&view, &Limits::new().nodes(3_000)).unwrap().best_move
    };
    for view in bench_positions() {
        let blind = choose(Sequential::led_by(*view.position(), Colour::Blue));
        for action in view.move_list().into_iter().step_by(25) {
            assert_eq!(choose(view.after(action)), blind);
        }
    }
}

#[test]
fn a_win_on_this_turn_is_taken_and_proven() {
    let wells = ["#########."; 4].join("/");
    let tower = ["#.#.#....."; 18].join("/");
    let text = format!("{wells} 5 0,0,0,0,0,1,0 0 0 | {tower} 6 0,0,0,0,0,0,1 0 0 | combo");
    let position: Position = text.parse().unwrap();
    let report =
        player("default").choose(&Sequential::from(position), &Limits::new().nodes(1)).unwrap();
    assert!(report.proven && report.score.is_win());
    for blue in position.actions(Colour::Blue) {
        let mut end = position;
        end.try_play(Turn { red: report.best_move, blue }).unwrap();
        assert_eq!(end.outcome(), Some(Outcome::Win(Colour::Red.into())));
    }
}

#[test]
fn a_long_search_that_is_stopped_keeps_its_last_whole_plan() {
    let (stop, mut shown) = (StopHandle::new(), Vec::new());
    let limits = Limits::new().stop(stop.clone());
    let report = player("default").think(&bench_positions()[0], &limits, &mut |report| {
        shown.push((report.best_move, report.depth));
        if shown.len() == 2 {
            stop.stop();
        }
    });
    let report = report.unwrap();
    assert!(report.depth > 3);
    assert_eq!((report.best_move, report.depth), shown[1]);
}

#[test]
fn a_search_to_a_great_depth_keeps_its_work_when_it_is_stopped() {
    let (position, stop) = (bench_positions()[0], StopHandle::new());
    let (limits, mut seen) = (Limits::new().depth(60).stop(stop.clone()), None);
    let mut progress = |report: &Report<_>| {
        seen.get_or_insert((report.best_move, report.depth));
        stop.stop();
    };
    let report = tilewright::tetris2::bot().think(&position, &limits, &mut progress).unwrap();
    assert_eq!((seen, report.depth), (Some((report.best_move, 9)), 9));
}

#[test]
fn botzone_asks_a_users_own_player() {
    let mut response = Vec::new();
    let server = BotzoneServer::with_players(FirstMove::players(), PlayerSpec::named("first"));
    server.serve("1\n0 0\n".as_bytes(), &mut response, &mut drop).unwrap();
    let first = Sequential::default().move_list()[0].to_string();
    assert_eq!(String::from_utf8(response).unwrap().trim().replace(' ', ","), first);
}
