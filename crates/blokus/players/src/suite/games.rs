//! The games whose positions the suite chooses among. They are lopsided, so that large pieces reach
//! every edge, and some colours place all their pieces while others still have room.

use tilewright_engine::movegen::Random;
use tilewright_engine::rand::RngExt;
use tilewright_engine::{Game, perft};

use super::{meets, own_next};
use crate::{Bitboard, Colour, Frontier, Move, Pieces, Position, Variant};

/// Which of a few random placements a colour takes.
#[derive(Clone, Copy)]
enum Taste {
    Smallest,
    Any,
    /// Of the largest pieces, the one that wastes the fewest cells.
    Largest,
}

/// The first round of a game, and a sample of later positions.
pub(super) fn for_lists<V: Variant>(start: Position<V>, random: &mut Random) -> Vec<Position<V>> {
    let mut positions = game(start, Taste::Any, Bitboard::EMPTY, random);
    positions.truncate(Colour::<V>::COUNT + 1);
    for taste in [Taste::Smallest, Taste::Any, Taste::Largest].repeat(10) {
        let played = game(start, taste, Bitboard::EMPTY, random);
        let is_kept = |position: &Position<V>| {
            random.random_ratio(
                1,
                if position.count_moves() < 30 { 2 } else { 4 * Colour::<V>::COUNT as u32 },
            )
        };
        positions.extend(played.into_iter().filter(is_kept));
    }
    positions
}

/// Positions with few moves.
pub(super) fn for_play<V: Variant>(start: Position<V>, random: &mut Random) -> Vec<Position<V>> {
    let tastes = [Taste::Smallest, Taste::Any, Taste::Largest, Taste::Largest].repeat(16);
    let played = tastes.into_iter().flat_map(|taste| game(start, taste, Bitboard::EMPTY, random));
    played.filter(|position| position.count_moves() < 30).collect()
}

/// The real first round has too many sequences for a slow generator. So the last colour makes its
/// first move only when the others have hemmed its start square in.
pub(super) fn late_start<V: Variant>(
    start: Position<V>,
    random: &mut Random,
) -> Vec<(Position<V>, u32)> {
    let Some(late) = Colour::<V>::all().last() else { return Vec::new() };
    let ends = (0..12).filter_map(|_| {
        let mut end = game(start, Taste::Largest, late.start().into(), random).pop()?;
        end.set_to_move(late);
        let calls: u64 = (1..own_next::<V>()).map(|depth| perft(&end, depth)).sum();
        (end.count_moves() > 3).then_some((calls, end))
    });
    let Some((_, end)) = ends.min_by_key(|&(calls, _)| calls) else { return Vec::new() };
    let mut before = end;
    before.set_to_move(late.round().last().unwrap_or(late));
    vec![(end, 1), (before, 2), (end, own_next::<V>())]
}

/// Each position of a game. After the first round, some colours move more often than others. The
/// `reserved` cells stay empty, and a colour that starts on one does not move.
fn game<V: Variant>(
    start: Position<V>,
    taste: Taste,
    reserved: Bitboard<V>,
    random: &mut Random,
) -> Vec<Position<V>> {
    let mut waiting: Vec<_> =
        Colour::<V>::all().filter(|it| !meets(it.start().into(), reserved)).collect();
    let (first_round, favourite) =
        (waiting.clone(), waiting[random.random_range(0..waiting.len())]);
    waiting.extend(std::iter::repeat_n(favourite, [0, 2, 30][random.random_range(0..3)]));
    let (mut position, mut positions) = (start, Vec::new());
    let mut first_round = first_round.into_iter();
    while !waiting.is_empty() {
        let mover =
            first_round.next().unwrap_or_else(|| waiting[random.random_range(0..waiting.len())]);
        position.set_to_move(mover);
        positions.push(position);
        let frontier = position.frontier(mover);
        let frontier = Frontier {
            free: frontier.free & !reserved,
            corners: frontier.corners & !reserved,
            ..frontier
        };
        // A set-up leaves no `monomino-last` in the line, which no generator should have to read.
        if choose(&frontier, taste, random).is_none_or(|mv| position.add_piece(mover, mv).is_err())
        {
            waiting.retain(|&colour| colour != mover);
        }
    }
    positions
}

fn choose<V: Variant>(
    frontier: &Frontier<V>,
    taste: Taste,
    random: &mut Random,
) -> Option<Move<V>> {
    let largest = frontier.placeable().iter().last()?.size();
    let pieces =
        if matches!(taste, Taste::Largest) { Pieces::of_size(largest) } else { Pieces::ALL };
    let placements = Frontier { pieces: frontier.pieces & pieces, ..*frontier }.placements();
    let count = placements.len();
    let mut sample = (0..8).filter_map(|_| placements.get(random.random_range(0..count)));
    match taste {
        Taste::Smallest => sample.min_by_key(|mv| mv.cells().len()),
        Taste::Any => sample.next(),
        Taste::Largest => sample.min_by_key(|mv| (mv.mask().neighbours() & frontier.free).count()),
    }
}
