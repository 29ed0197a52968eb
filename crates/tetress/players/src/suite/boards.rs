//! The boards that the suite chooses among. Those for deeper counts are crowded, and so cheap.

use tilewright_engine::movegen::Random;
use tilewright_engine::rand::RngExt;
use tilewright_engine::{Game, random_move};

use super::{LINES, cell_at, meets, placement};
use crate::{ACTION_LIMIT, Bitboard, Cell, Move, Position, SIZE};

/// Openings, open boards with lone tokens, and some crowded ones.
pub(super) fn for_lists(random: &mut Random) -> Vec<Position> {
    let mut positions = vec![Position::default()];
    for _ in 0..3 {
        let last = positions[positions.len() - 1];
        positions.extend(random_move(&last, random).map(|mv| last.after(mv)));
    }
    // Eleven lattices have a lone token on every cell.
    let lattice = |shift: u8| {
        Cell::all().filter(|cell| cell.column() == (3 * cell.row() + shift) % SIZE).collect()
    };
    for shift in 0..SIZE {
        let other = lattice(shift + 5) & scattered(random, 0.3);
        positions.extend(assembled(lattice(shift), other, 20 + u32::from(shift)));
    }
    for number in 0..14 {
        let own = scattered(random, 0.07);
        let actions = if number < 2 { ACTION_LIMIT - 1 - number } else { 10 + number };
        positions.extend(assembled(own, scattered(random, 0.07) & !own, actions));
    }
    // Late in a game, clearing can leave fewer tokens than the opening has.
    for (share, actions) in [(0.0, 30), (0.0, 31), (0.01, 32), (0.03, 33)] {
        let own = scattered(random, 0.02);
        positions.extend(assembled(own, scattered(random, share) & !own, actions));
    }
    positions.extend(for_play(random, 30));
    positions
}

/// Crowded boards on which some move fills chosen lines.
pub(super) fn for_play(random: &mut Random, count: usize) -> Vec<Position> {
    (0..count).filter_map(|_| crowded(random)).collect()
}

/// Boards that are full but for a few pockets, and so can be counted deeply.
pub(super) fn pockets(random: &mut Random) -> Vec<Position> {
    let position = |actions| {
        let mut filled = walls(0);
        for _ in 0..4 {
            filled &= !placement(random.random_range(0..Move::COUNT)).mask();
        }
        let own = scattered(random, 0.7);
        assembled(filled & own, filled & !own, actions)
    };
    (40..ACTION_LIMIT).filter_map(position).collect()
}

/// Blue's first piece, where Red has one token to build on afterwards.
pub(super) fn second_action(_: &mut Random) -> Vec<Position> {
    let red = Bitboard::from_iter([cell_at(3 * LINES)]);
    assembled(walls(3) & !red, red, 1).into_iter().collect()
}

/// The empty board has too many replies for a slow generator, so one with tokens stands in for it.
pub(super) fn first_actions(_: &mut Random) -> Vec<(Position, u32)> {
    let position = assembled(walls(3), Bitboard::EMPTY, 0);
    position.into_iter().flat_map(|position| [(position, 1), (position, 2)]).collect()
}

/// Every cell but those of a square room in the corner, and of a diagonal that keeps lines open.
fn walls(room: u8) -> Bitboard {
    Cell::all()
        .filter(|cell| cell.row().max(cell.column()) >= room && cell.row() != cell.column())
        .collect()
}

fn scattered(random: &mut Random, share: f64) -> Bitboard {
    let count = (share * Cell::COUNT as f64) as usize;
    (0..count).map(|_| cell_at(random.random_range(0..Cell::COUNT))).collect()
}

pub(super) fn assembled(own: Bitboard, other: Bitboard, actions: u32) -> Option<Position> {
    let (red, blue) = if actions.is_multiple_of(2) { (own, other) } else { (other, own) };
    Position::new(red, blue, actions).ok()
}

fn crowded(random: &mut Random) -> Option<Position> {
    let piece = placement(random.random_range(0..Move::COUNT)).mask();
    let share = [0.0, 0.2, 0.3, 0.5, 0.9][random.random_range(0..5)];
    let mut full = Bitboard::EMPTY;
    for line in Bitboard::LINES {
        if meets(line, piece) && random.random_bool(share) {
            full |= line;
        }
    }
    let holes = random.random_range(0.0..0.35);
    let mut empty = piece | scattered(random, holes) & !full;
    for line in Bitboard::LINES {
        if !meets(line, empty & !piece) {
            let gap = (line & !full & !piece).into_iter().nth(random.random_range(0..LINES - 4));
            empty |= gap.or((line & !full).into_iter().next()).into_iter().collect();
        }
    }
    let mixed = scattered(random, 0.7);
    let own = match random.random_range(0..10) {
        0 => mixed | !full,
        1 => mixed & full,
        2 => mixed | full,
        3 => mixed & !full,
        4 => mixed & full | scattered(random, 0.02),
        _ => mixed,
    };
    let actions = match random.random_range(0..10) {
        before @ 1..=2 => ACTION_LIMIT - before,
        _ => random.random_range(40..70),
    };
    assembled(own & !empty, !own & !empty, actions)
}
