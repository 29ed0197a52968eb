//! Where a piece can go, by the rules or by a misreading of them.
//!
//! A route is a matter of the whole field, so no look at a pose tells which rules it rests on. But
//! the poses that a misreading gains or loses are just those that test the rule.

use crate::{Bitboard, Cell, HEIGHT, Piece, Pose, WIDTH};

/// Columns to the right of a piece's centre, and rows above it.
pub(super) type Offset = (i8, i8);

/// A set of poses: the centres for each orientation.
pub(super) type Centres = [Bitboard; 4];

/// One way to read the rules of movement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reading {
    Right,
    /// It never steps this way: -1 is left, and 1 right.
    NoSlide(i8),
    /// It never turns out of this orientation.
    NoTurn(usize),
    /// It is wrong about whether a turn out of this orientation sweeps this cell.
    Sweep(usize, Offset),
    NoSweeps,
    Clockwise,
    Kicks,
    Rises,
    /// It starts only where it could fall from above the field.
    LiftedClear,
    /// It starts only at the top of the middle column, in any orientation.
    OneStart,
    /// It may stick out above the field on its way.
    OpenTop,
    /// It may stop anywhere on its way.
    Hovers,
    /// It needs no route.
    Teleports,
}

/// A piece's four cells in an orientation.
pub(super) fn offsets(piece: Piece, orientation: usize) -> Vec<Offset> {
    let (x, y) = (WIDTH / 2, HEIGHT / 2);
    let mask = Pose::new(x, y, orientation as u8).and_then(|pose| pose.mask(piece));
    let is_covered = |&(right, up): &Offset| {
        let cell = Cell::new(x.wrapping_add_signed(right), y.wrapping_add_signed(up));
        cell.zip(mask).is_some_and(|(cell, mask)| mask.contains(cell))
    };
    square(2).filter(is_covered).collect()
}

/// The offsets of at most `reach` each way.
pub(super) fn square(reach: i8) -> impl Iterator<Item = Offset> {
    (-reach..=reach).flat_map(move |right| (-reach..=reach).map(move |up| (right, up)))
}

pub(super) fn poses(centres: Centres) -> Vec<Pose> {
    let mut poses = Vec::new();
    for (orientation, centres) in (0..).zip(centres).filter(|(_, centres)| !centres.is_empty()) {
        let cells = Cell::all().filter(|&cell| centres.contains(cell));
        poses.extend(cells.filter_map(|cell| Pose::new(cell.x(), cell.y(), orientation)));
    }
    poses
}

/// One piece on one field.
pub(super) struct Routes {
    piece: Piece,
    filled: Bitboard,
    pub cells: [Vec<Offset>; 4],
    fits: Centres,
    /// Where it fits if it may stick out above the field.
    fits_below_top: Centres,
    /// Where nothing is in the way of a turn.
    turns: Centres,
}

impl Routes {
    /// The field may have full rows.
    pub fn new(filled: Bitboard, piece: Piece) -> Self {
        let cells = [0, 1, 2, 3].map(|orientation| offsets(piece, orientation));
        let all = |test: &dyn Fn(Offset) -> Bitboard| {
            cells
                .each_ref()
                .map(|cells| cells.iter().fold(Bitboard::FULL, |all, &it| all & test(it)))
        };
        let fits = all(&|offset| seen(!filled, offset));
        let fits_below_top = all(&|(right, up)| {
            seen(Bitboard::FULL, (right, up.min(0))) & !seen(filled, (right, up))
        });
        let mut routes = Self { piece, filled, cells, fits, fits_below_top, turns: fits };
        routes.turns = [0, 1, 2, 3].map(|orientation| routes.turning(orientation, None));
        routes
    }

    /// The poses that a generator with this reading lists.
    pub fn placements(&self, reading: Reading) -> Centres {
        let fits = if reading == Reading::OpenTop { self.fits_below_top } else { self.fits };
        let mut turns = self.turns;
        match reading {
            Reading::NoTurn(from) => turns[from] = Bitboard::EMPTY,
            Reading::Sweep(from, offset) => turns[from] = self.turning(from, Some(offset)),
            Reading::NoSweeps => turns = [Bitboard::FULL; 4],
            _ => {}
        }
        let mut reached = [0, 1, 2, 3].map(|from| self.starts(from, reading) & fits[from]);
        loop {
            let before = reached;
            for from in 0..4 {
                let (here, next, last) = (reached[from], (from + 1) % 4, (from + 3) % 4);
                let sideways = match reading {
                    Reading::NoSlide(-1) => here.right(),
                    Reading::NoSlide(_) => here.left(),
                    Reading::Rises => here.left() | here.right() | here.up(),
                    _ => here.left() | here.right(),
                };
                reached[from] = here | (sideways | here.down()) & fits[from];
                let mut turned = here & turns[from];
                match reading {
                    Reading::Kicks => turned = turned | here.left() | here.right(),
                    Reading::Clockwise => {
                        reached[last] |= here & turns[last] & fits[last];
                    }
                    _ => {}
                }
                reached[next] |= turned & fits[next];
            }
            if reached == before {
                break;
            }
        }
        let resting = |from: usize| match reading {
            Reading::Hovers => self.fits[from],
            _ => self.fits[from] & !self.fits[from].up(),
        };
        [0, 1, 2, 3].map(|from| reached[from] & resting(from))
    }

    fn starts(&self, orientation: usize, reading: Reading) -> Bitboard {
        let under = |cells| {
            self.cells[orientation].iter().fold(Bitboard::EMPTY, |any, &it| any | seen(cells, it))
        };
        match reading {
            Reading::Teleports => Bitboard::FULL,
            Reading::LiftedClear => !under(self.filled.shadow()),
            Reading::OneStart => {
                let top = self.cells[orientation].iter().map(|&(_, up)| up).max().unwrap_or(0);
                Cell::new(WIDTH / 2, HEIGHT - top as u8)
                    .map_or(Bitboard::EMPTY, |it| Bitboard::EMPTY.with(it))
            }
            _ => !under(self.filled).shadow(),
        }
    }

    /// The centres with every swept cell empty, if `mistaken` is taken for one or left out.
    fn turning(&self, from: usize, mistaken: Option<Offset>) -> Bitboard {
        let swept = || self.piece.swept_cells(from as u8);
        let added = mistaken.filter(|&offset| swept().all(|it| it != offset));
        let checked = swept().filter(|&offset| Some(offset) != mistaken).chain(added);
        checked.fold(Bitboard::FULL, |free, offset| free & !seen(self.filled, offset))
    }
}

/// The centres from which this offset leads to one of `cells`.
fn seen(mut cells: Bitboard, (right, up): Offset) -> Bitboard {
    for _ in 0..right.abs() {
        cells = if right > 0 { cells.left() } else { cells.right() };
    }
    for _ in 0..up.abs() {
        cells = if up > 0 { cells.down() } else { cells.up() };
    }
    cells
}
