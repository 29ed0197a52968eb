//! The policy's inputs. Each cell is valued once, as covered, as flanked and as a new corner, and a
//! move sums its piece and its contacts. So no move is played to rank it.

use std::cell::RefCell;

use fearless_simd::Simd;
use tilewright_engine::learning::{Policy, PolicySums};
use tilewright_engine::search::{Children, Score};
use tilewright_engine::simd::dispatch;
use tilewright_engine::{Game, input_blocks};

use crate::byte_board::{ByteBoard, index_of};
use crate::cells::{self, CORNERS, DENSITIES, Maps, PHASES};
use crate::contacts::{
    CONTACTS, COVER, FLANK, OPENINGS, PATTERN_CLASSES, PATTERNS, PLACES, Patterns, TIP, WINDOW,
    pattern_of, spot_of, window_of,
};
use crate::growth::dilated;
use crate::influence::{ColourInfluence, DISTANCES, EVER, SITES};
use crate::survey::Survey;
use crate::{Bitboard, Cell, Move, MoveSet, Piece, Position, Variant};

const PIECES: usize = Piece::ALL.len();
const ZONES: usize = PHASES * DISTANCES * DISTANCES;
const SCARCITIES: usize = 7;

/// How many of a position's best-ranked moves a fit compares with the one that was played.
pub(crate) const LIKELY_MOVES: usize = 15;

input_blocks! {
    /// Where the inputs begin that are a cell's own, for each of the three kinds of contact.
    CELL_CONTACTS;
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

/// How sure a piece is of a place later, by the phase and its size.
const PIECE_OUTLOOKS: usize = CELL_CONTACTS + 3 * cells::INPUTS;
pub(crate) const INPUTS: usize = PIECE_OUTLOOKS + PHASES * PIECES * 2;

/// The inputs of each kind of contact with one cell.
#[derive(Clone, Copy)]
struct CellInputs {
    cover: [usize; 17],
    flank: [usize; 6],
    tip: [usize; 11],
    /// One more for a tip, by its direction.
    openings: [usize; 4],
}

/// What the mover's moves have in common.
struct Context<'a, V: Variant> {
    own: &'a ColourInfluence<V>,
    maps: &'a Maps,
    patterns: &'a Patterns,
    /// How many of the mover's rings each cell is in, and how many of the rivals'.
    nearness: [ByteBoard; 2],
}

impl<'a, V: Variant> Context<'a, V> {
    fn new(position: &Position<V>, survey: &'a mut Survey<V>) -> Self {
        survey.map(position, 0);
        let own = &survey.influence.colours[0];
        let mut nearness = <[ByteBoard; 2]>::default();
        dispatch!(simd => for (map, rings) in nearness.iter_mut().zip([&own.rings, &own.rivals]) {
            map.weigh(simd, rings.0.each_ref().map(|ring| (1, ring)));
        });
        Self { own, maps: &survey.maps, patterns: &PATTERN_CLASSES, nearness }
    }

    #[inline(always)]
    fn piece_inputs(&self, piece: Piece) -> [usize; 3] {
        let (own, phase) = (self.own, self.maps.phase);
        let scarcity = (own.counts[piece.index()].max(1).ilog2() as usize).min(SCARCITIES - 1);
        let class = (phase * 5 + piece.size() as usize - 1) * SCARCITIES + scarcity;
        let is_sure = own.outlook.safe.pieces.contains(piece);
        [
            PIECE_TURNS + piece.index() * PIECES + own.pieces.len() - 1,
            PIECE_SCARCITIES + 2 * class + usize::from(own.safe.contains(piece)),
            PIECE_OUTLOOKS + 2 * (phase * PIECES + piece.index()) + usize::from(is_sure),
        ]
    }

    /// The inputs of a free cell.
    #[inline(always)]
    fn cell_inputs(&self, cell: Cell<V>) -> CellInputs {
        let (Self { maps, patterns, .. }, index) = (self, index_of(cell));
        let distance = DISTANCES - 1 - usize::from(self.nearness[0].at(index));
        let rival_distance = DISTANCES - 1 - usize::from(self.nearness[1].at(index));
        let zone = (maps.phase * DISTANCES + distance) * DISTANCES + rival_distance;
        let site = maps.site_at(index);
        let [corner, rival_corner] = maps.corners_at(index);
        let pattern = pattern_of(maps.room[0].at(index), true);
        let plain = usize::from(patterns.plain[pattern]);
        let rival_pattern = pattern_of(maps.room[1].at(index), rival_distance <= EVER);
        let far = |distance: usize| usize::from(distance > 1) + usize::from(distance > 3);
        let density =
            |side: usize| rival_distance * DENSITIES + usize::from(maps.fresh[side].at(index));
        let openings = TIP_OPENINGS + (far(distance) * 3 + far(rival_distance)) * OPENINGS;

        let [
            status,
            _own_room,
            rival_room,
            own_corners_near,
            rival_corners_near,
            own_walls,
            rival_walls,
            own_fresh,
            _rival_fresh,
            safety,
            private,
            _site,
            _own_corner,
            _rival_corner,
            neighbours,
        ] = maps.inputs(patterns, index);
        let as_kind = |kind: usize| move |input: usize| CELL_CONTACTS + 3 * input + kind;
        let (covered, flanked, tipped) = (as_kind(COVER), as_kind(FLANK), as_kind(TIP));
        CellInputs {
            cover: [
                COVER_ZONES + zone,
                COVER_SITES + site,
                COVER_OWN_CORNERS + corner,
                COVER_RIVAL_CORNERS + 2 * rival_corner + usize::from(maps.phase > 2),
                COVER_OWN_PATTERNS + plain,
                COVER_RIVAL_PATTERNS
                    + far(rival_distance) * PATTERNS
                    + usize::from(patterns.plain[rival_pattern]),
                COVER_DENSITIES + density(1),
                covered(status),
                covered(rival_room),
                covered(own_corners_near),
                covered(rival_corners_near),
                covered(own_walls),
                covered(rival_walls),
                covered(own_fresh),
                covered(safety),
                covered(private),
                covered(neighbours),
            ],
            flank: [
                FLANK_ZONES + zone,
                FLANK_CORNERS + corner,
                FLANK_PATTERNS + plain,
                flanked(status),
                flanked(safety),
                flanked(private),
            ],
            tip: [
                TIP_ZONES + zone,
                TIP_SITES + site,
                TIP_DENSITIES + density(0),
                tipped(status),
                tipped(rival_room),
                tipped(own_corners_near),
                tipped(rival_corners_near),
                tipped(rival_walls),
                tipped(safety),
                tipped(private),
                tipped(neighbours),
            ],
            openings: patterns.openings[pattern].map(|opening| openings + usize::from(opening)),
        }
    }
}

/// Calls `add` with each move's place in `moves`, and each of its inputs.
pub(crate) fn move_inputs<V: Variant>(
    position: &Position<V>,
    moves: &[Move<V>],
    add: &mut dyn FnMut(usize, usize, f32),
) {
    Survey::borrowed(|survey| {
        let context = Context::new(position, survey);
        let (mut cells, mut contacts) = (Vec::with_capacity(256), vec![(u16::MAX, 0); PLACES]);
        let covered = moves.iter().fold(Bitboard::EMPTY, |cells, mv| cells | mv.mask());
        (dilated(covered) & context.own.free).for_each(|cell| {
            (0..TIP + 4)
                .for_each(|kind| contacts[spot_of(cell) + kind] = (cells.len() as u16, kind as u8));
            cells.push(context.cell_inputs(cell));
        });
        for (place, mv) in moves.iter().enumerate() {
            let Some((piece, orientation)) = mv.piece().zip(mv.orientation()) else { continue };
            let mut add_all =
                |inputs: &[usize]| inputs.iter().for_each(|&input| add(place, input, 1.0));
            add_all(&context.piece_inputs(piece));
            for offset in CONTACTS[orientation] {
                let (cell, kind) = contacts[window_of(mv.anchor()) + usize::from(offset)];
                let Some(inputs) = cells.get(usize::from(cell)) else { continue };
                match usize::from(kind) {
                    COVER => add_all(&inputs.cover),
                    FLANK => add_all(&inputs.flank),
                    kind => {
                        add_all(&inputs.tip);
                        add_all(&[inputs.openings[kind - TIP]]);
                    }
                }
            }
        }
    });
}

/// The moves that a linear ranking likes best.
pub(crate) fn likely_moves<V: Variant>(ranking: &[f32], position: &Position<V>) -> Vec<Move<V>> {
    // A fit asks about many positions with one ranking, and rounding it costs far more than each.
    thread_local!(static LAST: RefCell<Option<(Vec<f32>, Ranker)>> = const { RefCell::new(None) });
    let is_same = |(last, _): &(Vec<f32>, _)| {
        bytemuck::cast_slice::<_, u8>(last) == bytemuck::cast_slice::<_, u8>(ranking)
    };
    let last = LAST.take().filter(is_same);
    let (last, mut ranker) =
        last.unwrap_or_else(|| (ranking.to_vec(), Ranker::new(Policy::linear(ranking))));
    let mut children = Children::default();
    Survey::borrowed(|survey| ranker.rank(position, survey, &mut children));
    LAST.set(Some((last, ranker)));
    let mut scored = children.iter().map(|(mv, score)| (Position::move_index(mv), score)).collect();
    keep_best(&mut scored, LIKELY_MOVES + 1);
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

/// A policy, with a table of what each contact adds to a move. Between uses that is all zero.
#[derive(Clone, Debug)]
pub(crate) struct Ranker {
    policy: Policy,
    contacts: Vec<PolicySums>,
}

impl Ranker {
    pub(crate) fn new(policy: Policy) -> Self {
        Self { policy, contacts: vec![PolicySums::default(); PLACES] }
    }

    /// Adds the mover's placements to `children`.
    #[inline(never)]
    pub(crate) fn rank<V: Variant>(
        &mut self,
        position: &Position<V>,
        survey: &mut Survey<V>,
        children: &mut Children<Move<V>>,
    ) {
        let context = Context::new(position, survey);
        let placements = position.frontier(position.to_move()).placements();
        let touched = dilated(context.own.outlook.now.any) & context.own.free;
        let contacts = self.contacts.first_chunk_mut().expect("the table has every place");
        children.count_visited(0);
        dispatch!(simd => {
            value_cells(&self.policy, &context, touched, contacts);
            score_moves(simd, &self.policy, &context, contacts, &placements, children);
            touched.for_each(
                #[inline(always)]
                |cell| contacts[spot_of(cell)..][..TIP + 4].fill(PolicySums::default()),
            );
        });
    }
}

#[inline(always)]
fn value_cells<V: Variant>(
    policy: &Policy,
    context: &Context<V>,
    cells: Bitboard<V>,
    contacts: &mut [PolicySums; PLACES],
) {
    cells.for_each(
        #[inline(always)]
        |cell| {
            let inputs = context.cell_inputs(cell);
            let (cover, flank, tip) =
                (policy.sum(inputs.cover), policy.sum(inputs.flank), policy.sum(inputs.tip));
            let sums = &mut contacts[spot_of(cell)..][..TIP + 4];
            (sums[COVER], sums[FLANK]) = (cover, flank);
            for (sums, opening) in sums[TIP..].iter_mut().zip(inputs.openings) {
                *sums = tip.plus(policy.sum([opening]));
            }
        },
    );
}

#[inline(always)]
fn score_moves<V: Variant, S: Simd>(
    simd: S,
    policy: &Policy,
    context: &Context<V>,
    contacts: &[PolicySums; PLACES],
    placements: &MoveSet<V>,
    children: &mut Children<Move<V>>,
) {
    let (offsets, mut pieces) = (&CONTACTS[..], [PolicySums::default(); PIECES]);
    for piece in context.own.pieces.iter() {
        pieces[piece.index()] = policy.sum(context.piece_inputs(piece));
    }
    placements.for_each(
        #[inline(always)]
        |mv| {
            let Some((piece, orientation)) = mv.piece().zip(mv.orientation()) else { return };
            let window = &contacts[window_of(mv.anchor())..][..WINDOW];
            let at = |offset: u16| window[usize::from(offset) % WINDOW];
            // Threes are added apart, so that few additions wait for each other.
            let mut sums = pieces[piece.index()];
            for &[a, b, c] in offsets[orientation].as_chunks().0 {
                sums = sums.plus(at(a).plus(at(b)).plus(at(c)));
            }
            children.push(mv, policy.score_on(simd, sums));
        },
    );
}
