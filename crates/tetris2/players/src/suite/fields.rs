//! The fields that the suite chooses among.

use tilewright_engine::movegen::Random;
use tilewright_engine::rand::RngExt;
use tilewright_engine::{Game, random_move};

use super::routes::{Offset, Reading, offsets};
use super::{FULL_ROW, differing, rows_of};
use crate::{Bitboard, Drops, Field, HEIGHT, Piece, WIDTH};

const MOST_TUNNELS: usize = 20_000;

/// Random placements until the field is full, with fresh pieces to come in each position.
pub(super) fn game(random: &mut Random) -> Vec<Drops> {
    let (mut field, mut positions) = (Field::EMPTY, Vec::new());
    loop {
        let drops = Drops::new(field, (0..Drops::LONGEST).map(|_| piece(random)));
        positions.push(drops);
        let Some(pose) = random_move(&drops, random) else { return positions };
        field = *drops.after(pose).field();
    }
}

/// For each piece: tunnels, and rubble that may reach the top.
pub(super) fn for_lists(random: &mut Random) -> Vec<Drops> {
    let mut positions = Vec::new();
    for piece in Piece::ALL {
        let tunnels = match piece {
            Piece::O => 20,
            Piece::I => 200,
            _ => 70,
        };
        for number in 0..tunnels + 60 {
            let rows = if number < tunnels { tunnel(piece, random) } else { rubble(random) };
            positions.extend(field(rows, random).map(|field| Drops::new(field, [piece])));
        }
    }
    positions
}

/// For each cell that each turn sweeps, a tunnel in which only that cell keeps a pose out of reach.
pub(super) fn blocked_turns(random: &mut Random) -> Vec<Drops> {
    let mut positions = Vec::new();
    for piece in Piece::ALL {
        let sweeps = |from| piece.swept_cells(from).map(move |it| Reading::Sweep(from.into(), it));
        let mut unmet: Vec<_> = (0..4).flat_map(sweeps).collect();
        for _ in 0..MOST_TUNNELS {
            if unmet.is_empty() {
                break;
            }
            let Some(field) = field(tunnel(piece, random), random) else { continue };
            let drops = Drops::new(field, [piece]);
            let met = differing(&drops, |_| unmet.iter().copied().zip(0..).collect());
            if let Some(&(_, index)) = met.first() {
                positions.push(drops);
                unmet.swap_remove(index);
            }
        }
    }
    positions
}

/// Rubble at the very top, where it matters that a piece may not stick out on its way. That is rare.
pub(super) fn at_the_top(random: &mut Random) -> Vec<Drops> {
    let position = |_| {
        let mut rows = vec![0; usize::from(HEIGHT) - 4];
        rows.extend((0..4).map(|_| row(30, random)));
        Some(Drops::new(field(rows, random)?, [piece(random)]))
    };
    let matters = |at: &Drops| !differing(at, |_| vec![(Reading::OpenTop, 0)]).is_empty();
    (0..1500).filter_map(position).filter(matters).take(10).collect()
}

/// Rubble in which some placement completes rows, or leaves them one cell short.
pub(super) fn for_play(random: &mut Random, count: usize) -> Vec<Drops> {
    let position = |_| {
        let first = if random.random_ratio(1, 5) { Piece::I } else { piece(random) };
        let open = field(rubble(random), random)?;
        let mask = random_move(&Drops::new(open, [first]), random)?.mask(first)?;
        let mut rows = rows_of(open.cells());
        for (row, placed) in rows.iter_mut().zip(rows_of(mask)).filter(|(_, placed)| *placed != 0) {
            match random.random_range(0..8) {
                0 => {}
                1 | 2 => *row = FULL_ROW & !placed & !(1 << random.random_range(0..WIDTH)),
                _ => *row = FULL_ROW & !placed,
            }
        }
        Some(Drops::new(field(rows, random)?, [first, piece(random), piece(random)]))
    };
    (0..count).filter_map(position).collect()
}

fn piece(random: &mut Random) -> Piece {
    Piece::ALL[random.random_range(0..Piece::ALL.len())]
}

/// The field with these rows, and a hole in any that is full.
fn field(mut rows: Vec<u16>, random: &mut Random) -> Option<Field> {
    for row in rows.iter_mut().filter(|row| **row == FULL_ROW) {
        *row &= !(1 << random.random_range(0..WIDTH));
    }
    Field::new(Bitboard::from_rows(&rows)?).ok()
}

fn rubble(random: &mut Random) -> Vec<u16> {
    let height = [2, 4, 8, HEIGHT - 1, HEIGHT, HEIGHT][random.random_range(0..6)];
    let share = random.random_range(15..50);
    (0..height).map(|_| row(share, random)).collect()
}

fn row(percent: u32, random: &mut Random) -> u16 {
    (0..WIDTH).map(|x| u16::from(random.random_ratio(percent, 100)) << x).sum()
}

/// Solid rock, less what a piece passes through on a random way down. One cell that a turn sweeps
/// may be put back.
fn tunnel(piece: Piece, random: &mut Random) -> Vec<u16> {
    const DEPTH: i8 = 9;
    let shapes = [0, 1, 2, 3].map(|orientation| offsets(piece, orientation));
    let (mut x, mut y) = (random.random_range(2..WIDTH as i8 - 2), DEPTH + 1);
    let mut orientation = random.random_range(0..4);
    let (mut dug, mut swept): (Vec<Offset>, Vec<Offset>) = Default::default();
    let last_turn = random.random_range(2..DEPTH - 3);
    while y > 1 {
        dug.extend(shapes[orientation].iter().map(|&(right, up)| (x + right, y + up)));
        match random.random_range(0..8) {
            _ if y < last_turn && !swept.is_empty() => break,
            0 | 1 => x = (x - 1).max(2),
            2 | 3 => x = (x + 1).min(WIDTH as i8 - 3),
            4 | 5 if y <= last_turn + 1 => {
                dug.append(&mut swept);
                swept.extend(piece.swept_cells(orientation as u8).map(|it| (x + it.0, y + it.1)));
                orientation = (orientation + 1) % 4;
            }
            _ => y -= 1,
        }
    }
    if !swept.is_empty() && random.random_ratio(2, 3) {
        swept.swap_remove(random.random_range(0..swept.len()));
    }
    let mut rows = vec![FULL_ROW; DEPTH as usize];
    for (x, y) in dug.into_iter().chain(swept).filter(|&(_, y)| y < DEPTH) {
        rows[y as usize] &= !(1 << x);
    }
    rows
}
