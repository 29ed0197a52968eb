use tilewright_core::{Game, SplitMix};

use super::*;
use crate::{Bitboard, Cell, Move, Position, Tally};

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
    // A lone token leaves a move the most placements to gain.
    positions.push(Position::new(Cell(0).into(), Cell(60).into(), 2).unwrap());
    // Counts of placements on either side of where the kernels change.
    for wanted in [255, 256, 511, 512] {
        let (mut occupied, mut count) = (Bitboard::EMPTY, Move::COUNT);
        while count != wanted || !occupied.full_lines().is_empty() {
            let cell = Cell(random.below(Cell::COUNT) as u8).into();
            occupied = if count > wanted { occupied | cell } else { occupied & !cell };
            count = Move::all().filter(|mv| (mv.mask() & occupied).is_empty()).count();
        }
        let red: Bitboard = occupied.into_iter().step_by(2).collect();
        positions.push(Position::new(red, occupied & !red, 20).unwrap());
    }
    positions
}

/// The placements in the empty cells, each with whether the mover and the opponent can make it.
fn fitting(board: &Board) -> impl Iterator<Item = (Move, [bool; 2])> + Clone {
    let (occupied, touched) = (board.occupied(), board.footholds().map(Bitboard::neighbours));
    let fitting = Move::all().filter(move |mv| (mv.mask() & occupied).is_empty());
    fitting.map(move |mv| (mv, touched.map(|cells| !(mv.mask() & cells).is_empty())))
}

/// Mobility from the sets of moves, which the test below holds to the rules.
fn listed_tally(board: &Board) -> Tally {
    let passed = Board { mover: board.opponent, opponent: board.mover, actions: board.actions + 1 };
    let (ours, theirs) = (legal_moves(board), legal_moves(&passed));
    let [mover, opponent, more] =
        [ours.len(), theirs.len(), theirs.without(&ours).len()].map(|count| count as u16);
    Tally { mobility: Mobility { mover, opponent, either: mover + more }, lead: board.lead() }
}

#[test]
fn counts_and_reach_agree_with_trying_every_placement() {
    for position @ Position { board, .. } in &positions() {
        let cells = |wanted: fn([bool; 2]) -> bool| {
            let moves = fitting(board).filter(|&(_, sides)| wanted(sides));
            moves.fold(Bitboard::EMPTY, |cells, (mv, _)| cells | mv.mask())
        };
        let moves: Vec<_> = fitting(board).filter(|(_, sides)| sides[0]).map(|it| it.0).collect();
        assert!(legal_moves(board).into_iter().eq(moves.iter().copied()), "{position}");
        assert_eq!(can_move(board), !moves.is_empty(), "{position}");
        let expected = Reach {
            mobility: listed_tally(board).mobility,
            mover: cells(|sides| sides[0]),
            opponent: cells(|sides| sides[1]),
            live: cells(|_| true),
        };
        for &path in VectorPath::available() {
            assert_eq!(reach(path, board), expected, "{path}: {position}");
            assert_eq!(mobility(path, board), expected.mobility, "{path}: {position}");
            assert_eq!(count_moves(path, board), expected.mobility.mover, "{path}: {position}");
        }
    }
}

#[test]
fn tallies_agree_with_playing_each_move_and_come_in_one_order() {
    let (mut found, mut scratch) = (ChildTallies::new(), Scratch::EMPTY);
    for position @ Position { board, .. } in &positions() {
        let [count, quiet] = tally_children(
            VectorPath::active(),
            board,
            Detail::QuietSides,
            &mut scratch,
            &mut found,
        );
        let moves = found.moves[..count].to_vec();
        let mut sorted = moves.clone();
        sorted.sort_unstable();
        assert!(legal_moves(board).into_iter().eq(sorted), "{position}");
        for (place, &mv) in moves.iter().enumerate() {
            assert_eq!(board.cleared_by(mv).is_empty(), place < quiet, "{mv} in {position}");
        }
        let full: Vec<_> = moves.iter().map(|&mv| listed_tally(&board.after(mv))).collect();
        let mut sides = full.clone();
        for tally in &mut sides {
            tally.mobility.either = 0;
        }
        let replies = full.iter().map(|tally| u64::from(tally.mobility.mover)).sum();

        for &path in VectorPath::available() {
            assert_eq!(count_replies(path, board), replies, "{path}: {position}");
            let details = [
                (Detail::Full, &*full),
                (Detail::Sides, &sides),
                (Detail::QuietSides, &sides[..quiet]),
            ];
            for (detail, expected) in details {
                let [count, tallies] =
                    tally_children(path, board, detail, &mut scratch, &mut found);
                assert_eq!(found.moves[..count], moves, "{path}, {detail:?}: {position}");
                assert_eq!(&found.tallies[..tallies], expected, "{path}, {detail:?}: {position}");
            }
        }
    }
}
