//! Bugs of the kinds that people make, each of which the suite must find and name.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bug {
    None,
    LoneTiles,
    NeedsThree,
    Diagonals,
    WrapsToTheRight,
    NeverFloodsLeft,
    ColourZeroIsEmpty,
    FallsOneRow,
    ColumnsStay,
    OneColumnCloses,
}

/// Cells by column and row, which need not have settled.
type Grid = Vec<Vec<Option<u8>>>;

fn regions(grid: &Grid, bug: Bug) -> Vec<Vec<(usize, usize)>> {
    let mut steps = vec![(1, 0), (0, 1), (0, -1)];
    steps.extend((bug != Bug::NeverFloodsLeft).then_some((-1, 0)));
    steps.extend((bug == Bug::WrapsToTheRight).then_some((grid.len() as isize - 1, 0)));
    steps.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)].iter().filter(|_| bug == Bug::Diagonals));
    let (mut left, mut regions) = (grid.clone(), Vec::new());
    for (x, y) in (0..grid.len()).flat_map(|x| (0..grid[x].len()).map(move |y| (x, y))) {
        let Some(colour) = left[x][y].take() else { continue };
        let (mut region, mut next) = (vec![(x, y)], 0);
        while let Some(&(x, y)) = region.get(next) {
            next += 1;
            for &(right, up) in &steps {
                let (x, y) = (x.wrapping_add_signed(right), y.wrapping_add_signed(up));
                let cell = left.get_mut(x).and_then(|column| column.get_mut(y));
                region.extend(cell.and_then(|it| it.take_if(|own| *own == colour)).map(|_| (x, y)));
            }
        }
        let least = match bug {
            Bug::LoneTiles => 1,
            Bug::NeedsThree => 3,
            Bug::ColourZeroIsEmpty if colour == 0 => usize::MAX,
            _ => 2,
        };
        regions.extend((region.len() >= least).then_some(region));
    }
    regions
}

fn after(grid: &Grid, region: &[(usize, usize)], bug: Bug) -> Grid {
    let mut grid = grid.clone();
    for &(x, y) in region {
        grid[x][y] = None;
    }
    for column in &mut grid {
        match column.iter().position(Option::is_none) {
            Some(gap) if bug == Bug::FallsOneRow => drop(column.remove(gap)),
            _ => column.retain(Option::is_some),
        }
    }
    let is_empty = |column: &Vec<Option<u8>>| column.iter().all(Option::is_none);
    match (bug, grid.iter().position(is_empty)) {
        (Bug::ColumnsStay, _) => {}
        (Bug::OneColumnCloses, Some(gap)) => drop(grid.remove(gap)),
        _ => grid.retain(|column| !is_empty(column)),
    }
    grid
}

fn divide(grid: &Grid, depth: u32, bug: Bug) -> Vec<(Move, u64)> {
    let branch = |region: Vec<(usize, usize)>| {
        let below = || divide(&after(grid, &region, bug), depth - 1, bug);
        let paths = if depth == 1 { 1 } else { below().iter().map(|(_, paths)| paths).sum() };
        (Move { column: region[0].0 as u8, row: region[0].1 as u8 }, paths)
    };
    regions(grid, bug).into_iter().map(branch).collect()
}

#[test]
fn the_suite_passes_a_right_generator_and_names_the_rule_that_each_bug_breaks() {
    let suite = suite();
    let grid = |at: &Position| {
        columns(at).into_iter().map(|it| it.into_iter().map(Some).collect()).collect()
    };
    let check = |bug| suite.check(|position, depth| divide(&grid(position), depth, bug));
    let right = check(Bug::None);
    assert!(right.failure.is_none() && right.rules.iter().all(|it| it.positions > 0), "{right}");
    for (bug, words) in [
        (Bug::LoneTiles, "lone tile"),
        (Bug::NeedsThree, "are enough"),
        (Bug::Diagonals, "at a corner"),
        (Bug::WrapsToTheRight, "edge"),
        (Bug::NeverFloodsLeft, "wind"),
        (Bug::ColourZeroIsEmpty, "any colour (0)"),
        (Bug::FallsOneRow, "fall"),
        (Bug::ColumnsStay, "close"),
        (Bug::OneColumnCloses, "olumns"),
    ] {
        let failure = check(bug).failure.unwrap_or_else(|| panic!("{bug:?} is missed"));
        assert!(
            failure.rule.as_ref().is_some_and(|rule| rule.contains(words)),
            "{bug:?}\n{failure}"
        );
    }

    // No count shows which way the columns close, but the next position does.
    let to_the_right = suite.check_play(|position, mv| {
        let line = position.after(mv).to_string();
        let shift = columns(position).len() - columns(&position.after(mv)).len();
        let shifted =
            |row: &str| format!("{}{}", &row[row.len() - shift..], &row[..row.len() - shift]);
        line.split('/').map(shifted).collect::<Vec<_>>().join("/")
    });
    assert!(to_the_right.failure.unwrap().rule.unwrap().contains("close"));
}

#[test]
fn a_generator_for_the_usual_size_alone_passes_and_one_that_panics_does_not() {
    let suite = suite();
    let usual = suite.check_moves(|at| if at.rows() == SIDE { at.move_list() } else { Vec::new() });
    assert!(usual.failure.is_none() && usual.left_out[0].contains("other sizes"), "{usual}");
    let square = suite.check_moves(|at| {
        assert!(at.rows() == at.columns(), "not square");
        at.move_list()
    });
    assert_eq!(square.failure.unwrap().fault, "panics: not square");
}
