//! Finding a piece's placements on each vector path, against a breadth-first search.

#[path = "../../crates/tetris2/tests/tetris2/oracle.rs"]
mod oracle;
#[path = "../../crates/tetris2/tests/tetris2/records.rs"]
#[expect(dead_code, reason = "`selection` suits only the crate that has the data")]
mod records;

use std::hint::black_box;
use std::path::Path;

use tilewright_benches::{Comparison, timed};
use tilewright_simd::VectorPath;
use tilewright_tetris2::{Board, Colour, Piece, Pose, Rules};

use crate::oracle::{Grid, Search};

/// Both boards before every turn of the recorded games.
fn boards() -> Vec<Board> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/tetris2/tests/data");
    let mut boards = Vec::new();
    for (name, rules) in [("games.jsonl", Rules::Combo), ("games-no-combo.jsonl", Rules::NoCombo)] {
        for game in records::read(&data.join(name)) {
            for (position, _) in records::replay(&game, rules).0 {
                boards.extend(Colour::ALL.map(|colour| *position.board(colour)));
            }
        }
    }
    boards
}

/// Times `ours` on every path against the search, having checked that they agree. Each sums
/// `weigh` over the placements of every piece on every board, too many for branches to be learned.
fn compare(
    comparison: &mut Comparison,
    group: &str,
    boards: &[Board],
    weigh: impl Fn(Pose) -> usize,
    ours: impl Fn(&Board, Piece) -> usize,
) {
    // The search gets its own form of each board, and its tables, for nothing.
    let grids: Vec<_> = boards.iter().map(|board| Grid::new(board.field())).collect();
    let mut searches = Piece::ALL.map(Search::new);
    let mut search = || {
        let mut sum = 0;
        for grid in black_box(&grids) {
            for search in &mut searches {
                search.run(grid, |pose| sum += weigh(pose));
            }
        }
        sum
    };
    let fill = || -> usize {
        let all_pieces = |board| Piece::ALL.iter().map(|&piece| ours(board, piece)).sum::<usize>();
        black_box(boards).iter().map(all_pieces).sum()
    };
    for path in VectorPath::available() {
        path.activate();
        assert_eq!(fill(), search());
        comparison.compare(group, &path.to_string(), || timed(&mut search), || timed(fill));
    }
}

fn main() {
    let boards = boards();
    println!("{} boards, with each of the 7 pieces", boards.len());
    let mut comparison = Comparison::default();

    let count = |board: &Board, piece| board.field().placements(piece).len();
    compare(&mut comparison, "placements/counted", &boards, |_| 1, count);

    let weigh = |pose: Pose| usize::from(pose.index());
    let list = |board: &Board, piece| board.field().placements(piece).into_iter().map(weigh).sum();
    compare(&mut comparison, "placements/listed", &boards, weigh, list);
    comparison.finish();
}
