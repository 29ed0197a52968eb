//! The suite that checks a generator of placements for Tetris2: its rules, as tests of a pose.

mod fields;
mod routes;
#[cfg(test)]
mod tests;

use routes::{Offset, Reading, Routes, poses, square};
use tilewright_engine::Game;
use tilewright_engine::movegen::{Suite, kinds};
use tilewright_engine::phrases::counted;

use crate::{Bitboard, Cell, Drops, Field, HEIGHT, Piece, Pose, WIDTH};

const FULL_ROW: u16 = (1 << WIDTH) - 1;

const EDGES: [&str; 4] = ["the left wall", "the right wall", "the floor", "row 20"];

/// The suite that checks a generator of placements, and the clearing of rows, on one field.
///
/// ```
/// use tilewright::tetris2;
///
/// // This generator lists one pose for each set of cells.
/// let check = tetris2::suite().check_moves(|drops| {
///     let poses = drops.pieces().take(1).map(|piece| drops.field().distinct_placements(piece));
///     poses.flatten().collect()
/// });
/// assert!(check.failure.unwrap().rule.unwrap().contains("same cells"));
/// ```
pub fn suite() -> Suite<Drops> {
    playing(clearing(moving(resting(Suite::of_games(fields::game)))))
        .games(3)
        .positions(1, fields::for_lists)
        .positions(1, fields::at_the_top)
        .positions(1, fields::blocked_turns)
        .positions(2, |random| fields::for_play(random, 900))
        .positions(3, |random| fields::for_play(random, 150))
        .trimming(|drops, depth| Drops::new(*drops.field(), drops.pieces().take(depth as usize)))
        .shrinking(usize::from(HEIGHT) * usize::from(WIDTH + 1), without)
        .scoring("Clearing 1, 2, 3 or 4 rows scores 1, 3, 5 or 7", |drops, pose| {
            (2 * full_rows(&placed(drops, pose)).len() as i64 - 1).max(0)
        })
}

fn resting(suite: Suite<Drops>) -> Suite<Drops> {
    let turned = |at: &Drops| kinds(at, |pose| Some(turn_kind(at, pose.orientation().into())));
    let edges = |at: &Drops| {
        let touches = |mask: Bitboard| {
            let columns = mask.columns();
            [columns[0] != 0, columns[9] != 0, mask.row(1) != 0, mask.height() == HEIGHT]
        };
        let of_pose = |pose| {
            let is_on = touches(mask(at, pose));
            (0..4)
                .filter(move |&edge| is_on[edge])
                .map(move |edge| (pose, edge * 7 + piece(at) as usize))
        };
        at.move_list().into_iter().flat_map(of_pose).collect()
    };
    let twins = |at: &Drops| {
        let distinct = at.field().distinct_placements(piece(at));
        at.move_list().into_iter().filter(|&pose| !distinct.contains(pose)).collect()
    };
    let too_high = |at: &Drops| {
        let top = |(x, orientation)| [HEIGHT - 1, HEIGHT].map(|y| Pose::new(x, y, orientation));
        let places = (1..=WIDTH).flat_map(|x| (0..4).map(move |orientation| (x, orientation)));
        let is_near = at.field().height() + 3 >= HEIGHT;
        places
            .filter(|_| is_near)
            .flat_map(top)
            .flatten()
            .filter(|&pose| mask(at, pose).is_empty())
            .collect()
    };
    suite
        .rule_of_kinds("Each piece has four orientations", 1, turned, turn_name)
        .rule_of_kinds("A piece may touch the edges", 1, edges, |kind| {
            format!("{} at {}", Piece::ALL[kind % 7].letter(), EDGES[kind / 7])
        })
        .rule("A piece may lie in row 20", 1, |at, pose| mask(at, pose).height() == HEIGHT)
        .rule_of_moves("Poses that cover the same cells are different moves", 1, twins)
        .rule_of_moves("No piece may stick out of the field", 1, too_high)
}

fn moving(mut suite: Suite<Drops>) -> Suite<Drops> {
    for (name, misreading) in [
        ("A piece must rest on something", Reading::Hovers),
        ("A piece needs a route from the top", Reading::Teleports),
        ("A piece may slide left, under an overhang", Reading::NoSlide(-1)),
        ("A piece may slide right, under an overhang", Reading::NoSlide(1)),
        ("A turn needs the cells that it sweeps to be empty", Reading::NoSweeps),
        ("There is no clockwise turn", Reading::Clockwise),
        ("There is no kick", Reading::Kicks),
        ("A piece never moves up", Reading::Rises),
        ("A piece may start in any column", Reading::OneStart),
        ("Every pose on the way must be inside the field", Reading::OpenTop),
    ] {
        suite = suite.rule_of_moves(name, 1, move |at| {
            differing(at, |_| vec![(misreading, 0)]).into_iter().map(|(pose, _)| pose).collect()
        });
    }
    let beneath = |at: &Drops| differing(at, |_| vec![(Reading::LiftedClear, piece(at) as usize)]);
    let spins = |at: &Drops| {
        differing(at, |_| (0..4).map(|from| (Reading::NoTurn(from), turn_kind(at, from))).collect())
    };
    let sweeps = |at: &Drops| {
        let reach = if matches!(piece(at), Piece::I) { 2 } else { 1 };
        differing(at, |routes| {
            let all = (0..4).flat_map(|from| square(reach).map(move |offset| (from, offset)));
            let is_outside = |&(from, offset): &(usize, Offset)| {
                [from, (from + 1) % 4].iter().all(|&it| !routes.cells[it].contains(&offset))
            };
            let kind = |from, (right, up): Offset| {
                turn_kind(at, from) * 25 + (right * 5 + up + 12) as usize
            };
            all.filter(is_outside)
                .map(|(from, it)| (Reading::Sweep(from, it), kind(from, it)))
                .collect()
        })
    };
    suite
        .rule_of_kinds("A start is clear only until the centre is in row 20", 1, beneath, |piece| {
            Piece::ALL[piece].letter().to_string()
        })
        .rule_of_kinds("A piece may turn on its way down", 1, spins, turn_name)
        .rule_of_kinds("Each turn sweeps its own cells", 1, sweeps, |kind| {
            let (right, up) = (kind as i32 % 25 / 5 - 2, kind as i32 % 5 - 2);
            format!("{}, and the cell at ({right}, {up}) from its centre", turn_name(kind / 25))
        })
}

/// Each rule has a way to get it wrong, and counts only where that changes the number of replies.
fn clearing(mut suite: Suite<Drops>) -> Suite<Drops> {
    type Misplay = fn(&mut Vec<u16>, &[usize]);
    let misplays: [(&str, Misplay); 8] = [
        ("A full row is cleared", |_, _| {}),
        ("The rows above a cleared one move down", |rows, full| {
            for &y in full {
                rows[y] = 0;
            }
        }),
        ("All full rows are cleared", |rows, full| remove(rows, &full[..1])),
        ("Full rows need not be side by side", |rows, full| {
            rows.drain(full[0]..full[0] + full.len());
        }),
        ("Row 1 can be cleared", |rows, full| {
            remove(rows, full.strip_prefix(&[0]).unwrap_or(full));
        }),
        ("Row 20 can be cleared", |rows, full| {
            remove(rows, full.strip_suffix(&[19]).unwrap_or(full));
        }),
        ("Row 20 is empty after a clearing", |rows, full| {
            let top = rows[rows.len() - 1];
            remove(rows, full);
            rows.resize(HEIGHT.into(), top);
        }),
        ("Rows move down whole, and no cell falls alone", |rows, full| {
            remove(rows, full);
            for y in (full[0].max(1)..rows.len()).cycle().take(100) {
                (rows[y - 1], rows[y]) = (rows[y - 1] | rows[y], rows[y - 1] & rows[y]);
            }
        }),
    ];
    for (name, misplay) in misplays {
        suite = suite.rule(name, 2, move |at, pose| {
            let mut rows = placed(at, pose);
            let full = full_rows(&rows);
            !full.is_empty() && {
                misplay(&mut rows, &full);
                shows(at, pose, &rows)
            }
        });
    }
    suite
}

fn playing(suite: Suite<Drops>) -> Suite<Drops> {
    let how_many = |at: &Drops| {
        kinds(at, |pose| {
            let mut rows = placed(at, pose);
            let full = full_rows(&rows);
            remove(&mut rows, full.split_last()?.1);
            shows(at, pose, &rows).then_some(full.len())
        })
    };
    let gaps = |at: &Drops| {
        kinds(at, |pose| {
            let (mut rows, piece) = (placed(at, pose), rows_of(mask(at, pose)));
            let y = (0..rows.len()).find(|&y| piece[y] != 0 && rows[y].count_ones() == 9)?;
            let gap = rows.remove(y).trailing_ones() as usize;
            (full_rows(&rows).is_empty() && shows(at, pose, &rows)).then_some(gap)
        })
    };
    let fills = |at: &Drops| {
        let is_shown = |pose| {
            full_rows(&placed(at, pose)).is_empty()
                && replies(at, at.field().cells()) != at.after(pose).count_moves()
        };
        kinds(at, |pose| is_shown(pose).then(|| turn_kind(at, pose.orientation().into())))
    };
    let clears = |at: &Drops, pose| !full_rows(&placed(at, pose)).is_empty();
    suite
        .rule_of_kinds("Up to four rows are cleared together", 2, how_many, |rows| {
            counted(rows, "row")
        })
        .rule_of_kinds("A row with a gap stays", 2, gaps, |gap| format!("in column {}", gap + 1))
        .rule_of_kinds("A piece fills its cells", 2, fills, turn_name)
        .rule("A piece with no start has no move", 2, |at, pose| at.after(pose).count_moves() == 0)
        .rule("The pieces come in their order", 3, |at, pose| at.after(pose).count_replies() > 0)
        .rule("Rows are cleared after each piece", 3, move |at, pose| {
            let next = at.after(pose);
            next.move_list().into_iter().any(|reply| clears(&next, reply))
        })
}

fn piece(drops: &Drops) -> Piece {
    drops.pieces().next().expect("a position of the suite has a piece")
}

fn mask(drops: &Drops, pose: Pose) -> Bitboard {
    pose.mask(piece(drops)).unwrap_or_default()
}

fn turn_kind(drops: &Drops, orientation: usize) -> usize {
    piece(drops) as usize * 4 + orientation
}

fn turn_name(kind: usize) -> String {
    format!("{} in orientation {}", Piece::ALL[kind / 4].letter(), kind % 4)
}

/// The poses that each misreading gains or loses, with its kind.
fn differing(
    at: &Drops,
    misreadings: impl Fn(&Routes) -> Vec<(Reading, usize)>,
) -> Vec<(Pose, usize)> {
    let routes = Routes::new(at.field().cells(), piece(at));
    let (right, mut found) = (routes.placements(Reading::Right), Vec::new());
    for (misreading, kind) in misreadings(&routes) {
        let wrong = routes.placements(misreading);
        let differing =
            poses([0, 1, 2, 3].map(|it| right[it] & !wrong[it] | wrong[it] & !right[it]));
        found.extend(differing.into_iter().map(|pose| (pose, kind)));
    }
    found
}

fn rows_of(cells: Bitboard) -> Vec<u16> {
    (1..=HEIGHT).map(|y| cells.row(y)).collect()
}

/// The rows from the bottom, with the piece in them and none cleared.
fn placed(drops: &Drops, pose: Pose) -> Vec<u16> {
    rows_of(drops.field().cells() | mask(drops, pose))
}

fn full_rows(rows: &[u16]) -> Vec<usize> {
    (0..rows.len()).filter(|&y| rows[y] == FULL_ROW).collect()
}

fn remove(rows: &mut Vec<u16>, which: &[usize]) {
    for &y in which.iter().rev() {
        rows.remove(y);
    }
}

/// How many placements the second piece has among these cells, in which rows may be full.
fn replies(drops: &Drops, cells: Bitboard) -> usize {
    let Some(next) = drops.pieces().nth(1) else { return 0 };
    if let Ok(field) = Field::new(cells) {
        return field.placements(next).len();
    }
    Routes::new(cells, next).placements(Reading::Right).iter().map(|it| it.count() as usize).sum()
}

/// Whether a generator that gets these rows after `pose` counts its replies wrongly.
fn shows(drops: &Drops, pose: Pose, rows: &[u16]) -> bool {
    Bitboard::from_rows(rows)
        .is_some_and(|it| replies(drops, it) != drops.after(pose).count_moves())
}

/// The parts are the rows from the top, and then the cells.
fn without(drops: &Drops, part: usize) -> Option<Drops> {
    let cells = drops.field().cells();
    let smaller = if let Some(index) = part.checked_sub(HEIGHT.into()) {
        cells & !Bitboard::EMPTY.with(Cell::all().nth(index)?)
    } else {
        let mut rows = rows_of(cells);
        rows.remove(usize::from(HEIGHT) - 1 - part);
        Bitboard::from_rows(&rows)?
    };
    Field::new(smaller)
        .ok()
        .filter(|_| smaller != cells)
        .map(|field| Drops::new(field, drops.pieces()))
}
