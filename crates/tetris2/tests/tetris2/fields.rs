//! Fields and bitboards against slow, obvious code.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use proptest::sample::select;
use tilewright_simd::VectorPath;
use tilewright_tests::seeded;
use tilewright_tetris2::{Bitboard, Cell, Field, HEIGHT, Piece, Pose, Rows, WIDTH};

use crate::fields;
use crate::oracle::{Grid, Search};

fn search(field: &Field, piece: Piece) -> BTreeSet<Pose> {
    let mut poses = Vec::new();
    Search::new(piece).run(&Grid::new(field), |pose| poses.push(pose));
    BTreeSet::from_iter(poses)
}

fn rows(cells: Bitboard) -> Vec<u16> {
    (1..=HEIGHT).map(|y| cells.row(y)).collect()
}

/// These rows from the floor up, and empty ones above.
fn stacked(rows: impl IntoIterator<Item = u16>) -> Vec<u16> {
    rows.into_iter().chain([0; HEIGHT as usize]).take(HEIGHT.into()).collect()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_vector_path_agrees_with_the_search(field in fields()) {
        for piece in Piece::ALL {
            let legal = search(&field, piece);
            prop_assert_eq!(field.is_blocked(piece), legal.is_empty(), "{:?}", piece);

            let mut twins: HashMap<_, Vec<Pose>> = HashMap::new();
            for &pose in &legal {
                twins.entry(pose.mask(piece)).or_default().push(pose);
            }
            let first = |poses: Vec<Pose>| poses.into_iter().min_by_key(|pose| pose.orientation());
            let distinct: BTreeSet<_> = twins.into_values().filter_map(first).collect();

            // No other test picks a path, so this one runs on those that it names.
            for path in VectorPath::available() {
                path.activate();
                let found = [field.placements(piece), field.distinct_placements(piece)];
                for (found, expected) in found.into_iter().zip([&legal, &distinct]) {
                    prop_assert_eq!(found.len(), expected.len(), "{:?} on {}", piece, path);
                    let listed = BTreeSet::from_iter(found);
                    prop_assert_eq!(&listed, expected, "{:?} on {}", piece, path);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_piece_clears_and_sends_the_rows_that_it_fills(
        field in fields(),
        piece in select(&Piece::ALL[..]),
        (x, y, o) in (1..=WIDTH, 1..=HEIGHT, 0..4_u8),
        chosen in any::<u32>(),
    ) {
        // Clearing ignores the route, so any pose will do, with some of its rows filled round it.
        let pose = Pose::new(x, y, o).unwrap();
        let Some(own) = pose.mask(piece) else { return Ok(()) };
        let fills = |cell: &Cell| own.row(cell.y()) != 0 && chosen >> cell.y() & 1 == 1;
        let before = (field.cells() | Cell::all().filter(fills).collect()) & !own;

        let (after, sent) = Field::new(before).unwrap().place(piece, pose);
        let placed = before | own;
        let (full, kept): (Vec<u8>, _) = (1..=HEIGHT).partition(|&y| placed.row(y) == 0x3FF);
        prop_assert_eq!(rows(after.cells()), stacked(kept.iter().map(|&y| placed.row(y))));
        prop_assert_eq!(rows(sent.cells()), stacked(full.iter().map(|&y| before.row(y))));
        prop_assert_eq!(sent.len(), full.len());
    }

    #[test]
    fn rows_rise_from_the_floor(field in fields(), arriving in fields()) {
        let under = rows(arriving.cells()).into_iter().take(arriving.height().into());
        let fits = field.height() + arriving.height() <= HEIGHT;
        let raised = field.receive(Rows::from(arriving)).map(|field| rows(field.cells()));
        prop_assert_eq!(raised, fits.then(|| stacked(under.chain(rows(field.cells())))));
    }

    #[test]
    fn a_bitboard_reads_the_same_every_way(field in fields()) {
        let cells = field.cells();
        let has = |x, y| Cell::new(x, y).is_some_and(|cell| cells.contains(cell));
        let those = |test: &dyn Fn(u8, u8) -> bool| -> Bitboard {
            Cell::all().filter(|cell| test(cell.x(), cell.y())).collect()
        };
        prop_assert_eq!(cells.left(), those(&|x, y| has(x + 1, y)));
        prop_assert_eq!(cells.right(), those(&|x, y| has(x - 1, y)));
        prop_assert_eq!(cells.up(), those(&|x, y| has(x, y - 1)));
        prop_assert_eq!(cells.down(), those(&|x, y| has(x, y + 1)));
        prop_assert_eq!(!cells, those(&|x, y| !has(x, y)));
        prop_assert_eq!(cells.shadow(), those(&|x, y| (y..=HEIGHT).any(|y| has(x, y))));
        prop_assert_eq!(cells, those(&|x, y| cells.row(y) >> (x - 1) & 1 == 1));
        prop_assert_eq!(cells, those(&|x, y| cells.columns()[x as usize - 1] >> (y - 1) & 1 == 1));
        prop_assert_eq!(cells.count(), rows(cells).into_iter().map(u16::count_ones).sum::<u32>());

        let height = |x| (1..=HEIGHT).rfind(|&y| has(x, y)).unwrap_or(0);
        prop_assert_eq!(cells.heights().to_vec(), (1..=WIDTH).map(height).collect::<Vec<_>>());
        prop_assert_eq!(Some(cells.height()), (1..=WIDTH).map(height).max());
    }
}

#[test]
fn perft_counts_what_the_search_finds() {
    fn paths(field: &Field, pieces: &[Piece]) -> u64 {
        let Some((&piece, rest)) = pieces.split_first() else { return 1 };
        search(field, piece).into_iter().map(|pose| paths(&field.place(piece, pose).0, rest)).sum()
    }
    let ragged = "##......../#...##..##/##.#######/#######..#".parse().unwrap();
    for field in [Field::EMPTY, ragged] {
        for pieces in [[Piece::T, Piece::I, Piece::S], [Piece::O, Piece::Z, Piece::L]] {
            assert_eq!(field.perft(&pieces), paths(&field, &pieces), "{pieces:?} on {field}");
        }
    }
    let first_moves = Piece::ALL.map(|piece| Field::EMPTY.perft(&[piece]));
    assert_eq!(first_moves, [34, 34, 34, 34, 34, 34, 36]);
}
