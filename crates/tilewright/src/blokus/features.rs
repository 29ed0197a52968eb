//! The inputs of the network. None depends on which way up the board is.

use tilewright_simd::vectorized;

use super::compiled::{AddInput, routines};
use super::evaluation::POINTS_PER_LOGIT;
use super::influence::{ColourInfluence, DISTANCES, EVER, Influence, SAFETIES, SITES, SIZES, site};
use super::ranking::{self, Ranker};
use super::{Bitboard, Colour, Frontier, Move, Piece, Position, Variant};
use crate::Game;
use crate::learning::{Features, blocks};
use crate::search::{Children, Score};

const PIECES: usize = Piece::ALL.len();

/// A piece fits nowhere, fits only later, or has one of three numbers of placements, safe or not.
const PROSPECTS: usize = 8;

blocks! {
    /// The inputs of one colour.
    COLOUR_INPUTS;
    TOTALS: 6,
    PIECES_LEFT: PIECES + 1,
    PIECE_PROSPECTS: PIECES * PROSPECTS,
    CORNER_SIZES: SAFETIES * SIZES * SIZES,
    CORNER_SHELTERS: SAFETIES * SIZES * 2,
    CORNER_SITES: SITES,
}

blocks! {
    /// The inputs of a part, before those of its colours.
    SHARED_INPUTS;
    TURNS_TO_WAIT: 4,
    LEAD: 1,
    ZONES: DISTANCES * DISTANCES,
}

/// What the player `default` sees: who is how near to each cell, what each corner opens up, and
/// where each piece still fits. On the large board, each colour is a part of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

#[inline(always)]
const fn is_duo<V: Variant>() -> bool {
    Colour::<V>::COUNT == 2
}

#[inline(always)]
pub(super) const fn parts<V: Variant>() -> usize {
    if is_duo::<V>() { 1 } else { Colour::<V>::COUNT }
}

impl<V: Variant> Features<Position<V>> for LearnedFeatures {
    const LAYOUT: &'static str = if is_duo::<V>() { "blokus-duo-1" } else { "blokus-large-1" };
    const POSITION_INPUTS: usize =
        SHARED_INPUTS + COLOUR_INPUTS * if is_duo::<V>() { 2 } else { 1 };
    const MOVE_INPUTS: usize = ranking::INPUTS;
    const RANKED_ONE_IN: usize = 3 * Colour::<V>::COUNT;
    const LIKELY_MOVES: usize = 15;

    fn of_position(&self, position: &Position<V>, mut add: impl FnMut(usize, usize, f32)) {
        (routines().position_inputs)(position, &mut add);
    }

    fn of_moves(
        &self,
        position: &Position<V>,
        moves: &[Move<V>],
        mut add: impl FnMut(usize, usize, f32),
    ) {
        (routines().move_inputs)(position, moves, &mut add);
    }

    fn likely_moves(&self, ranking: &[f32], position: &Position<V>) -> Vec<Move<V>> {
        (routines().likely_moves)(ranking, position)
    }
}

pub(super) fn position_inputs<V: Variant>(position: &Position<V>, add: AddInput) {
    let influence = Influence::of(position);
    vectorized(
        #[inline(always)]
        || {
            for part in 0..parts::<V>() {
                part_inputs(position, &influence, part, &mut |index, value| {
                    add(part, index, value);
                });
            }
        },
    );
}

pub(super) fn move_inputs<V: Variant>(position: &Position<V>, moves: &[Move<V>], add: AddInput) {
    ranking::move_inputs(&Influence::of(position), moves, add);
}

pub(super) fn likely_moves<V: Variant>(ranking: &[f32], position: &Position<V>) -> Vec<Move<V>> {
    let mut children = Children::default();
    Ranker::default().rank(ranking, position, &Influence::of(position), &mut children);
    let mut scored = children.iter().map(|(mv, score)| (Position::move_index(mv), score)).collect();
    keep_best(&mut scored, <LearnedFeatures as Features<Position<V>>>::LIKELY_MOVES + 1);
    scored.into_iter().filter_map(|(index, _)| Position::move_at(index)).collect()
}

/// It takes move indices, so that all variants share one copy of the sorting.
fn keep_best(scored: &mut Vec<(u16, Score)>, wanted: usize) {
    if scored.len() > wanted {
        scored.select_nth_unstable_by_key(wanted, |&(_, score)| -score);
        scored.truncate(wanted);
    }
    scored.sort_by_key(|&(_, score)| -score);
}

#[inline(always)]
pub(super) fn part_inputs<V: Variant>(
    position: &Position<V>,
    influence: &Influence<V>,
    part: usize,
    add: &mut impl FnMut(usize, f32),
) {
    let mut lead = 0.0;
    for (place, colour) in position.to_move().round().enumerate() {
        let weight = if place == part { 1.0 } else { -1.0 / (Colour::<V>::COUNT - 1) as f32 };
        lead += weight * position.score(colour) as f32;
    }
    add(TURNS_TO_WAIT + part, 1.0);
    add(LEAD, lead / POINTS_PER_LOGIT);

    let own = &influence.colours[part];
    let rival_bands = own.rivals.bands();
    for (distance, band) in own.rings.bands().into_iter().enumerate() {
        for (rival_distance, &rival_band) in rival_bands.iter().enumerate() {
            // The far bands are large, and each of their cells matters little.
            let scale = if distance.min(rival_distance) < EVER { 0.125 } else { 0.02 };
            let cells = (band & rival_band).count() as u8;
            add(ZONES + distance * DISTANCES + rival_distance, scale * f32::from(cells));
        }
    }
    for (place, colour) in
        influence.colours[part..].iter().take(Colour::<V>::COUNT / parts::<V>()).enumerate()
    {
        colour_inputs(colour, SHARED_INPUTS + place * COLOUR_INPUTS, add);
    }
}

#[inline(always)]
fn colour_inputs<V: Variant>(
    own: &ColourInfluence<V>,
    first: usize,
    add: &mut impl FnMut(usize, f32),
) {
    let ColourInfluence { pieces, counts, safe, .. } = *own;
    let fitting = |free: Bitboard<V>| Frontier { free, corners: free, pieces }.placeable();
    let linked = own.rings.0[EVER];
    let (alive, private) = (fitting(linked), fitting(linked & !own.rivals.0[EVER]));
    let placements: u16 = counts.iter().sum();
    add(first + TOTALS, f32::from(placements).sqrt() * 0.1);
    add(first + TOTALS + 1, f32::from(placements > 0));
    add(first + TOTALS + 2, alive.squares() as f32 * 0.03);
    add(first + TOTALS + 3, safe.squares() as f32 * 0.03);
    add(first + TOTALS + 4, private.squares() as f32 * 0.03);
    add(first + TOTALS + 5, f32::from(alive == pieces));
    add(first + PIECES_LEFT + pieces.len(), 1.0);
    for piece in pieces.iter() {
        let count = counts[piece.index()];
        let now = usize::from(count > 0) + usize::from(count > 2) + usize::from(count > 9);
        let prospect =
            usize::from(alive.contains(piece)) + now + 3 * usize::from(safe.contains(piece));
        add(first + PIECE_PROSPECTS + piece.index() * PROSPECTS + prospect, 0.5);
    }
    for corner in &own.corners {
        let [safety, room, sole, sheltered] =
            [corner.safety, corner.room, corner.sole, corner.sheltered].map(usize::from);
        add(first + CORNER_SIZES + (safety * SIZES + room) * SIZES + sole, 0.5);
        add(
            first + CORNER_SHELTERS + (safety * SIZES + sheltered) * 2 + usize::from(sole > 2),
            0.5,
        );
        if sole > 1 {
            add(first + CORNER_SITES + site::<V>(corner.cell.column(), corner.cell.row()), 0.5);
        }
    }
}
