//! A plain breadth-first search over poses, which shares no table with the crate.
//!
//! It is also the benchmark's baseline, so it wastes nothing: it never allocates, has walls in
//! place of range checks, and tests no pose that it has already reached.

use tilewright_tetris2::{Cell, Field, Piece, Pose};

type Offsets = &'static [(isize, isize)];

/// For each piece in orientation 0: its cells besides the centre, and those that it turns through.
const PIECES: [(Offsets, Offsets); 7] = [
    (&[(1, 0), (-1, 0), (-1, -1)], &[(1, 1)]),
    (&[(-1, 0), (1, 0), (1, -1)], &[(-1, -1)]),
    (&[(1, 0), (0, -1), (-1, -1)], &[(1, 1)]),
    (&[(-1, 0), (0, -1), (1, -1)], &[(-1, -1)]),
    (&[(-1, 0), (0, 1), (1, 0)], &[(-1, -1), (-1, 1), (1, 1)]),
    (&[(0, -1), (0, 1), (0, 2)], &[(1, -1), (-1, 1), (-2, 1), (-1, 2), (-2, 2)]),
    (&[(0, 1), (-1, 0), (-1, 1)], &[]),
];

const ROW: usize = 16;
const SQUARES: usize = ROW * 25;

const EMPTY: u8 = 0;
const ABOVE: u8 = 1;
const SOLID: u8 = 2;

const fn square(x: u8, y: u8) -> usize {
    (y as usize + 2) * ROW + x as usize + 2
}

/// A field as an array, with walls and a floor round it.
pub struct Grid([u8; SQUARES]);

impl Grid {
    pub fn new(field: &Field) -> Self {
        let mut squares = [SOLID; SQUARES];
        squares[square(0, 21)..].fill(ABOVE);
        for cell in Cell::all().filter(|&cell| !field.cells().contains(cell)) {
            squares[square(cell.x(), cell.y())] = EMPTY;
        }
        Self(squares)
    }

    fn all(&self, centre: usize, offsets: &[isize], at_most: u8) -> bool {
        offsets.iter().all(|&offset| self.0[centre.wrapping_add_signed(offset)] <= at_most)
    }
}

/// The search for one piece, with its tables and its queue.
pub struct Search {
    cells: [[isize; 4]; 4],
    swept: [Vec<isize>; 4],
    queue: Vec<(usize, usize)>,
}

impl Search {
    pub fn new(piece: Piece) -> Self {
        let turned = |offsets: Offsets, turns: usize| -> Vec<isize> {
            let turn = |offset| (0..turns).fold(offset, |(dx, dy): (isize, isize), _| (-dy, dx));
            offsets.iter().copied().map(turn).map(|(dx, dy)| dy * ROW as isize + dx).collect()
        };
        let (arms, swept) = PIECES[piece as usize];
        Self {
            cells: [0, 1, 2, 3].map(|o| turned(arms, o)).map(|arms| [0, arms[0], arms[1], arms[2]]),
            swept: [0, 1, 2, 3].map(|o| turned(swept, o)),
            queue: Vec::with_capacity(Pose::INDICES),
        }
    }

    /// Calls `visit` with each legal placement.
    pub fn run(&mut self, grid: &Grid, mut visit: impl FnMut(Pose)) {
        let fits = |centre, o: usize| grid.all(centre, &self.cells[o], EMPTY);
        let mut seen = [[false; 4]; SQUARES];
        self.queue.clear();
        for (x, o) in (1..=10).flat_map(|x| (0..4).map(move |o| (x, o))) {
            // The highest start is enough, since the others lie straight below it.
            let drop = (1..=20).rev().map(|y| square(x, y));
            let mut clear = drop.take_while(|&centre| grid.all(centre, &self.cells[o], ABOVE));
            if let Some(centre) = clear.find(|&centre| fits(centre, o)) {
                seen[centre][o] = true;
                self.queue.push((centre, o));
            }
        }

        let mut next = 0;
        while let Some(&(centre, o)) = self.queue.get(next) {
            next += 1;
            let mut step = |centre: usize, o: usize, swept: &[isize]| {
                if !seen[centre][o] && fits(centre, o) && grid.all(centre, swept, EMPTY) {
                    seen[centre][o] = true;
                    self.queue.push((centre, o));
                }
                seen[centre][o]
            };
            step(centre - 1, o, &[]);
            step(centre + 1, o, &[]);
            step(centre, (o + 1) % 4, &self.swept[o]);
            if !step(centre - ROW, o, &[]) {
                let (x, y) = (centre % ROW - 2, centre / ROW - 2);
                visit(Pose::new(x as u8, y as u8, o as u8).unwrap());
            }
        }
    }
}
