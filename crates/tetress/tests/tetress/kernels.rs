//! Every vector path counts what listing the moves gives.

use tilewright_core::{Game, SplitMix};
use tilewright_simd::VectorPath;
use tilewright_tests::random_game;
use tilewright_tetress::{Bitboard, Cell, Colour, Detail, Lookahead, Mobility, Move, Position};

fn cell(index: usize) -> Bitboard {
    Cell::all().nth(index).unwrap().into()
}

/// The same board at another action.
fn at_action(position: &Position, actions: u32) -> Position {
    Position::new(position.tokens(Colour::Red), position.tokens(Colour::Blue), actions).unwrap()
}

/// Positions of random games, and scatterings of every density at every stage of the game.
fn positions() -> Vec<Position> {
    let mut random = SplitMix::new(7);
    // The action limit would hide what the kernels find.
    let early = |position: Position| {
        at_action(&position, position.actions().min(100 + position.actions() % 2))
    };
    let games = (0..12).flat_map(|seed| random_game(Position::default(), seed));
    let mut positions: Vec<_> = games.map(early).collect();
    for round in 0..400 {
        let mut scatter =
            |percent| -> Bitboard { Cell::all().filter(|_| random.below(100) < percent).collect() };
        let (occupied, red) = (scatter(round / 5), scatter(50));
        let occupied = occupied & !occupied.full_lines();
        let actions = [0, 1, 2, 61][round % 4];
        positions.push(Position::new(occupied & red, occupied & !red, actions).unwrap());
    }
    // A lone token leaves a move the most placements to gain.
    positions.push(Position::new(cell(0), cell(60), 2).unwrap());
    // Counts of placements on either side of where the kernels change.
    for wanted in [127, 128, 255, 256, 384, 385, 511, 512] {
        let (mut occupied, mut count) = (Bitboard::EMPTY, Move::COUNT);
        while count != wanted || !occupied.full_lines().is_empty() {
            let cell = cell(random.below(Cell::COUNT));
            occupied = if count > wanted { occupied | cell } else { occupied & !cell };
            count = Move::all().filter(|mv| (mv.mask() & occupied).is_empty()).count();
        }
        let red: Bitboard = occupied.into_iter().step_by(2).collect();
        positions.push(Position::new(red, occupied & !red, 20).unwrap());
    }
    positions
}

/// The placements in the empty cells, each with whether the mover and the opponent can make it.
fn fitting(position: &Position) -> Vec<(Move, [bool; 2])> {
    let touched = [(position.to_move(), 0), (!position.to_move(), 1)].map(|(colour, wait)| {
        let is_free = position.actions() + wait < 2;
        if is_free { Bitboard::FULL } else { position.tokens(colour).neighbours() }
    });
    let fitting = Move::all().filter(|mv| (mv.mask() & !position.empty_cells()).is_empty());
    fitting.map(|mv| (mv, touched.map(|cells| !(mv.mask() & cells).is_empty()))).collect()
}

fn counts(mobility: Mobility) -> [usize; 3] {
    [mobility.mover, mobility.opponent, mobility.either].map(usize::from)
}

/// Mobility from the sets of moves, which `check_counts_and_reach` holds to the rules.
fn listed_counts(position: &Position) -> [usize; 3] {
    let ours = position.legal_moves();
    let theirs = at_action(position, position.actions() + 1).legal_moves();
    let [mover, opponent] = [ours.len(), theirs.len()];
    [mover, opponent, mover + theirs.into_iter().filter(|&mv| !ours.contains(mv)).count()]
}

/// Against trying every placement.
fn check_counts_and_reach(position: &Position) {
    let fitting = fitting(position);
    let cells = |wanted: fn([bool; 2]) -> bool| {
        let moves = fitting.iter().filter(|&&(_, sides)| wanted(sides));
        moves.fold(Bitboard::EMPTY, |cells, (mv, _)| cells | mv.mask())
    };
    let moves: Vec<_> = fitting.iter().filter(|(_, sides)| sides[0]).map(|it| it.0).collect();
    assert!(position.legal_moves().into_iter().eq(moves.iter().copied()), "{position}");
    assert_eq!(position.ending().is_some(), moves.is_empty(), "{position}");
    let mobility = listed_counts(position);
    let reached = [cells(|sides| sides[0]), cells(|sides| sides[1]), cells(|_| true)];
    for path in VectorPath::available() {
        path.activate();
        let reach = position.reach();
        assert_eq!([reach.mover, reach.opponent, reach.live], reached, "{path}: {position}");
        assert_eq!(counts(reach.mobility), mobility, "{path}: {position}");
        assert_eq!(counts(position.mobility()), mobility, "{path}: {position}");
        assert_eq!(position.count_moves(), mobility[0], "{path}: {position}");
    }
}

/// Against playing each move. They must come in one order, with the quiet moves first.
fn check_tallies(position: &Position, lookaheads: &mut [Lookahead]) {
    let (moves, quiet) = lookaheads[0].children_in(position, Detail::QuietSides);
    let (moves, quiet) = (moves.to_vec(), quiet.len());
    let mut sorted = moves.clone();
    sorted.sort_unstable();
    assert!(position.legal_moves().into_iter().eq(sorted), "{position}");
    for (place, &mv) in moves.iter().enumerate() {
        assert_eq!(position.cleared_by(mv).is_empty(), place < quiet, "{mv} in {position}");
    }
    let children = moves.iter().map(|&mv| position.after(mv));
    let full: Vec<_> = children.map(|child| (listed_counts(&child), child.lead())).collect();
    let sides: Vec<_> =
        full.iter().map(|&([ours, theirs, _], lead)| ([ours, theirs, 0], lead)).collect();
    let replies = full.iter().map(|&([mover, ..], _)| mover as u64).sum::<u64>();

    for (path, lookahead) in VectorPath::available().iter().zip(&mut lookaheads[1..]) {
        path.activate();
        assert_eq!(position.count_replies(), replies, "{path}: {position}");
        let details = [
            (Detail::Full, &*full),
            (Detail::Sides, &sides),
            (Detail::QuietSides, &sides[..quiet]),
        ];
        for (detail, expected) in details {
            let (found, tallies) = lookahead.children_in(position, detail);
            let tallies: Vec<_> =
                tallies.iter().map(|tally| (counts(tally.mobility), tally.lead)).collect();
            assert_eq!(found, moves, "{path}, {detail:?}: {position}");
            assert_eq!(tallies, expected, "{path}, {detail:?}: {position}");
        }
    }
}

/// A lookahead shares work among siblings and with their children, and perft 3 among children.
fn check_family(position: &Position, lookaheads: &mut [Lookahead]) {
    let children: Vec<_> = position.move_list().into_iter().map(|mv| position.after(mv)).collect();
    for child in children.iter().step_by(children.len() / 4 + 1) {
        check_tallies(child, lookaheads);
    }
    let paths: u64 = children.iter().map(Position::count_replies).sum();
    for path in VectorPath::available() {
        path.activate();
        assert_eq!(position.count_three_plies(), paths, "{path}: {position}");
    }
}

/// The active path is global, so no other test may switch it.
#[test]
fn counts_reach_and_tallies_are_right_on_every_vector_path() {
    let active = VectorPath::active();
    // Each path fills one of its own, and one more lists the moves.
    let mut lookaheads = vec![Lookahead::new(); VectorPath::available().len() + 1];
    for (index, position) in positions().iter().enumerate() {
        check_counts_and_reach(position);
        check_tallies(position, &mut lookaheads);
        if index % 7 == 0 && position.count_moves() < 400 {
            check_family(position, &mut lookaheads);
        }
    }
    active.activate();
}
