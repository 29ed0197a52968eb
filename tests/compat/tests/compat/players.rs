//! The built-in players, their specs and their evaluations.

use std::time::Duration;

use tilewright::blokus::{self, Classic, Duo, Played};
use tilewright::search::{Evaluator, Limits, SearcherBuilder};
use tilewright::{
    Budget, Game, Linear, Player, PlayerError, PlayerSpec, Roster, SpecError, Terms, VectorPath,
    parse_clock, parse_duration, samegame, tetress, tetris2,
};

use crate::nim::Nim;

#[track_caller]
fn assert_plays<G: Game + Default>(mut player: Box<dyn Player<G>>) {
    player.new_game(1);
    let report = player.choose(&G::default(), &Limits::new().nodes(50)).unwrap();
    assert!(G::default().is_legal(report.best_move));
}

fn small() -> SearcherBuilder {
    SearcherBuilder::new().table_megabytes(1)
}

#[test]
fn each_game_has_a_bot() {
    assert_plays(tetress::bot());
    assert_plays(blokus::bot::<Duo>());
    assert_plays(tetris2::bot());
    assert_plays(samegame::bot());
}

#[test]
fn each_game_plays_with_given_weights() {
    let weights = tetress::built_in_weights("mobility").unwrap();
    assert_plays(tetress::weighted_player(&weights, small()).unwrap());
    let weights = blokus::built_in_weights::<Classic>("default").unwrap();
    assert_plays(Classic::weighted_player(&weights, small()).unwrap());
    assert!(matches!(Duo::weighted_player(&weights, small()), Err(PlayerError::WrongTable(_))));
    assert!(matches!(tetris2::weighted_player(&weights, small()), Err(PlayerError::UnwantedTable)));
    let weights = samegame::built_in_weights("default").unwrap();
    assert_plays(samegame::weighted_player(&weights, small()).unwrap());
}

#[test]
fn players_are_found_by_name() {
    for name in ["default", "mobility", "plain", "greedy", "random"] {
        assert!(tetress::Position::PLAYERS.contains(&name));
        let spec = format!("{name}:hash=1,level=4,seed=2").parse().unwrap();
        assert_plays(tetress::Position::player(&spec, &mut drop).unwrap());
    }
    let refusal = tetress::Position::player(&PlayerSpec::named("nobody"), &mut drop);
    assert!(matches!(refusal, Err(PlayerError::Unknown { name, .. }) if name == "nobody"));
    assert_eq!(Nim::bench().nodes, 2);
}

#[test]
fn specs_and_budgets_read_and_print() {
    let mut spec: PlayerSpec = "plain:depth=3,hash=64".parse().unwrap();
    spec.set("time", "20ms").unwrap();
    let budget = Budget::new().depth(3).time(parse_duration("20ms").unwrap());
    assert_eq!((spec.budget, spec.hash, spec.threads), (budget, Some(64), None));
    assert_eq!(spec.to_string(), "plain:time=20ms,depth=3,hash=64");
    assert_eq!(spec.set("speed", "1"), Err(SpecError::UnknownOption("speed".to_owned())));
    assert_eq!(Budget::new().or(budget).overruled_by(Budget::new().nodes(5)).nodes, Some(5));
    assert_eq!(parse_clock("3s+1s").unwrap().increment, Duration::from_secs(1));
    assert!(!budget.limits().is_stopped());
}

#[test]
fn the_fast_evaluator_agrees_with_its_terms() {
    let (position, weights) = (tetress::bench_positions()[4], tetress::PlainEvaluator::weights());
    let slow = Linear::new(tetress::MobilityTerms, &weights).evaluate(&position);
    let fast = tetress::MobilityEvaluator::new(&weights).evaluate(&position);
    let plain = tetress::PlainEvaluator::default().evaluate(&position);
    assert!((slow.value() - fast.value()).abs() <= 1 && (plain.value() - fast.value()).abs() <= 1);
}

#[test]
fn terms_are_read_out_by_name() {
    let position = tetress::Position::default();
    assert_eq!(tetress::terms(&position), tetress::MobilityTerms.read_out(&position));
    assert_eq!(blokus::terms(&blokus::Position::<Duo>::default())[0].0, "early_score");
    assert_eq!(
        tetris2::terms(&tetris2::Sequential::default())[0].0,
        tetris2::BoardTerms.names()[0]
    );
    assert_eq!(samegame::terms(&samegame::bench_positions()[0])[0], ("tiles".to_owned(), 225.0));
}

#[test]
fn the_scalar_path_is_always_there() {
    assert_eq!("scalar".parse().ok(), Some(VectorPath::available()[0]));
    assert!(VectorPath::available().contains(&VectorPath::active()));
}
