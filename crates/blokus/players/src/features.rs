//! The inputs of the network. None depends on which way up the board is.

use fearless_simd::Simd;
use tilewright_engine::input_blocks;
use tilewright_engine::learning::{Description, Features, Owner, Part, Shape};
use tilewright_engine::simd::dispatch;

use crate::byte_board::for_each_index;
use crate::cells;
use crate::contacts::PATTERN_CLASSES;
use crate::influence::{
    ColourInfluence, DISTANCES, EVER, Influence, SAFETIES, SITES, SIZES, are_rivals, site,
};
use crate::survey::Survey;
use crate::vector_board::VectorBoard;
use crate::{Bitboard, Colour, Frontier, Move, Piece, Position, Variant, ranking};

/// A lead of this many points counts as odds of e to 1.
pub(crate) const POINTS_PER_LOGIT: f32 = 4.0;

const PIECES: usize = Piece::ALL.len();

/// A piece fits nowhere, fits only later, or has one of three numbers of placements, safe or not.
const PROSPECTS: usize = 8;

input_blocks! {
    /// The inputs of one colour.
    COLOUR_INPUTS;
    TOTALS: 6,
    PIECES_LEFT: PIECES + 1,
    PIECE_PROSPECTS: PIECES * PROSPECTS,
    CORNER_SIZES: SAFETIES * SIZES * SIZES,
    CORNER_SHELTERS: SAFETIES * SIZES * 2,
    CORNER_SITES: SITES,
}

input_blocks! {
    /// The inputs of a part, before those of its colours.
    SHARED_INPUTS;
    TURNS_TO_WAIT: 4,
    LEAD: 1,
    ZONES: DISTANCES * DISTANCES,
}

/// A piece fits in two turns at best, in one, or where no rival can disturb it.
const OUTLOOKS: usize = 3;

input_blocks! {
    /// The inputs from one colour's outlook, which come after all those above.
    OUTLOOK_INPUTS;
    COVER_SIZES: 8,
    PIECE_OUTLOOKS: PIECES * OUTLOOKS,
}

/// The measures of another colour, on the large board.
const NEIGHBOUR_INPUTS: usize = 8;

/// What the player `default` sees: who can cover each cell and how soon, what each corner opens up,
/// and where each piece still fits. On the large board, each colour is a part of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct LearnedFeatures;

#[inline(always)]
const fn is_duo<V: Variant>() -> bool {
    Colour::<V>::COUNT == 2
}

/// How many colours a part describes in full.
#[inline(always)]
const fn colours_in_part<V: Variant>() -> usize {
    if is_duo::<V>() { 2 } else { 1 }
}

#[inline(always)]
const fn first_outlook<V: Variant>() -> usize {
    SHARED_INPUTS + COLOUR_INPUTS * colours_in_part::<V>()
}

#[inline(always)]
const fn first_neighbour<V: Variant>() -> usize {
    first_outlook::<V>() + OUTLOOK_INPUTS * colours_in_part::<V>()
}

#[inline(always)]
const fn first_cell<V: Variant>() -> usize {
    first_neighbour::<V>() + if is_duo::<V>() { 0 } else { 3 * NEIGHBOUR_INPUTS }
}

impl<V: Variant> Features<Position<V>> for LearnedFeatures {
    const LAYOUT: &'static str = if is_duo::<V>() { "blokus-duo-1" } else { "blokus-large-1" };
    const POSITION_INPUTS: usize = first_cell::<V>() + cells::INPUTS;
    const CELL_INPUTS: usize = cells::INPUTS;
    const INPUTS_PER_CELL: usize = cells::inputs_per_cell::<V>();
    const FIRST_INPUTS: (usize, usize) = (first_outlook::<V>(), ranking::CELL_CONTACTS);
    const HIDDEN_POLICY: bool = true;
    const MOVE_INPUTS: usize = ranking::INPUTS;
    const RANKED_ONE_IN: usize = 3 * Colour::<V>::COUNT;
    const LIKELY_MOVES: usize = ranking::LIKELY_MOVES;

    fn of_position(&self, position: &Position<V>, add: impl FnMut(usize, usize, f32)) {
        let widest = Shape::new::<Position<V>, Self>(Shape::WIDTHS[4]).expect("it is a width");
        let mut description = Description::new::<Position<V>, Self>(widest);
        self.describe(position, None, &mut description);
        description.for_each(add);
    }

    fn describe(&self, position: &Position<V>, end: Option<&Position<V>>, out: &mut Description) {
        Survey::borrowed(|survey| describe_by(survey, position, end, out));
    }

    fn of_moves(
        &self,
        position: &Position<V>,
        moves: &[Move<V>],
        mut add: impl FnMut(usize, usize, f32),
    ) {
        ranking::move_inputs(position, moves, &mut add);
    }

    fn likely_moves(&self, ranking: &[f32], position: &Position<V>) -> Vec<Move<V>> {
        ranking::likely_moves(ranking, position)
    }
}

/// How many parts a position has.
pub(crate) const fn parts<V: Variant>() -> usize {
    Colour::<V>::COUNT / colours_in_part::<V>()
}

#[inline(never)]
pub(crate) fn describe_by<V: Variant>(
    survey: &mut Survey<V>,
    position: &Position<V>,
    end: Option<&Position<V>>,
    out: &mut Description,
) {
    let (is_far_sighted, patterns) = (out.wants(first_outlook::<V>()), &*PATTERN_CLASSES);
    for place in 0..parts::<V>() {
        let part = out.part(place);
        let seen = describe_part(survey, position, place, is_far_sighted, part);
        for_each_index(
            &seen,
            #[inline(always)]
            |index| {
                let inputs = survey.maps.inputs(patterns, index).map(|input| input as u16);
                part.add_cell(&inputs[..cells::inputs_per_cell::<V>()]);
            },
        );
        if let Some(end) = end {
            add_owners(position, end, place, seen, part);
        }
    }
}

/// Adds the inputs that describe no cell, and gives the cells that the part sees. `survey` then has
/// their maps. Unless `is_far_sighted`, it adds neither outlooks nor cells.
#[inline(never)]
pub(crate) fn describe_part<V: Variant>(
    survey: &mut Survey<V>,
    position: &Position<V>,
    place: usize,
    is_far_sighted: bool,
    part: &mut Part,
) -> Bitboard<V> {
    let (influence, mut seen) = (&mut survey.influence, Bitboard::EMPTY);
    if is_far_sighted {
        influence.look_ahead(position);
        let own = &influence.colours[place];
        seen = own.outlook.next.any;
        if is_duo::<V>() {
            seen |= own.rivals_outlook.next.any;
        }
    } else {
        influence.update(position);
    }
    dispatch!(simd => {
        part_inputs(simd, position, influence, place, &mut |index, value| part.add(index, value));
        if is_far_sighted {
            outlook_inputs(simd, position, influence, place, part);
        }
    });
    if !seen.is_empty() {
        survey.map(position, place);
    }
    seen
}

fn add_owners<V: Variant>(
    position: &Position<V>,
    end: &Position<V>,
    place: usize,
    seen: Bitboard<V>,
    part: &mut Part,
) {
    let (mut own, mut rivals) = (Bitboard::EMPTY, Bitboard::EMPTY);
    for (other, colour) in position.to_move().round().enumerate() {
        if other == place {
            own = end.cells(colour);
        } else if are_rivals::<V>(place, other) {
            rivals |= end.cells(colour);
        }
    }
    seen.for_each(|cell| {
        let who = usize::from(own.contains(cell)) + 2 * usize::from(rivals.contains(cell));
        part.add_owner([Owner::Neither, Owner::Own, Owner::Rival][who]);
    });
}

#[inline(always)]
fn outlook_inputs<V: Variant, S: Simd>(
    simd: S,
    position: &Position<V>,
    influence: &Influence<V>,
    place: usize,
    part: &mut Part,
) {
    let size = |cells: usize| cells as f32 / 32.0;
    for (index, own) in influence.colours[place..].iter().take(colours_in_part::<V>()).enumerate() {
        let (first, outlook) = (first_outlook::<V>() + index * OUTLOOK_INPUTS, &own.outlook);
        for (stage, cover) in
            [&outlook.safe, &outlook.now, &outlook.next, &outlook.ever].into_iter().enumerate()
        {
            let any = VectorBoard::load(simd, &cover.any);
            let [any, by_five] = any.count_in([any, VectorBoard::load(simd, &cover.by_five)]);
            part.add(first + COVER_SIZES + 2 * stage, size(any).sqrt());
            part.add(first + COVER_SIZES + 2 * stage + 1, size(by_five).sqrt());
        }
        for piece in outlook.next.pieces.iter() {
            let class = usize::from(outlook.now.pieces.contains(piece))
                + usize::from(outlook.safe.pieces.contains(piece));
            part.add(first + PIECE_OUTLOOKS + piece.index() * OUTLOOKS + class, 1.0);
        }
    }
    if is_duo::<V>() {
        return;
    }
    let own = &influence.colours[place].outlook;
    let Some(colour) = position.to_move().round().nth(place) else { return };
    for (wait, neighbour) in colour.round().skip(1).enumerate() {
        let other = &influence.colours[(place + wait + 1) % Colour::<V>::COUNT].outlook;
        let (now, next) =
            (VectorBoard::load(simd, &own.now.any), VectorBoard::load(simd, &own.next.any));
        let its_now = VectorBoard::load(simd, &other.now.any);
        let its_next = VectorBoard::load(simd, &other.next.any);
        let [covered, now_now, next_now] = its_now.count_in([its_now, now, next]);
        let [now_next, next_next] = its_next.count_in([now, next]);
        let measures: [f32; NEIGHBOUR_INPUTS] = [
            (position.score(colour) as f32 - position.score(neighbour) as f32) / 8.0,
            f32::from(covered == 0),
            size(covered).sqrt(),
            other.ever.pieces.squares() as f32 / 32.0,
            size(now_now),
            size(now_next),
            size(next_now),
            size(next_next),
        ];
        for (index, value) in measures.into_iter().enumerate() {
            part.add(first_neighbour::<V>() + wait * NEIGHBOUR_INPUTS + index, value);
        }
    }
}

#[inline(always)]
fn part_inputs<V: Variant, S: Simd>(
    simd: S,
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
    let rival_bands = own.rivals.bands(simd);
    for (distance, band) in own.rings.bands(simd).into_iter().enumerate() {
        for (rival_distance, cells) in band.count_in(rival_bands).into_iter().enumerate() {
            // The far bands are large, and each of their cells matters little.
            let scale = if distance.min(rival_distance) < EVER { 0.125 } else { 0.02 };
            // Late on the large board the farthest zone wraps at 256, as stored tables have learned it.
            add(ZONES + distance * DISTANCES + rival_distance, scale * f32::from(cells as u8));
        }
    }
    for (place, colour) in influence.colours[part..].iter().take(colours_in_part::<V>()).enumerate()
    {
        colour_inputs(colour, influence.has_outlooks, SHARED_INPUTS + place * COLOUR_INPUTS, add);
    }
}

#[inline(always)]
fn colour_inputs<V: Variant>(
    own: &ColourInfluence<V>,
    has_outlook: bool,
    first: usize,
    add: &mut impl FnMut(usize, f32),
) {
    let ColourInfluence { pieces, counts, safe, .. } = *own;
    let fitting = |free: Bitboard<V>| Frontier { free, corners: free, pieces }.placeable();
    let linked = own.rings.0[EVER];
    let alive = if has_outlook { own.outlook.ever.pieces } else { fitting(linked) };
    let private = fitting(linked & !own.rivals.0[EVER]);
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
