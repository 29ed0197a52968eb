//! Named terms: corners, reach and pieces left.

use tilewright_engine::simd::vectorized;
use tilewright_engine::{Terms, Weights};

use crate::growth::{dilated, grown};
use crate::influence::are_rivals;
use crate::{Bitboard, Colour, Piece, Position, Variant};

/// What is counted for each colour. Each has one weight for the start, and one for the end.
const MEASURES: [&str; 11] = [
    "score",
    "tempo",
    "corners",
    "safe_corners",
    "reach_1",
    "reach_2",
    "reach_3",
    "sole_reach",
    "outlook",
    "small_pieces",
    "monomino",
];

pub(crate) const TERM_COUNT: usize = 2 * MEASURES.len() + 1;

/// From this many pieces placed on, only the late weights count.
const LAST_STAGE: f32 = 15.0;

/// The terms of the player `mobility`: the mover's counts, less the mean of the other players'.
#[derive(Clone, Copy, Debug, Default)]
pub struct MobilityTerms;

/// The [`MobilityTerms`] of a position, by name.
pub fn terms<V: Variant>(position: &Position<V>) -> Vec<(String, f32)> {
    MobilityTerms.read_out(position)
}

/// The hand-set weights of the player `plain`: a square counts four times a cell within reach.
pub(crate) fn plain_weights() -> Weights {
    let each = [("score", 100.0), ("reach_3", 25.0)];
    let both = |(name, weight)| ["early", "late"].map(|stage| (format!("{stage}_{name}"), weight));
    Weights::new(each.into_iter().flat_map(both))
}

impl<V: Variant> Terms<Position<V>> for MobilityTerms {
    fn names(&self) -> Vec<String> {
        let both = |name| ["early", "late"].map(|stage| format!("{stage}_{name}"));
        // With four players an even share is a quarter, and `constant` takes that up in a fit.
        MEASURES.into_iter().flat_map(both).chain(["constant".to_owned()]).collect()
    }

    fn measure(&self, position: &Position<V>, mut add: impl FnMut(usize, f32)) {
        for (index, value) in values(position).into_iter().enumerate() {
            add(index, value);
        }
    }
}

/// Each term's value, in the order of the names.
pub(crate) fn values<V: Variant>(position: &Position<V>) -> [f32; TERM_COUNT] {
    let (seats, (counts, lateness)) = (V::SIDES.len(), counts_and_lateness(position));
    let weight =
        |place: usize| if place.is_multiple_of(seats) { 1.0 } else { -1.0 / (seats - 1) as f32 };
    let mut values = [0.0; TERM_COUNT];
    for (measure, stages) in values.as_chunks_mut().0.iter_mut().enumerate() {
        let lead: f32 = (0..).zip(&counts).map(|(place, own)| weight(place) * own[measure]).sum();
        *stages = [lead * (1.0 - lateness), lead * lateness];
    }
    values[TERM_COUNT - 1] = f32::from(seats > 2);
    values
}

/// Each colour's weighted counts, from the mover's on.
pub(crate) fn strengths<V: Variant>(
    position: &Position<V>,
    weights: &[f32; TERM_COUNT],
) -> [f32; 4] {
    let (counts, lateness) = counts_and_lateness(position);
    let mut strengths = [0.0; 4];
    for (measure, [early, late]) in weights.as_chunks().0.iter().enumerate() {
        for place in 0..Colour::<V>::COUNT {
            strengths[place] += (early + lateness * (late - early)) * counts[place][measure];
        }
    }
    strengths
}

fn counts_and_lateness<V: Variant>(position: &Position<V>) -> ([[f32; MEASURES.len()]; 4], f32) {
    vectorized(
        #[inline(always)]
        || (measures(position), lateness(position)),
    )
}

#[inline(always)]
fn lateness<V: Variant>(position: &Position<V>) -> f32 {
    let left: usize = Colour::all().map(|colour| position.pieces_left(colour).len()).sum();
    ((Piece::ALL.len() as f32 - left as f32 / Colour::<V>::COUNT as f32) / LAST_STAGE).min(1.0)
}

#[inline(always)]
fn measures<V: Variant>(position: &Position<V>) -> [[f32; MEASURES.len()]; 4] {
    let mut rings = [[Bitboard::<V>::EMPTY; 5]; 4];
    for (rings, colour) in rings.iter_mut().zip(position.to_move().round()) {
        let frontier = position.frontier(colour);
        if !frontier.pieces.is_empty() {
            let one = grown(frontier.corners, frontier.free);
            let two = grown(one, frontier.free);
            let three = grown(two, frontier.free);
            *rings = [frontier.corners, one, two, three, dilated(three) & frontier.free];
        }
    }
    let mut counts = [[0.0; MEASURES.len()]; 4];
    for (place, colour) in position.to_move().round().enumerate() {
        let mut rivals = Bitboard::EMPTY;
        for (other, rings) in rings[..Colour::<V>::COUNT].iter().enumerate() {
            if are_rivals::<V>(place, other) {
                rivals |= rings[3];
            }
        }
        let ([corners, one, two, three, beyond], pieces) =
            (rings[place], position.pieces_left(colour));
        let small =
            [Piece::I2, Piece::I3, Piece::V3].into_iter().filter(|&piece| pieces.contains(piece));
        let all = [
            position.score(colour),
            (Colour::<V>::COUNT - 1 - place) as u32,
            corners.count(),
            (corners & !rivals).count(),
            one.count(),
            two.count(),
            three.count(),
            (three & !rivals).count(),
            beyond.count(),
            small.count() as u32,
            pieces.contains(Piece::I1).into(),
        ];
        for (count, value) in counts[place].iter_mut().zip(all) {
            *count = f32::from(value as u16);
        }
    }
    counts
}
