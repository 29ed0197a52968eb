//! Bugs of the kinds that people make, each of which the suite must find and name.

use super::*;

type Clear = fn(&mut Vec<u16>);

fn clear(rows: &mut Vec<u16>) {
    rows.retain(|&row| row != FULL_ROW);
}

fn divide(cells: Bitboard, pieces: &[Piece], reading: Reading, clear: Clear) -> Vec<(Pose, u64)> {
    let paths = |pose: Pose| {
        if pieces.len() == 1 {
            return 1;
        }
        let mut rows = rows_of(cells | pose.mask(pieces[0]).unwrap());
        clear(&mut rows);
        let next = Bitboard::from_rows(&rows).unwrap();
        divide(next, &pieces[1..], reading, clear).iter().map(|(_, paths)| paths).sum()
    };
    let listed = poses(Routes::new(cells, pieces[0]).placements(reading));
    listed.into_iter().map(|pose| (pose, paths(pose))).collect()
}

#[test]
fn the_suite_passes_a_right_generator_and_names_the_rule_that_each_bug_breaks() {
    let suite = suite();
    let check = |reading, clear| {
        suite.check(|at, depth| {
            let pieces: Vec<_> = at.pieces().take(depth as usize).collect();
            divide(at.field().cells(), &pieces, reading, clear)
        })
    };
    let right = check(Reading::Right, clear);
    assert!(right.failure.is_none() && right.rules.iter().all(|it| it.positions > 0), "{right}");

    let kinds = |name| right.rules.iter().find(|rule| rule.rule.contains(name)).unwrap().kinds;
    assert_eq!(["centre is in row 20", "with a gap", "Up to four"].map(kinds), [4, 10, 4]);
    for (kind, from) in Piece::ALL.into_iter().flat_map(|kind| (0..4).map(move |from| (kind, from)))
    {
        for offset in kind.swept_cells(from) {
            let misreading = Reading::Sweep(from.into(), offset);
            let mut positions = suite.cases().iter().filter_map(|case| case.position());
            let shows =
                |at| piece(at) == kind && !differing(at, |_| vec![(misreading, 0)]).is_empty();
            assert!(positions.any(shows), "{kind:?}, {misreading:?}");
        }
    }

    let skips_the_next_row: Clear = |rows| {
        for y in 0..rows.len() {
            if rows.get(y) == Some(&FULL_ROW) {
                rows.remove(y);
            }
        }
    };
    let leaves_a_blank: Clear = |rows| full_rows(rows).into_iter().for_each(|y| rows[y] = 0);
    let forgets_the_last_column: Clear = |rows| rows.retain(|&row| row | 1 << 9 != FULL_ROW);
    let bugs: [(Reading, Clear, &str); 11] = [
        (Reading::NoSlide(-1), clear, "slide left"),
        (Reading::NoTurn(3), clear, "turn"),
        (Reading::NoSweeps, clear, "cells that it sweeps"),
        (Reading::Sweep(1, (-2, -2)), clear, "I in orientation 1, and the cell at (-2, -2)"),
        (Reading::Clockwise, clear, "clockwise"),
        (Reading::LiftedClear, clear, "centre is in row 20"),
        (Reading::Teleports, clear, "route"),
        (Reading::Right, |_| {}, "cleared"),
        (Reading::Right, skips_the_next_row, "full rows"),
        (Reading::Right, leaves_a_blank, "move down"),
        (Reading::Right, forgets_the_last_column, "gap stays (in column 10)"),
    ];
    for (reading, clear, words) in bugs {
        let failure = check(reading, clear).failure.unwrap_or_else(|| panic!("{words} is missed"));
        assert!(
            failure.rule.as_ref().is_some_and(|rule| rule.contains(words)),
            "{words}\n{failure}"
        );
    }
}
