//! The rules of Blokus, held to a referee, an oracle and the promises of the core traits.

mod kernels;
mod notation;
mod oracle;
mod records;
mod reference;
mod rules;

use tilewright_blokus::{Classic, ClassicTwo, Duo, Position, StartRule, Variant};
use tilewright_tests::Suite;

/// The position after some moves, parted by spaces.
fn after<V: Variant>(moves: &str) -> Position<V> {
    let mut position = Position::default();
    moves.split_whitespace().for_each(|mv| position.play(mv.parse().unwrap()));
    position
}

/// A game in which black places every piece, the monomino last.
fn game_with_bonus() -> Vec<tilewright_blokus::Move<Duo>> {
    let mut games = include_str!("../data/duo-games.jsonl").lines();
    let line = games.find(|line| line.contains(r#""b":"monomino_last""#)).unwrap();
    let game: serde_json::Value = serde_json::from_str(line).unwrap();
    let turns = game["moves"].as_array().unwrap();
    turns.iter().map(|turn| turn[1].as_str().unwrap().parse().unwrap()).collect()
}

#[test]
fn duo_conforms() {
    for start in [StartRule::Fixed, StartRule::AnyCorner].map(Position::<Duo>::new) {
        Suite::new(start).two_player().notation().games(4).run().unwrap();
    }
}

#[test]
fn the_four_player_game_conforms() {
    Suite::new(Position::<Classic>::default()).notation().games(1).run().unwrap();
}

#[test]
fn the_two_player_game_conforms() {
    let start = Position::<ClassicTwo>::new(StartRule::AnyCorner);
    Suite::new(start).two_player().notation().games(2).run().unwrap();
}
