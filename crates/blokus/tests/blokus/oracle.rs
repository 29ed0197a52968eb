//! The rules again, cell by cell, sharing no table with the crate.

use std::collections::BTreeSet;

use proptest::prelude::*;
use tilewright_blokus::{
    Bitboard, Cell, Classic, Colour, Duo, Move, Piece, Position, StartRule, Variant,
};
use tilewright_core::{Game, SplitMix};
use tilewright_tests::seeded;

/// A column and a row.
type Point = (i32, i32);
type Points = BTreeSet<Point>;

const EDGES: [Point; 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];
const CORNERS: [Point; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

fn around(points: &Points, steps: &[Point]) -> Points {
    points.iter().flat_map(|&(x, y)| steps.iter().map(move |(dx, dy)| (x + dx, y + dy))).collect()
}

fn point<V: Variant>(cell: Cell<V>) -> Point {
    (cell.column().into(), cell.row().into())
}

fn points<V: Variant>(cells: Bitboard<V>) -> Points {
    cells.iter().map(point).collect()
}

fn whole_board<V: Variant>() -> Points {
    (0..V::SIZE.into()).flat_map(|x| (0..V::SIZE.into()).map(move |y| (x, y))).collect()
}

/// The same for every rotation, reflection and translation.
fn free_form(cells: &Points) -> Vec<Point> {
    let mut image: Vec<Point> = cells.iter().copied().collect();
    let forms = (0..8).map(|turn| {
        image = image.iter().map(|&(x, y)| if turn == 4 { (y, x) } else { (y, -x) }).collect();
        image.sort_unstable();
        image.iter().map(|(x, y)| (x - image[0].0, y - image[0].1)).collect()
    });
    forms.min().unwrap()
}

struct Oracle {
    board: Points,
    starts: Vec<Points>,
    placed: Vec<Vec<Points>>,
}

impl Oracle {
    fn new<V: Variant>(rule: StartRule) -> Self {
        let own = V::STARTS.iter().map(|&(x, y)| (x.into(), y.into()));
        let starts = own.clone().map(|start| match rule {
            StartRule::AnyCorner => own.clone().collect(),
            _ => Points::from([start]),
        });
        Self {
            board: whole_board::<V>(),
            starts: starts.collect(),
            placed: vec![vec![]; own.len()],
        }
    }

    /// Grows every polyomino from every corner, and keeps those that are still in hand.
    fn placements(&self, colour: usize) -> BTreeSet<Points> {
        let own: Points = self.placed[colour].iter().flatten().copied().collect();
        let taken: Points = self.placed.iter().flatten().flatten().copied().collect();
        let free = &(&self.board - &taken) - &around(&own, &EDGES);
        let corners = if own.is_empty() { &self.starts[colour] } else { &around(&own, &CORNERS) };
        let mut layer: BTreeSet<_> = (corners & &free).into_iter().map(|at| [at].into()).collect();
        let mut found = layer.clone();
        for _ in 2..=5 {
            let grow = |cells: &Points| {
                let room = &(&around(cells, &EDGES) & &free) - cells;
                room.into_iter().map(|next| cells | &[next].into()).collect::<Vec<_>>()
            };
            layer = layer.iter().flat_map(grow).collect();
            found.extend(layer.clone());
        }
        let used: Vec<_> = self.placed[colour].iter().map(free_form).collect();
        found.retain(|cells| !used.contains(&free_form(cells)));
        found
    }

    /// The placements, or else a pass, which covers nothing.
    fn moves(&self, colour: usize) -> BTreeSet<Points> {
        let mut moves = self.placements(colour);
        if moves.is_empty() && (0..self.placed.len()).any(|any| !self.placements(any).is_empty()) {
            moves.insert(Points::new());
        }
        moves
    }
}

fn check_game<V: Variant>(rule: StartRule, seed: u64) {
    let (mut position, mut oracle) = (Position::<V>::new(rule), Oracle::new::<V>(rule));
    let mut random = SplitMix::new(seed);
    for colour in (0..Colour::<V>::COUNT).cycle() {
        let moves = position.move_list();
        let found: BTreeSet<_> = moves.iter().map(|mv| points(mv.mask())).collect();
        assert_eq!(found, oracle.moves(colour), "{position}");
        assert_eq!(position.count_moves(), found.len(), "{position}");
        let Some(&mv) = moves.get(random.below(moves.len())) else { break };
        position.play(mv);
        if mv != Move::PASS {
            oracle.placed[colour].push(mv.cells().map(point).collect());
        }
    }
}

fn check_shifts<V: Variant>(seed: u64) {
    let mut random = SplitMix::new(seed);
    let set: Bitboard<V> = Bitboard::FULL.iter().filter(|_| random.below(3) == 0).collect();
    let moved = |steps: &[Point]| &around(&points(set), steps) & &whole_board::<V>();
    for (shifted, step) in [set.north(), set.south(), set.east(), set.west()].iter().zip(EDGES) {
        assert_eq!(points(*shifted), moved(&[step]));
    }
    assert_eq!(points(set.neighbours()), moved(&EDGES));
    assert_eq!(points(set.diagonals()), moved(&CORNERS));
    assert_eq!(points(!set), &whole_board::<V>() - &points(set));
    assert_eq!(set.regions().map(Bitboard::count).sum::<u32>(), set.count());
    assert!(set.regions().all(|region| (region.neighbours() & set & !region).is_empty()));
    for (index, cell) in Bitboard::<V>::FULL.iter().enumerate() {
        assert_eq!(cell.index(), index);
        assert_eq!(set.row(cell.row()) >> cell.column() & 1 == 1, set.contains(cell));
    }
}

fn start_rule() -> impl Strategy<Value = StartRule> {
    prop_oneof![Just(StartRule::Fixed), Just(StartRule::AnyCorner)]
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn duo_agrees_with_the_oracle(rule in start_rule(), seed: u64) {
        check_game::<Duo>(rule, seed);
    }

    #[test]
    fn the_large_board_agrees_with_the_oracle(rule in start_rule(), seed: u64) {
        check_game::<Classic>(rule, seed);
    }

    #[test]
    fn shifts_move_each_cell(seed: u64) {
        check_shifts::<Duo>(seed);
        check_shifts::<Classic>(seed);
    }
}

#[test]
fn each_piece_is_one_free_polyomino() {
    let moves = Position::<Duo>::default().move_list();
    let form = |mv: &Move<Duo>| (mv.piece().unwrap(), free_form(&points(mv.mask())));
    let forms: BTreeSet<_> = moves.iter().map(form).collect();
    assert!(forms.iter().map(|(piece, _)| *piece).eq(Piece::ALL));
    assert!(forms.iter().all(|(piece, cells)| piece.size() as usize == cells.len()));
    let orientations: BTreeSet<_> = moves.iter().filter_map(|mv| mv.orientation()).collect();
    assert!(orientations.into_iter().eq(0..Move::<Duo>::ORIENTATIONS));
}
