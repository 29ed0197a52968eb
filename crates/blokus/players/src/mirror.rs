//! Duo's second player can draw by copying every move through the centre, until the first plays a
//! piece that overlaps its own copy.

use tilewright_engine::Game;

use crate::{Colour, Move, Piece, Position, Symmetry, Variant};

/// After this many copies in a row, the rest are not left to chance.
const COPIES_ALLOWED: usize = 3;

/// With this many pieces placed, the search sees the draw coming by itself.
const LAST_GUARDED: usize = 12;

/// The moves to choose among, in order, if every move so far has been copied and some end that.
pub(crate) fn escapes<V: Variant>(position: &Position<V>) -> Option<Vec<Move<V>>> {
    let (own, rival) = (position.to_move(), position.to_move().next());
    let placed = Piece::ALL.len() - position.pieces_left(own).len();
    let is_copied = Colour::<V>::COUNT == 2
        && (1..=LAST_GUARDED).contains(&placed)
        && position.pieces_left(own) == position.pieces_left(rival)
        && Symmetry::HALF_TURN.of_cells(position.cells(own)) == position.cells(rival);
    if !is_copied {
        return None;
    }
    let keeps_a_way_out = |&mv: &Move<V>| {
        let copied = || position.after(mv).after(Symmetry::HALF_TURN.of_move(mv));
        overlaps_its_copy(mv) || copied().frontier(own).placements().iter().any(overlaps_its_copy)
    };
    let moves = position.move_list();
    let at_once: Vec<_> = moves.iter().copied().filter(|&mv| overlaps_its_copy(mv)).collect();
    if placed >= COPIES_ALLOWED && !at_once.is_empty() {
        return Some(at_once);
    }
    Some(moves.into_iter().filter(keeps_a_way_out).collect())
        .filter(|ways: &Vec<_>| !ways.is_empty())
}

fn overlaps_its_copy<V: Variant>(mv: Move<V>) -> bool {
    let cells = mv.mask();
    mv.cells().any(|cell| cells.contains(Symmetry::HALF_TURN.of_cell(cell)))
}
