//! The order of the moves. Each cell is valued once, as covered, as flanked and as a new corner, and
//! a move is worth its piece and its contacts. So no move is played to rank it.

use tilewright_simd::vectorized;

use super::contacts::{
    CONTACTS, COVER, FLANK, OPENINGS, PATTERN_CLASSES, PATTERNS, PLACES, PLANE, TIP, spot, spot_of,
};
use super::influence::{
    ColourInfluence, DISTANCES, EVER, Influence, NEXT_PIECE, SAFETIES, SITES, SIZES, dilated, site,
};
use super::{Bitboard, Move, Piece, Position, Variant};
use crate::learning::{SCORE_PER_LOGIT, blocks};
use crate::search::{Children, Score};

const PIECES: usize = Piece::ALL.len();
const PHASES: usize = 5;
const ZONES: usize = PHASES * DISTANCES * DISTANCES;

/// A corner's class, or 0 for a cell that is none.
const CORNERS: usize = 1 + SAFETIES * SIZES * SIZES;

/// A count of cells in a square of 5×5.
const DENSITIES: usize = 26;
const SCARCITIES: usize = 7;

blocks! {
    /// The inputs of a move.
    INPUTS;
    PIECE_TURNS: PIECES * PIECES,
    PIECE_SCARCITIES: PHASES * 5 * SCARCITIES * 2,
    COVER_ZONES: ZONES,
    COVER_SITES: PHASES * SITES,
    COVER_OWN_CORNERS: CORNERS,
    COVER_RIVAL_CORNERS: 2 * CORNERS,
    COVER_OWN_PATTERNS: PATTERNS,
    COVER_RIVAL_PATTERNS: 3 * PATTERNS,
    COVER_DENSITIES: DISTANCES * DENSITIES,
    FLANK_ZONES: ZONES,
    FLANK_CORNERS: CORNERS,
    FLANK_PATTERNS: PATTERNS,
    TIP_ZONES: ZONES,
    TIP_SITES: PHASES * SITES,
    TIP_DENSITIES: DISTANCES * DENSITIES,
    TIP_OPENINGS: 3 * 3 * OPENINGS,
}

/// The inputs of each kind of contact with one cell.
#[derive(Clone, Copy)]
struct CellInputs {
    cover: [usize; 7],
    flank: [usize; 3],
    tip: [usize; 3],
    /// One more for a tip, by its direction.
    openings: [usize; 4],
}

/// Five rows of a set, with a border, to read the surroundings of the middle one's cells from.
#[derive(Clone, Copy, Default)]
struct Window(u128);

impl Window {
    const STRIDE: u32 = 24;

    /// Moves up a row, so that `row` is in the middle.
    #[inline(always)]
    fn advance<V: Variant>(&mut self, cells: Bitboard<V>, row: i8) {
        self.0 = self.0 >> Self::STRIDE
            | u128::from(cells.row((row + 2) as u8)) << (4 * Self::STRIDE + 2);
    }

    #[inline(always)]
    fn pattern(self, column: u8) -> usize {
        let rows = ((self.0 >> Self::STRIDE) >> (column + 1)) as u64;
        (rows & 0o7 | rows >> (Self::STRIDE - 3) & 0o70 | rows >> (2 * Self::STRIDE - 6) & 0o700)
            as usize
    }

    #[inline(always)]
    fn density(self, column: u8) -> usize {
        (self.0 >> column & 0x1F_00001F_00001F_00001F_00001F).count_ones() as usize
    }
}

#[inline(always)]
fn phase<V: Variant>(own: &ColourInfluence<V>) -> usize {
    ((PIECES - own.pieces.len()) / 3).min(PHASES - 1)
}

#[inline(always)]
fn piece_inputs<V: Variant>(own: &ColourInfluence<V>, piece: Piece) -> [usize; 2] {
    let scarcity = (own.counts[piece.index()].max(1).ilog2() as usize).min(SCARCITIES - 1);
    let class = (phase(own) * 5 + piece.size() as usize - 1) * SCARCITIES + scarcity;
    [
        PIECE_TURNS + piece.index() * PIECES + own.pieces.len() - 1,
        PIECE_SCARCITIES + 2 * class + usize::from(own.safe.contains(piece)),
    ]
}

/// The class of the mover's corner on each spot, and that of the greatest rival one.
#[inline(always)]
fn corner_classes<V: Variant>(influence: &Influence<V>) -> [[u16; PLANE]; 2] {
    let mut classes = [[0; PLANE]; 2];
    for (place, colour) in influence.colours.iter().enumerate() {
        // A partner's corners are left out.
        if place > 0 && place.is_multiple_of(V::SIDES.len()) {
            continue;
        }
        for corner in &colour.corners {
            let sizes = u16::from(corner.sole) * SIZES as u16 + u16::from(corner.room);
            let class = &mut classes[place.min(1)][spot_of(corner.cell)];
            *class = (*class).max(1 + sizes * SAFETIES as u16 + u16::from(corner.safety));
        }
    }
    classes
}

/// Calls `visit` with the spot and inputs of each free cell that one of the mover's pieces can touch.
#[inline(always)]
fn for_each_cell<V: Variant>(influence: &Influence<V>, mut visit: impl FnMut(usize, &CellInputs)) {
    let own = &influence.colours[0];
    let (phase, patterns) = (phase(own), &*PATTERN_CLASSES);
    let [own_corners, rival_corners] = &corner_classes(influence);
    let touched = dilated(own.rings.0[NEXT_PIECE]) & own.free;
    let digits = [own.rings.digits(), own.rivals.digits()];
    let watched = [
        own.free,
        own.rivals.0[EVER],
        own.free & !own.rings.0[2],
        own.rivals.0[EVER] & !own.rivals.0[1],
    ];
    let mut windows = [Window::default(); 4];
    for row in -2..V::SIZE as i8 {
        for (window, &cells) in windows.iter_mut().zip(&watched) {
            window.advance(cells, row);
        }
        let ([free, rival_free, fresh, rival_fresh], row) = (windows, row as u8);
        let mut columns = touched.row(row);
        let digits = digits.each_ref().map(|[a, b, c]| [a.row(row), b.row(row), c.row(row)]);
        while columns != 0 {
            let column = columns.trailing_zeros() as u8;
            columns &= columns - 1;
            let number = |[a, b, c]: [u32; 3]| {
                ((a >> column & 1) + 2 * (b >> column & 1) + 4 * (c >> column & 1)) as usize
            };
            let (distance, rival_distance) = (number(digits[0]), number(digits[1]));
            let zone = (phase * DISTANCES + distance) * DISTANCES + rival_distance;
            let (spot, site) = (spot(column, row) % PLANE, phase * SITES + site::<V>(column, row));
            let corner = usize::from(own_corners[spot]);
            let pattern = free.pattern(column);
            let plain = usize::from(patterns.plain[pattern]);
            let rival_plain = usize::from(patterns.plain[rival_free.pattern(column)]);
            let [far, rival_far] =
                [distance, rival_distance].map(|d| usize::from(d > 1) + usize::from(d > 3));
            let openings = TIP_OPENINGS + (far * 3 + rival_far) * OPENINGS;
            let inputs = CellInputs {
                cover: [
                    COVER_ZONES + zone,
                    COVER_SITES + site,
                    COVER_OWN_CORNERS + corner,
                    COVER_RIVAL_CORNERS
                        + 2 * usize::from(rival_corners[spot])
                        + usize::from(phase > 2),
                    COVER_OWN_PATTERNS + plain,
                    COVER_RIVAL_PATTERNS + rival_far * PATTERNS + rival_plain,
                    COVER_DENSITIES + rival_distance * DENSITIES + rival_fresh.density(column),
                ],
                flank: [FLANK_ZONES + zone, FLANK_CORNERS + corner, FLANK_PATTERNS + plain],
                tip: [
                    TIP_ZONES + zone,
                    TIP_SITES + site,
                    TIP_DENSITIES + rival_distance * DENSITIES + fresh.density(column),
                ],
                openings: patterns.openings[pattern].map(|opening| openings + usize::from(opening)),
            };
            visit(spot, &inputs);
        }
    }
}

/// Calls `add` with each move's place in `moves`, and each of its inputs.
pub(super) fn move_inputs<V: Variant>(
    influence: &Influence<V>,
    moves: &[Move<V>],
    mut add: impl FnMut(usize, usize, f32),
) {
    let (mut cells, mut places) = (Vec::with_capacity(PLANE), [usize::MAX; PLANE]);
    for_each_cell(influence, |spot, inputs| {
        places[spot] = cells.len();
        cells.push(*inputs);
    });
    for (place, mv) in moves.iter().enumerate() {
        let Some((piece, orientation)) = mv.piece().zip(mv.orientation()) else { continue };
        let mut add_all =
            |inputs: &[usize]| inputs.iter().for_each(|&input| add(place, input, 1.0));
        add_all(&piece_inputs(&influence.colours[0], piece));
        for offset in &CONTACTS[orientation] {
            let contact = (spot_of(mv.anchor()) + offset) % PLACES;
            let Some(inputs) = cells.get(places[contact % PLANE]) else { continue };
            match contact / PLANE {
                COVER => add_all(&inputs.cover),
                FLANK => add_all(&inputs.flank),
                plane => {
                    add_all(&inputs.tip);
                    add_all(&[inputs.openings[plane - TIP]]);
                }
            }
        }
    }
}

/// The table of what each contact is worth, in units of the score.
#[derive(Clone, Debug)]
pub(super) struct Ranker(Box<[i16; PLACES]>);

impl Default for Ranker {
    fn default() -> Self {
        Self(Box::new([0; PLACES]))
    }
}

impl Ranker {
    /// Adds the mover's placements to `children`.
    pub(super) fn rank<V: Variant>(
        &mut self,
        weights: &[f32],
        position: &Position<V>,
        influence: &Influence<V>,
        children: &mut Children<Move<V>>,
    ) {
        let (values, contacts) = (&mut *self.0, &CONTACTS[..]);
        let sum = |inputs: &[usize]| inputs.iter().map(|&input| weights[input]).sum::<f32>();
        let scaled = |logit: f32| (logit * SCORE_PER_LOGIT) as i16;
        children.count_visited(0);
        vectorized(
            #[inline(always)]
            || {
                values[..(TIP + 4) * PLANE].fill(0);
                for_each_cell(
                    influence,
                    #[inline(always)]
                    |spot, inputs| {
                        values[COVER * PLANE + spot] = scaled(sum(&inputs.cover));
                        values[FLANK * PLANE + spot] = scaled(sum(&inputs.flank));
                        let tip = sum(&inputs.tip);
                        for (plane, opening) in (TIP..).zip(inputs.openings) {
                            values[plane * PLANE + spot] = scaled(tip + weights[opening]);
                        }
                    },
                );
                let mut pieces = [0; PIECES];
                for piece in influence.colours[0].pieces.iter() {
                    pieces[piece.index()] =
                        scaled(sum(&piece_inputs(&influence.colours[0], piece)));
                }
                position.frontier(position.to_move()).placements().for_each(
                    #[inline(always)]
                    |mv| {
                        let Some((piece, orientation)) = mv.piece().zip(mv.orientation()) else {
                            return;
                        };
                        let anchor = spot_of(mv.anchor());
                        let mut score = i32::from(pieces[piece.index()]);
                        for offset in &contacts[orientation] {
                            score += i32::from(values[(anchor + offset) % PLACES]);
                        }
                        children.push(mv, Score::from_value(score));
                    },
                );
            },
        );
    }
}
