//! The built-in Tetress players.

mod evaluators;

use tilewright::search::Limits;
use tilewright::tetress::{Position, bench_positions};
use tilewright::{PlayerError, Roster};
use tilewright_tests::players::{check_players, plain_values, player};

#[test]
fn every_player_keeps_to_its_limits() {
    check_players(&bench_positions(), 30_000);
}

#[test]
fn the_values_of_plain_are_pinned() {
    assert_eq!(plain_values(&bench_positions(), 3), [153, 21, 33, 24, 1, -1, 129, 34, 6]);
}

#[test]
fn the_bench_signature_is_pinned() {
    assert_eq!(tilewright::tetress::bench().nodes, 2_335_056);
}

#[test]
fn a_file_of_parameters_keeps_the_evaluation() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [short, whole] = ["short.toml", "whole.toml"].map(|name| folder.join(name));
    std::fs::write(&short, "[search]\nfutility_margin = 80\n").unwrap();
    for name in ["mobility", "default"] {
        let mut weights = Position::players().weights(name).unwrap();
        weights.selectivity.set("futility_margin", 80).unwrap();
        weights.save(&whole).unwrap();
        let [found, expected] = [&short, &whole].map(|path| {
            let mut player = player::<Position, _>(&format!("{name}:weights={}", path.display()));
            let report = player.choose(&bench_positions()[3], &Limits::new().depth(3)).unwrap();
            (report.score, report.nodes)
        });
        assert_eq!(found, expected, "{name}");
    }
    let spec = format!("mobility:weights={}", whole.display()).parse().unwrap();
    assert!(matches!(Position::player(&spec, &mut drop), Err(PlayerError::UnwantedTable)));
}
