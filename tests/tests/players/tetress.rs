use tilewright::Roster;
use tilewright::tetress::{Position, bench_positions};

use crate::{check_players, plain_values};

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
    assert_eq!(Position::bench().nodes, 2_358_592);
}
