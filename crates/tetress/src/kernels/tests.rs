use tilewright_core::{Game, SplitMix};

use super::*;
use crate::{Bitboard, Cell, Position};

/// Positions of random games, and scatterings of every density at every stage of the game.
fn positions() -> Vec<Position> {
    let mut random = SplitMix::new(7);
    let mut positions = Vec::new();
    for _ in 0..12 {
        let mut position = Position::default();
        while position.ending().is_none() {
            positions.push(position);
            let moves = position.move_list();
            position.play(moves[random.below(moves.len())]);
        }
        positions.push(position);
    }
    for round in 0..400 {
        let mut scatter =
            |percent| -> Bitboard { Cell::all().filter(|_| random.below(100) < percent).collect() };
        let (occupied, red) = (scatter(round / 5), scatter(50));
        let occupied = occupied & !occupied.full_lines();
        let actions = [0, 1, 2, 61][round % 4];
        positions.push(Position::new(occupied & red, occupied & !red, actions).unwrap());
    }
    positions
}

#[test]
fn every_vector_path_agrees_with_the_scalar_one() {
    let (&scalar, vector_paths) = VectorPath::available().split_first().unwrap();
    let (mut expected, mut found) = (ChildTallies::new(), ChildTallies::new());
    for position @ Position { board, .. } in &positions() {
        let replies = count_replies(scalar, board);
        for &path in vector_paths {
            let case = format!("{path}: {position}");
            assert_eq!(mobility(path, board), mobility(scalar, board), "{case}");
            assert_eq!(reach(path, board), reach(scalar, board), "{case}");
            assert_eq!(count_replies(path, board), replies, "{case}");
        }
        for detail in [Detail::Full, Detail::Sides, Detail::QuietSides] {
            let counts @ [moves, tallies] = tally_children(scalar, board, detail, &mut expected);
            assert_eq!(moves, legal_moves(board).len());
            for &path in vector_paths {
                let case = format!("{path}, {detail:?}: {position}");
                assert_eq!(tally_children(path, board, detail, &mut found), counts, "{case}");
                assert_eq!(found.moves[..moves], expected.moves[..moves], "{case}");
                assert_eq!(found.tallies[..tallies], expected.tallies[..tallies], "{case}");
            }
        }
    }
}

#[test]
fn the_shortcuts_agree_with_the_list_of_moves() {
    for position @ Position { board, .. } in &positions() {
        let moves = legal_moves(board);
        assert_eq!(can_move(board), !moves.is_empty(), "{position}");
        let covered = moves.into_iter().fold(Bitboard::EMPTY, |cells, mv| cells | mv.mask());
        assert_eq!(position.reach().mover, covered, "{position}");

        let fitting = crate::Move::all().filter(|mv| (mv.mask() & board.occupied()).is_empty());
        let live = fitting.fold(Bitboard::EMPTY, |cells, mv| cells | mv.mask());
        assert_eq!(position.reach().live, live, "{position}");
    }
}
