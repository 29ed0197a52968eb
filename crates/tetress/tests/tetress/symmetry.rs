//! The symmetries of the torus.

use std::collections::{BTreeSet, HashSet};

use proptest::{prop_assert_eq, proptest};
use tilewright::Game;
use tilewright_tests::seeded;
use tilewright_tetress::{Position, Symmetry};

use crate::MIDDLE_GAME;
use crate::rules::boards;

#[test]
fn a_lopsided_position_has_968_images_with_one_canonical_key() {
    let position: Position = MIDDLE_GAME.parse().unwrap();
    let images: HashSet<_> =
        Symmetry::all().map(|symmetry| position.transformed(symmetry)).collect();
    assert_eq!((Symmetry::all().count(), images.len()), (968, 968));
    let keys: HashSet<_> = images.iter().map(Game::canonical_key).collect();
    assert_eq!(keys.len(), 1);
}

#[test]
fn the_first_move_is_one_of_five_free_tetrominoes() {
    assert_eq!(Position::default().distinct_moves().len(), 5);
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn every_symmetry_commutes_with_the_rules(oracle in boards()) {
        let position = oracle.position();
        let moves = position.move_list();
        for (index, symmetry) in Symmetry::all().enumerate() {
            let image = position.transformed(symmetry);
            let moved: BTreeSet<_> = moves.iter().map(|&mv| symmetry.of_move(mv)).collect();
            prop_assert_eq!(moved, image.legal_moves().into_iter().collect::<BTreeSet<_>>());
            prop_assert_eq!(image.ending(), position.ending());
            if let Some(&mv) = moves.get(index % moves.len().max(1)) {
                let played = position.after(mv).transformed(symmetry);
                prop_assert_eq!(image.after(symmetry.of_move(mv)), played);
            }
        }
    }
}
