//! The suite that checks a move generator for `SameGame`: its rules, as tests of a move.

#[cfg(test)]
mod tests;

use tilewright_engine::movegen::{Random, Suite, kinds};
use tilewright_engine::phrases::counted;
use tilewright_engine::rand::RngExt;
use tilewright_engine::{Game, SplitMix};

use crate::{MAX_SIDE, Move, Position};

const SIDE: usize = 15;
const COLOURS: usize = 5;

const EDGES: [&str; 4] = ["left", "right", "bottom", "top"];

/// Each column's tiles, from the bottom.
type Columns = Vec<Vec<u8>>;

/// The suite that checks a move generator for `SameGame`. Its boards are 15×15, in five colours.
/// Other sizes are checked if the generator takes them.
///
/// ```
/// let check = tilewright::samegame::suite()
///     .check_points(|position, mv| (position.region(mv).len() as i64 - 2).pow(2));
/// assert!(check.failure.unwrap().rule.unwrap().contains("1,000"));
/// ```
pub fn suite() -> Suite<Position> {
    let deal = |random: &mut Random| {
        Position::random(SIDE, SIDE, COLOURS, &mut SplitMix::new(random.random()))
    };
    let sizes = |random: &mut Random| {
        let sizes = [(6, 6), (9, 4), (4, 9), (20, 10), (10, 20), (12, 1), (1, 12)];
        let board = |(columns, rows)| {
            Position::random(columns, rows, 3, &mut SplitMix::new(random.random()))
        };
        sizes.map(board).into_iter().map(|position| (position, 2)).collect()
    };
    playing(forbidding(listing(Suite::dealt(deal))))
        .games(6)
        .positions(1, |random| boards(random, 60))
        .positions(2, |random| boards(random, 200))
        .positions(3, |random| boards(random, 100))
        .optional("boards of other sizes", sizes)
        .shrinking(MAX_SIDE * MAX_SIDE, without)
        .scoring("A region of n tiles scores (n - 2)², and clearing the board 1,000", |at, mv| {
            { *at }.try_play(mv).unwrap_or_default().into()
        })
}

fn listing(suite: Suite<Position>) -> Suite<Position> {
    let colours = |at: &Position| kinds(at, |mv| at.colour_at(mv).map(usize::from));
    let columns = |at: &Position| kinds(at, |mv| Some(mv.column.into()));
    let rows = |at: &Position| kinds(at, |mv| Some(mv.row.into()));
    let pairs = |at: &Position| {
        kinds(at, |mv| match at.region(mv)[..] {
            [first, second] if first.row == second.row => Some(first.column.into()),
            [first, _] => Some(MAX_SIDE + usize::from(first.row)),
            _ => None,
        })
    };
    let sizes = |at: &Position| kinds(at, |mv| Some(at.region(mv).len().min(20)));
    let edges = |at: &Position| {
        let last = [at.columns(), at.rows()].map(|side| side as u8 - 1);
        let is_on = |edge: usize, cell: Move| {
            [cell.column, cell.row][edge / 2] == edge as u8 % 2 * last[edge / 2]
        };
        // Without its tiles on that edge, such a region would be no move.
        kinds(at, |mv| {
            let region = at.region(mv);
            (0..4).find(|&edge| region.iter().filter(|&&cell| !is_on(edge, cell)).count() < 2)
        })
    };
    let region = |test: fn(&[Move]) -> bool| move |at: &Position, mv| test(&at.region(mv));
    suite
        .rule(
            "Two tiles side by side are a region",
            1,
            region(|it| it.len() == 2 && it[0].row == it[1].row),
        )
        .rule(
            "Two tiles, one above the other, are a region",
            1,
            region(|it| it.len() == 2 && it[0].row != it[1].row),
        )
        .rule("Two tiles are enough for a region", 1, region(|it| it.len() == 2))
        .rule("A region may be large", 1, region(|it| it.len() > 64))
        .rule(
            "A region is named by the lowest tile of its left column",
            1,
            region(|it| it.iter().any(|cell| cell.row < it[0].row)),
        )
        .rule_of_kinds("A region may have any colour", 1, colours, |colour| colour.to_string())
        .rule_of_kinds("A region may begin in any column", 1, columns, |column| column.to_string())
        .rule_of_kinds("A region may begin in any row", 1, rows, |row| row.to_string())
        .rule_of_kinds("Tiles are joined to the next column and row", 1, pairs, |kind| {
            format!("from {} {}", ["column", "row"][kind / MAX_SIDE], kind % MAX_SIDE)
        })
        .rule_of_kinds("A region may have any size from two up", 1, sizes, |size| {
            counted(size, "tile")
        })
        .rule_of_kinds("A region may lie along an edge", 1, edges, |edge| EDGES[edge].to_owned())
}

fn forbidding(suite: Suite<Position>) -> Suite<Position> {
    let those = |test: fn(&Position, Move) -> bool| {
        move |at: &Position| cells(at).filter(|&cell| test(at, cell)).collect()
    };
    suite
        .rule_of_moves(
            "A lone tile is no move",
            1,
            those(|at, cell| at.colour_at(cell).is_some() && { *at }.try_play(cell).is_err()),
        )
        .rule_of_moves("Empty cells are no move", 1, those(|at, cell| at.colour_at(cell).is_none()))
        .rule_of_moves(
            "A region is one move, however many tiles it has",
            1,
            those(|at, cell| !at.is_legal(cell) && { *at }.try_play(cell).is_ok()),
        )
        .rule_of_moves(
            "A region may wind in any direction",
            1,
            those(|at, cell| {
                let before = [
                    Move { column: cell.column.wrapping_sub(1), ..cell },
                    Move { row: cell.row.wrapping_sub(1), ..cell },
                ];
                let is_first =
                    before.iter().all(|&other| at.colour_at(other) != at.colour_at(cell));
                is_first && !at.is_legal(cell) && { *at }.try_play(cell).is_ok()
            }),
        )
        .rule_of_moves(
            "Tiles that meet at a corner are not joined",
            1,
            joined(|_, _| vec![(1, 1), (1, -1)]),
        )
        .rule_of_moves(
            "The left and right edges are not joined",
            1,
            joined(|last, _| vec![(last, 0), (last, 1), (last, -1)]),
        )
        .rule_of_moves(
            "The top and bottom edges are not joined",
            1,
            joined(|_, last| vec![(0, last), (1, last), (-1, last)]),
        )
}

/// The regions and lone tiles that would be joined if cells were neighbours by some more steps.
/// `steps` gets the last column and row.
fn joined(steps: fn(i32, i32) -> Vec<(i32, i32)>) -> impl Fn(&Position) -> Vec<Move> {
    move |at| {
        let mut tiles = Vec::new();
        for (right, up) in steps(at.columns() as i32 - 1, at.rows() as i32 - 1) {
            for cell in cells(at).filter(|&cell| at.colour_at(cell).is_some()) {
                let column = (i32::from(cell.column) + right) as u8;
                let other = Move { column, row: (i32::from(cell.row) + up) as u8 };
                if at.colour_at(cell) == at.colour_at(other) && !at.region(cell).contains(&other) {
                    tiles.extend([at.region(cell)[0], at.region(other)[0]]);
                }
            }
        }
        tiles.sort_by_key(|&mv| Position::move_index(mv));
        tiles.dedup();
        tiles
    }
}

fn playing(suite: Suite<Position>) -> Suite<Position> {
    let falls = |at: &Position| {
        kinds(at, |mv| {
            let (region, tiles) = (at.region(mv), columns(at));
            let is_covered = |cell: &&Move| {
                let above = Move { row: cell.row + 1, ..**cell };
                usize::from(above.row) < tiles[usize::from(cell.column)].len()
                    && !region.contains(&above)
            };
            let lowest = region.iter().find(is_covered)?;
            Some(region.iter().filter(|cell| cell.column == lowest.column).count().min(4))
        })
    };
    let closes = |at: &Position| {
        kinds(at, |mv| Some(shown_gaps(at, mv).len().min(3)).filter(|&count| count > 0))
    };
    let each_column = |at: &Position| kinds(at, |mv| shown_gaps(at, mv).first().copied());
    suite
        .rule_of_kinds("The tiles above a region fall", 2, falls, |rows| {
            format!("by {}", counted(rows, "row"))
        })
        .rule("A column may have several gaps to close", 2, |at, mv| {
            at.region(mv)
                .windows(2)
                .any(|it| it[0].column == it[1].column && it[1].row > it[0].row + 1)
        })
        .rule("The top row falls too", 2, |at, mv| {
            at.colour_at(Move { row: at.rows() as u8 - 1, ..mv }).is_some()
        })
        .rule_of_kinds("Empty columns close to the left", 2, closes, |count| {
            counted(count, "column")
        })
        .rule_of_kinds("Any column may be the one to close", 2, each_column, |column| {
            column.to_string()
        })
        .rule("Empty columns need not be side by side", 2, |at, mv| {
            shown_gaps(at, mv).windows(2).any(|gaps| gaps[1] > gaps[0] + 1)
        })
        .rule("The last column moves left too", 2, |at, mv| {
            columns(at).len() == at.columns() && !shown_gaps(at, mv).is_empty()
        })
        .rule("The game ends when no region is left", 2, |at, mv| {
            at.after(mv).count_moves() == 0 && at.after(mv).tiles_left() > 0
        })
        .rule("A cleared board has no move", 2, |at, mv| at.after(mv).tiles_left() == 0)
        .rule("Columns close after each move", 3, |at, mv| {
            let next = at.after(mv);
            !shown_gaps(at, mv).is_empty()
                && next.move_list().into_iter().any(|reply| !shown_gaps(&next, reply).is_empty())
        })
}

fn cells(position: &Position) -> impl Iterator<Item = Move> + use<> {
    let rows = position.rows() as u8;
    (0..position.columns() as u8)
        .flat_map(move |column| (0..rows).map(move |row| Move { column, row }))
}

fn columns(position: &Position) -> Columns {
    let tiles = |column| {
        (0..MAX_SIDE as u8).map_while(|row| position.colour_at(Move { column, row })).collect()
    };
    (0..MAX_SIDE as u8).map(tiles).take_while(|tiles: &Vec<u8>| !tiles.is_empty()).collect()
}

/// A board of the size of `like`, with the columns that have tiles.
fn assembled(like: &Position, columns: &[Vec<u8>]) -> Option<Position> {
    let kept: Vec<_> = columns.iter().filter(|tiles| !tiles.is_empty()).collect();
    let colour_at =
        |cell: Move| kept.get(usize::from(cell.column))?.get(usize::from(cell.row)).copied();
    Position::new(like.columns(), like.rows(), colour_at).ok()
}

/// The columns that a move empties, if leaving them open would change the number of replies.
fn shown_gaps(position: &Position, mv: Move) -> Vec<usize> {
    let next = position.after(mv);
    let width = |at: &Position| {
        (0..MAX_SIDE as u8)
            .take_while(|&column| at.colour_at(Move { column, row: 0 }).is_some())
            .count()
    };
    if width(&next) == width(position) {
        return Vec::new();
    }
    let mut tiles = columns(position);
    for cell in position.region(mv).iter().rev() {
        tiles[usize::from(cell.column)].remove(cell.row.into());
    }
    let parts = tiles.split(Vec::is_empty).filter(|part| !part.is_empty());
    let apart: usize =
        parts.filter_map(|part| assembled(position, part)).map(|part| part.count_moves()).sum();
    (0..tiles.len())
        .filter(|&column| tiles[column].is_empty() && apart != next.count_moves())
        .collect()
}

/// Full boards and ragged low ones, in few colours or many.
fn boards(random: &mut Random, count: usize) -> Vec<Position> {
    let board = |_| {
        let width = [3, 6, SIDE, SIDE, SIDE][random.random_range(0..5)];
        let heights =
            [1..=2, 1..=3, 1..=4, 1..=SIDE, SIDE..=SIDE][random.random_range(0..5)].clone();
        let (colours, first) =
            (random.random_range(2..=COLOURS as u8), random.random_range(0..COLOURS as u8));
        let mut tiles = Columns::new();
        for _ in 0..width {
            let height = random.random_range(heights.clone());
            tiles.push(
                (0..height)
                    .map(|_| (first + random.random_range(0..colours)) % COLOURS as u8)
                    .collect(),
            );
        }
        assembled(&Position::default(), &tiles)
    };
    let mut boards: Vec<_> = (0..count).filter_map(board).collect();
    for (colour, width) in [(0, 1), (1, 6), (4, SIDE)] {
        boards.extend(assembled(&Position::default(), &vec![vec![colour; SIDE]; width]));
    }
    boards
}

/// The parts are the cells from the right and from the top, so that taking one moves no later one.
fn without(position: &Position, part: usize) -> Option<Position> {
    let (column, row) = (MAX_SIDE - 1 - part / MAX_SIDE, MAX_SIDE - 1 - part % MAX_SIDE);
    position.colour_at(Move { column: column as u8, row: row as u8 })?;
    let mut tiles = columns(position);
    tiles[column].remove(row);
    assembled(position, &tiles)
}
