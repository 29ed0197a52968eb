//! Generating and playing moves never allocates.

use tilewright_tetris2::{Colour, Piece, Position, Turn};

#[test]
fn a_whole_game_allocates_nothing() {
    let mut position = Position::default();
    // The first use finds the vector paths.
    assert_eq!(position.actions(Colour::Red).count(), 34 * 7);

    let allocations = allocation_counter::measure(|| {
        while let [Some(red), Some(blue)] = Colour::ALL.map(|side| position.actions(side).last()) {
            std::hint::black_box(position.board(Colour::Red).field().perft(&[Piece::T, Piece::I]));
            position.try_play(Turn { red, blue }).unwrap();
        }
    });
    assert!(position.ending().is_some());
    assert_eq!(allocations.count_total, 0);
}
