//! What the network and the policy see of each cell, from one colour's side. Wherever there are two
//! of a thing, the colour's own comes first, and then that of all its rivals together.

use std::any::Any;
use std::cell::RefCell;

use tilewright_engine::learning::Part;
use tilewright_engine::{Game, input_blocks};

use crate::byte_board::{ByteBoard, index_of};
use crate::contacts::{PATTERN_CLASSES, Patterns, RING_CLASSES};
use crate::influence::{EVER, Influence, Outlook, SAFETIES, SITES, SIZES, are_rivals, site};
use crate::{Bitboard, Cell, Colour, Piece, Position, Variant};

pub(crate) const PHASES: usize = 5;

/// A corner's class, or 0 for a cell that is none.
pub(crate) const CORNERS: usize = 1 + SAFETIES * SIZES * SIZES;

/// A count of cells in a square of 5×5.
pub(crate) const DENSITIES: usize = 26;

/// A cell can be covered never, some day, next turn, now, or now and within two, one or no steps
/// of a corner. Each has three sizes of the largest piece that does it.
const STAGES: usize = 7;
const STATUSES: usize = 3 * STAGES;

/// Never, later, now, or as a corner.
const URGENCIES: usize = 4;
const URGENCY_OF_STAGE: [u8; STAGES] = [0, 1, 1, 2, 2, 2, 3];

input_blocks! {
    /// The inputs of a cell. It has one of each block, in this order.
    INPUTS;
    STATUS: STATUSES * STATUSES,
    OWN_ROOM: RING_CLASSES * URGENCIES * 2,
    RIVAL_ROOM: RING_CLASSES * URGENCIES * 2,
    OWN_CORNERS_NEAR: RING_CLASSES * URGENCIES * URGENCIES,
    RIVAL_CORNERS_NEAR: RING_CLASSES * URGENCIES * URGENCIES,
    OWN_WALLS: RING_CLASSES * URGENCIES,
    RIVAL_WALLS: RING_CLASSES * URGENCIES,
    OWN_FRESH: DENSITIES * URGENCIES * 2,
    RIVAL_FRESH: DENSITIES * URGENCIES * 2,
    SAFETY: PHASES * 9 * URGENCIES * URGENCIES,
    PRIVATE: 13 * 13 * 4,
    SITE: PHASES * SITES,
    OWN_CORNER: CORNERS,
    RIVAL_CORNER: CORNERS,
    // On the large board: how soon each of the other three colours can cover it.
    NEIGHBOURS: 27 * URGENCIES,
}

const BLOCKS: usize = 15;

pub(crate) const fn inputs_per_cell<V: Variant>() -> usize {
    if Colour::<V>::COUNT == 2 { BLOCKS - 1 } else { BLOCKS }
}

/// A position's influence, and maps of the cells for one colour. It is kept from one position to
/// the next, so that updating it does not allocate.
#[derive(Clone, Debug)]
pub(crate) struct Survey<V: Variant> {
    pub(crate) influence: Influence<V>,
    /// The position's key and the colour's place, of the maps.
    mapped: Option<(u64, usize)>,
    pub(crate) maps: Maps,
    /// Each of the sets whose surroundings are mapped.
    sets: [[ByteBoard; 2]; 5],
    board: ByteBoard,
    scratch: ByteBoard,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Maps {
    pub(crate) phase: usize,
    statuses: [ByteBoard; 2],
    /// Rings of the cells that are free to cover, of corners, and of cells held.
    pub(crate) room: [ByteBoard; 2],
    corners_near: [ByteBoard; 2],
    walls: [ByteBoard; 2],
    /// Densities of the free cells that are far from corners, and of those that the other side
    /// cannot cover in two turns.
    pub(crate) fresh: [ByteBoard; 2],
    private: [ByteBoard; 2],
    safety: ByteBoard,
    neighbours: ByteBoard,
    /// The colour's corner on each cell, and the greatest rival one.
    corners: Vec<[u16; 2]>,
}

impl<V: Variant> Default for Survey<V> {
    fn default() -> Self {
        let mut board = ByteBoard::default();
        board.weigh([(1, &Bitboard::<V>::FULL)]);
        let (influence, maps, sets, scratch) = Default::default();
        Self { influence, mapped: None, maps, sets, board, scratch }
    }
}

impl<V: Variant> Survey<V> {
    /// Lends this thread's survey, to code that has none of its own.
    pub(crate) fn borrowed<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: RefCell<Option<Box<dyn Any>>> = const { RefCell::new(None) });
        let mut survey: Box<Self> =
            SPARE.take().and_then(|it| it.downcast().ok()).unwrap_or_default();
        let result = work(&mut survey);
        SPARE.set(Some(survey));
        result
    }

    /// Maps the cells for the colour at `place`, counted from the mover.
    #[inline(never)]
    pub(crate) fn map(&mut self, position: &Position<V>, place: usize) {
        if self.mapped.replace((position.key(), place)) == Some((position.key(), place))
            && self.influence.is_of(position)
        {
            return;
        }
        self.influence.look_ahead(position);
        let Self { influence, maps, sets, board, scratch, .. } = self;
        let own = &influence.colours[place];
        let (outlooks, rings) =
            ([&own.outlook, &own.rivals_outlook], [&own.rings.0, &own.rivals.0]);
        let (rooms, near) = ([own.free, rings[1][EVER]], [rings[0][2], rings[1][1]]);
        for side in 0..2 {
            let fresh = rooms[side] & !near[side];
            let private = outlooks[side].ever.any & !outlooks[1 - side].next.any;
            let watched = [&rooms[side], &rings[side][0], &outlooks[side].held, &fresh, &private];
            for (set, cells) in sets.iter_mut().zip(watched) {
                set[side].weigh([(1, cells)]);
            }
            map_statuses(&mut maps.statuses[side], outlooks[side], rings[side]);
        }
        let [ours, theirs] = outlooks.map(|outlook| &outlook.safe);
        maps.safety.weigh([
            (3, &ours.any),
            (3, &ours.by_five),
            (1, &theirs.any),
            (1, &theirs.by_five),
        ]);
        if Colour::<V>::COUNT > 2 {
            let [a, b, c] = [1, 2, 3].map(|wait| &influence.colours[(place + wait) % 4].outlook);
            maps.neighbours.weigh([
                (9, &a.now.any),
                (9, &a.next.any),
                (3, &b.now.any),
                (3, &b.next.any),
                (1, &c.now.any),
                (1, &c.next.any),
            ]);
        }
        maps.phase = ((Piece::ALL.len() - own.pieces.len()) / 3).min(PHASES - 1);
        classify_corners(&mut maps.corners, influence, place);

        let [room, corners, held, fresh, private] = sets;
        for side in 0..2 {
            maps.room[side].rings_of::<V>(&room[side]);
            maps.corners_near[side].rings_of::<V>(&corners[side]);
            maps.walls[side].rings_of::<V>(&held[side]);
            maps.fresh[side].densities_of::<V>(&fresh[side], board, scratch);
            maps.private[side].densities_of::<V>(&private[side], board, scratch);
        }
    }

    pub(crate) fn add_cells(&self, cells: Bitboard<V>, part: &mut Part) {
        let patterns = &*PATTERN_CLASSES;
        cells.for_each(
            #[inline(always)]
            |cell| part.add_cell(&self.maps.inputs(patterns, cell)[..inputs_per_cell::<V>()]),
        );
    }
}

fn map_statuses<V: Variant>(map: &mut ByteBoard, outlook: &Outlook<V>, rings: &[Bitboard<V>]) {
    let Outlook { now, next, ever, .. } = outlook;
    let soonest = |[by_now, by_next, by_ever]: [Bitboard<V>; 3]| {
        by_now | (by_next & !now.any) | (by_ever & !next.any)
    };
    map.weigh([
        (3, &ever.any),
        (3, &next.any),
        (3, &now.any),
        (3, &(now.any & rings[2])),
        (3, &(now.any & rings[1])),
        (3, &(now.any & rings[0])),
        (1, &soonest([now.by_four, next.by_four, ever.by_four])),
        (1, &soonest([now.by_five, next.by_five, ever.by_five])),
    ]);
}

fn classify_corners<V: Variant>(
    classes: &mut Vec<[u16; 2]>,
    influence: &Influence<V>,
    place: usize,
) {
    classes.clear();
    classes.resize(usize::from(V::SIZE) * Bitboard::<V>::ROW_BITS, [0; 2]);
    for (other, colour) in influence.colours.iter().enumerate() {
        // A partner's corners are left out.
        if other != place && !are_rivals::<V>(place, other) {
            continue;
        }
        for corner in &colour.corners {
            let sizes = u16::from(corner.sole) * SIZES as u16 + u16::from(corner.room);
            let class = &mut classes[index_of(corner.cell)][usize::from(other != place)];
            *class = (*class).max(1 + sizes * SAFETIES as u16 + u16::from(corner.safety));
        }
    }
}

impl Maps {
    #[inline(always)]
    pub(crate) fn corners_at(&self, index: usize) -> [usize; 2] {
        self.corners[index].map(usize::from)
    }

    /// A cell's input in each block.
    #[inline(always)]
    pub(crate) fn inputs<V: Variant>(&self, patterns: &Patterns, cell: Cell<V>) -> [u16; BLOCKS] {
        const URGENCY: [u8; 256] = {
            let (mut table, mut status) = ([0; 256], 0);
            while status < STATUSES {
                table[status] = URGENCY_OF_STAGE[status / 3];
                status += 1;
            }
            table
        };
        let index = index_of(cell);
        let at = |map: &ByteBoard| usize::from(map.at(index));
        let ring = |map: &ByteBoard| usize::from(patterns.rings[at(map)]);
        let (own_status, rival_status) = (at(&self.statuses[0]), at(&self.statuses[1]));
        let (own, rival) = (usize::from(URGENCY[own_status]), usize::from(URGENCY[rival_status]));
        let both = own * URGENCIES + rival;
        // One side's urgency, and whether the other can cover the cell now.
        let (own_race, rival_race) = (2 * own + rival / 2, 2 * rival + own / 2);
        let private = at(&self.private[0]) / 2 * 13 + at(&self.private[1]) / 2;
        let [own_corner, rival_corner] = self.corners_at(index);
        [
            (STATUS + own_status * STATUSES + rival_status) as u16,
            (OWN_ROOM + ring(&self.room[0]) * 8 + own_race) as u16,
            (RIVAL_ROOM + ring(&self.room[1]) * 8 + rival_race) as u16,
            (OWN_CORNERS_NEAR + ring(&self.corners_near[0]) * 16 + both) as u16,
            (RIVAL_CORNERS_NEAR + ring(&self.corners_near[1]) * 16 + both) as u16,
            (OWN_WALLS + ring(&self.walls[0]) * URGENCIES + rival) as u16,
            (RIVAL_WALLS + ring(&self.walls[1]) * URGENCIES + own) as u16,
            (OWN_FRESH + at(&self.fresh[0]) * 8 + own_race) as u16,
            (RIVAL_FRESH + at(&self.fresh[1]) * 8 + rival_race) as u16,
            (SAFETY + (self.phase * 9 + at(&self.safety)) * 16 + both) as u16,
            (PRIVATE + private * 4 + own / 2 * 2 + rival / 2) as u16,
            (SITE + self.phase * SITES + site::<V>(cell.column(), cell.row())) as u16,
            (OWN_CORNER + own_corner) as u16,
            (RIVAL_CORNER + rival_corner) as u16,
            (NEIGHBOURS + at(&self.neighbours) * URGENCIES + own) as u16,
        ]
    }
}
