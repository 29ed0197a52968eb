//! Every kind of board against a slow, obvious implementation, and the conformance suite.

use std::collections::BTreeSet;

use proptest::prelude::{any, proptest};
use tilewright_core::{Game, SplitMix};
use tilewright_samegame::{Board, Cells, IllegalMove, Job, Move, Position};
use tilewright_simd::VectorPath;
use tilewright_tests::{Suite, seeded};

/// The columns that have tiles, each from the bottom up.
#[derive(Debug, PartialEq)]
struct Stacks(Vec<Vec<u8>>);

impl Stacks {
    fn of(position: &Position) -> Self {
        let stack = |column| (0..32).map_while(move |row| position.colour_at(Move { column, row }));
        Self(
            (0..32)
                .map(|column| stack(column).collect())
                .filter(|s: &Vec<_>| !s.is_empty())
                .collect(),
        )
    }

    fn colour(&self, (column, row): (usize, usize)) -> Option<u8> {
        self.0.get(column)?.get(row).copied()
    }

    fn regions(&self) -> Vec<BTreeSet<(usize, usize)>> {
        let (mut regions, mut seen) = (Vec::new(), BTreeSet::new());
        for seed in (0..self.0.len()).flat_map(|c| (0..self.0[c].len()).map(move |r| (c, r))) {
            let (mut region, mut waiting) = (BTreeSet::new(), vec![seed]);
            while let Some(cell @ (c, r)) = waiting.pop() {
                if self.colour(cell) == self.colour(seed) && seen.insert(cell) {
                    region.insert(cell);
                    waiting.extend([
                        (c + 1, r),
                        (c.wrapping_sub(1), r),
                        (c, r + 1),
                        (c, r.wrapping_sub(1)),
                    ]);
                }
            }
            regions.extend(Some(region).filter(|region| region.len() > 1));
        }
        regions
    }

    fn remove(&mut self, region: &BTreeSet<(usize, usize)>) -> u32 {
        for &(column, row) in region.iter().rev() {
            self.0[column].remove(row);
        }
        self.0.retain(|stack| !stack.is_empty());
        (region.len() as u32 - 2).pow(2) + if self.0.is_empty() { 1000 } else { 0 }
    }
}

fn cell(&(column, row): &(usize, usize)) -> Move {
    Move { column: column as u8, row: row as u8 }
}

/// Each region's first cell, size and last column.
struct Extents;

impl Job for Extents {
    type Output = Vec<((usize, usize), usize, usize)>;

    fn run<C: Cells, const PLANES: usize>(self, board: Board<C, PLANES>) -> Self::Output {
        let mut extents = Vec::new();
        board.for_each_extent(|it| {
            let first = (it.name.column.into(), it.name.row.into());
            extents.push((first, it.tiles as usize, it.last_column.into()));
        });
        extents.sort_unstable();
        extents
    }
}

/// Plays a random game by any cells of the regions, and returns the keys along it.
fn check_game(mut position: Position, random: &mut SplitMix) -> Vec<u64> {
    let (mut stacks, mut keys) = (Stacks::of(&position), Vec::new());
    loop {
        keys.push(position.key());
        let regions = stacks.regions();
        let names: Vec<_> = regions.iter().filter_map(BTreeSet::first).map(cell).collect();
        assert_eq!(position.move_list(), names, "{position}");
        let extent = |it: &BTreeSet<(_, _)>| (*it.first().unwrap(), it.len(), it.last().unwrap().0);
        assert_eq!(position.run(Extents), regions.iter().map(extent).collect::<Vec<_>>());
        let Some(region) = regions.get(random.below(regions.len())) else { return keys };
        let mv = cell(region.iter().nth(random.below(region.len())).unwrap());
        assert_eq!(position.try_play(mv), Ok(stacks.remove(region)));
        assert_eq!(Stacks::of(&position), stacks);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_size_and_path_plays_like_the_oracle(
        columns in 1..=18_usize, rows in 1..=18_usize, colours in 1..=8_usize, seed in any::<u64>(),
    ) {
        let start = Position::random(columns, rows, colours, &mut SplitMix::new(seed));
        let on = |path: &VectorPath| {
            path.activate();
            check_game(start, &mut SplitMix::new(seed))
        };
        let keys: BTreeSet<_> = VectorPath::available().iter().map(on).collect();
        assert_eq!(keys.len(), 1);
    }
}

#[test]
fn the_fullest_boards_play_like_the_oracle() {
    let mut random = SplitMix::new(1);
    for (side, colours) in [(16, 1), (16, 2), (16, 7), (32, 1), (32, 2), (32, 8)] {
        assert!(
            check_game(Position::random(side, side, colours, &mut random), &mut random).len() > 1
        );
    }
}

#[test]
fn it_conforms() {
    Suite::new(Position::default()).notation().games(2).run().unwrap();
    Suite::new(Position::random(17, 5, 8, &mut SplitMix::new(2)))
        .notation()
        .games(2)
        .run()
        .unwrap();
    Suite::new(Position::random(6, 6, 8, &mut SplitMix::new(3))).notation().games(6).run().unwrap();
}

#[test]
fn an_illegal_move_names_its_fault_and_changes_nothing() {
    let mut position: Position = "0../122".parse().unwrap();
    let before = position;
    assert_eq!(position.try_play(cell(&(0, 1))), Err(IllegalMove::Alone(cell(&(0, 1)))));
    assert_eq!(position.try_play(cell(&(1, 1))), Err(IllegalMove::NoTile(cell(&(1, 1)))));
    assert_eq!(position.try_play(cell(&(200, 0))), Err(IllegalMove::NoTile(cell(&(200, 0)))));
    assert_eq!(position, before);
}
