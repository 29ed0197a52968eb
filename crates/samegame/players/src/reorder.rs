//! The same game in another order.
//!
//! Moves in different parts of the board can mostly change places. So a game can begin with nearly
//! all of its moves that are far from some column, and a search from there solves the rest anew.

use tilewright_samegame::{Board, Cells, Move};

/// Which part of a game is kept, once its moves near one column have been put off for as long as
/// they can be.
#[derive(Clone, Copy)]
pub(crate) struct Prefix {
    pub(crate) column: f32,
    /// How much it has of the moves before the largest.
    pub(crate) share: f64,
}

/// The moves of a game's prefix.
#[inline(always)]
pub(crate) fn opening<C: Cells, const PLANES: usize>(
    start: &Board<C, PLANES>,
    game: &[Move],
    prefix: Prefix,
) -> Vec<Move> {
    let Prefix { column: late, share } = prefix;
    let none = C::from_columns(|_| 0);
    // Each move as its tiles on the first board, and its place in the new order.
    let (mut steps, mut gone) = (Vec::new(), none);
    for &mv in game {
        let region = start.remove(gone).0.region_at(mv);
        let tiles = origins(region, start.tiles().without(gone));
        let centre = (0..C::SIDE).map(|column| column as u32 * tiles.column(column).count_ones());
        let centre = centre.sum::<u32>() as f32 / tiles.count() as f32;
        steps.push((tiles, -(centre - late).abs()));
        gone = gone | tiles;
    }
    let largest = (0..steps.len()).max_by_key(|&index| steps[index].0.count());
    steps.truncate(largest.unwrap_or_default());

    let mut played = none;
    for last in 0..steps.len() {
        let (mut before, (tiles, place)) = (played, steps[last]);
        played = played | tiles;
        for index in (0..last).rev() {
            let (other, other_place) = steps[index];
            before = before ^ other;
            if other_place <= place
                || move_of(start, tiles, before).is_none()
                || move_of(start, other, before | tiles).is_none()
            {
                break;
            }
            steps.swap(index, index + 1);
        }
    }

    let (mut moves, mut gone) = (Vec::new(), none);
    for &(tiles, _) in &steps[..(share * steps.len() as f64) as usize] {
        moves.extend(move_of(start, tiles, gone));
        gone = gone | tiles;
    }
    moves
}

/// The move that takes just these `tiles` of `start` once those in `gone` have been removed.
#[inline(always)]
fn move_of<C: Cells, const PLANES: usize>(
    start: &Board<C, PLANES>,
    tiles: C,
    gone: C,
) -> Option<Move> {
    let region = start.follow(tiles, gone);
    let mv = Move::naming(region);
    (start.remove(gone).0.region_at(mv) ^ region).is_empty().then_some(mv)
}

/// Where the tiles of `region` began, if those that are left began at `left`.
#[inline(always)]
fn origins<C: Cells>(region: C, left: C) -> C {
    let filled = left.columns();
    C::from_columns(|column| {
        let mut rows = region.column((filled & ((1 << column) - 1)).count_ones() as usize);
        let (mut rest, mut found) = (left.column(column), 0);
        while rest != 0 {
            found |= rest & rest.wrapping_neg() & (rows & 1).wrapping_neg();
            (rest, rows) = (rest & (rest - 1), rows >> 1);
        }
        found
    })
}
