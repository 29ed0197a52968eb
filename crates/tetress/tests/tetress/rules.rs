//! The rules, against the conformance suite and the oracle.

use std::collections::BTreeSet;

use proptest::prelude::{Just, Strategy};
use proptest::{collection, option, prop_assert_eq, prop_oneof, proptest};
use tilewright::Game;
use tilewright_tests::{Suite, assert_says, seeded};
use tilewright_tetress::{Colour, Ending, Move, Position};

use crate::oracle::{Oracle, PIECES, piece_of};
use crate::{MIDDLE_GAME, SHORTEST_GAME, after};

#[test]
fn conforms_from_the_start() {
    Suite::new(Position::default()).two_player().notation().games(20).run().unwrap();
}

#[test]
fn conforms_at_the_action_limit() {
    let late: Position = MIDDLE_GAME.replace("r 10", "r 144").parse().unwrap();
    Suite::new(late).two_player().notation().games(20).run().unwrap();
}

#[test]
fn the_moves_are_the_connected_sets_of_four_cells() {
    assert_eq!(PIECES.len(), 2299);
    assert_eq!(Move::all().map(piece_of).collect::<BTreeSet<_>>(), *PIECES);
}

#[test]
fn the_key_tells_action_counts_apart() {
    let board: Position = MIDDLE_GAME.parse().unwrap();
    let at = |actions| {
        Position::new(board.tokens(Colour::Red), board.tokens(Colour::Blue), actions).unwrap()
    };
    assert_eq!((0..=150).map(|actions| at(actions).key()).collect::<BTreeSet<_>>().len(), 151);
}

#[test]
fn an_illegal_move_names_its_rule_and_changes_nothing() {
    for (played, word, rule) in [
        (1, "5-3,5-4,5-5,6-3", "cell 6-3 is occupied"),
        (2, "0-0,0-1,0-2,0-3", "next to a red token"),
        (2, "4-4,4-5,5-4,5-5", "next to a red token"),
        (3, "0-0,0-1,0-2,0-3", "the game is over"),
    ] {
        let mut position = after(&SHORTEST_GAME[..played]);
        let error = position.try_play(word.parse().unwrap()).unwrap_err();
        assert_says(&error, rule);
        assert_says(&error, word);
        assert_eq!(position, after(&SHORTEST_GAME[..played]));
    }
    assert_eq!(after(&SHORTEST_GAME).ending(), Some(Ending::Blocked { loser: Colour::Blue }));
}

/// Boards from empty to crowded, with extra weight on the first and last actions.
pub fn boards() -> impl Strategy<Value = Oracle> {
    let cells = (0.01..0.85).prop_flat_map(|density| {
        collection::vec(
            option::weighted(density, prop_oneof![Just(Colour::Red), Just(Colour::Blue)]),
            121,
        )
    });
    let actions = prop_oneof![0..4_u32, 0..=150_u32, 148..=150_u32];
    (cells, actions).prop_map(|(cells, actions)| Oracle::new(cells, actions))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn moves_and_endings_match_the_oracle(oracle in boards()) {
        let position = oracle.position();
        let moves: BTreeSet<_> = position.legal_moves().into_iter().map(piece_of).collect();
        prop_assert_eq!(moves, oracle.legal_pieces());
        prop_assert_eq!(position.ending(), oracle.ending());
    }

    #[test]
    fn play_matches_the_oracle(oracle in boards()) {
        let position = oracle.position();
        for mv in position.legal_moves() {
            prop_assert_eq!(position.after(mv), oracle.after(&piece_of(mv)).position(), "{}", mv);
        }
    }

    #[test]
    fn mobility_matches_the_oracle(oracle in boards()) {
        let (mover, opponent) = (oracle.placements(oracle.mover()), oracle.placements(!oracle.mover()));
        let mobility = oracle.position().mobility();
        prop_assert_eq!(
            [mobility.mover, mobility.opponent, mobility.either].map(usize::from),
            [mover.len(), opponent.len(), mover.union(&opponent).count()]
        );
    }
}
