//! What the network and the policy see of each cell, from one colour's side. Wherever there are two
//! of a thing, the colour's own comes first, and then that of all its rivals together.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;
use tilewright_engine::input_blocks;

use crate::byte_board::{ByteBoard, ROOM, index_of, vectors};
use crate::contacts::{Patterns, RING_CLASSES};
use crate::influence::{EVER, Influence, Outlook, SAFETIES, SITES, SIZES, are_rivals, site};
use crate::{Bitboard, Colour, Piece, Variant};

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

/// An input for each cell, laid out like a [`ByteBoard`].
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Plane([u16; ROOM]);

impl Default for Plane {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Plane {
    #[inline(always)]
    fn store<S: Simd>(&mut self, index: usize, inputs: u16x32<S>) {
        inputs.store_slice(&mut self.0[index..][..32]);
    }

    #[inline(always)]
    fn at(&self, index: usize) -> usize {
        self.0[index % ROOM].into()
    }
}

/// Every cell's inputs for one colour, and what they are made from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Maps {
    pub(crate) phase: usize,
    statuses: [ByteBoard; 2],
    urgencies: [ByteBoard; 2],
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
    /// Each of the sets whose surroundings are mapped.
    sets: [[ByteBoard; 2]; 5],
    /// The sums along the rows, on the way to the densities.
    across: [[ByteBoard; 2]; 2],
    board: ByteBoard,
    sites: ByteBoard,
    planes: Planes,
}

/// The inputs, counted from the start of their blocks. Those of rings lack the ring's class, which
/// takes a table too large for a vector.
#[derive(Clone, Debug, Default)]
struct Planes {
    status: Plane,
    /// One side's urgency, and whether the other can cover the cell now.
    races: [Plane; 2],
    urgencies: Plane,
    fresh: [Plane; 2],
    safety: Plane,
    private: Plane,
    neighbours: Plane,
    /// The colour's corner on each cell, and the greatest rival one.
    corners: [Plane; 2],
}

impl Maps {
    pub(crate) fn new<V: Variant>() -> Self {
        let mut maps = Self::default();
        for cell in Bitboard::<V>::FULL.iter() {
            maps.board.set(index_of(cell), 1);
            maps.sites.set(index_of(cell), site::<V>(cell.column(), cell.row()) as u8);
        }
        maps
    }

    /// Maps the cells for the colour at `place`, counted from the mover.
    #[inline(always)]
    pub(crate) fn update<V: Variant, S: Simd>(
        &mut self,
        simd: S,
        influence: &Influence<V>,
        place: usize,
    ) {
        let pieces = influence.colours[place].pieces;
        self.phase = ((Piece::ALL.len() - pieces.len()) / 3).min(PHASES - 1);
        self.weigh_sets(simd, influence, place);
        self.look_round::<V, S>(simd);
        self.fill_planes::<V, S>(simd);
        self.classify_corners(influence, place);
    }

    #[inline(always)]
    fn weigh_sets<V: Variant, S: Simd>(&mut self, simd: S, influence: &Influence<V>, place: usize) {
        let own = &influence.colours[place];
        let (outlooks, rings) =
            ([&own.outlook, &own.rivals_outlook], [&own.rings.0, &own.rivals.0]);
        let (rooms, near) = ([&own.free, &rings[1][EVER]], [&rings[0][2], &rings[1][1]]);
        for side in 0..2 {
            let (Outlook { now, next, ever, held, .. }, rings) = (outlooks[side], rings[side]);
            let fresh = *rooms[side] & !*near[side];
            let private = ever.any & !outlooks[1 - side].next.any;
            let watched = [rooms[side], &rings[0], held, &fresh, &private];
            for (set, cells) in self.sets.iter_mut().zip(watched) {
                set[side].weigh(simd, [(1, cells)]);
            }
            let at_corner = now.any & rings[0];
            self.urgencies[side].weigh(simd, [(1, &ever.any), (1, &now.any), (1, &at_corner)]);
            let by_four = now.by_four | (next.by_four & !now.any) | (ever.by_four & !next.any);
            let by_five = now.by_five | (next.by_five & !now.any) | (ever.by_five & !next.any);
            // `fill_planes` adds the stages that the urgency counts.
            let (two_steps, one_step) = (now.any & rings[2], now.any & rings[1]);
            self.statuses[side].weigh(
                simd,
                [(3, &next.any), (3, &two_steps), (3, &one_step), (1, &by_four), (1, &by_five)],
            );
        }
        let (ours, theirs) = (&outlooks[0].safe, &outlooks[1].safe);
        self.safety.weigh(
            simd,
            [(3, &ours.any), (3, &ours.by_five), (1, &theirs.any), (1, &theirs.by_five)],
        );
        if Colour::<V>::COUNT > 2 {
            let after = |wait: usize| &influence.colours[(place + wait) % 4].outlook;
            let (a, b, c) = (after(1), after(2), after(3));
            self.neighbours.weigh(
                simd,
                [
                    (9, &a.now.any),
                    (9, &a.next.any),
                    (3, &b.now.any),
                    (3, &b.next.any),
                    (1, &c.now.any),
                    (1, &c.next.any),
                ],
            );
        }
    }

    /// A load that straddles two recent stores must wait for them, so each step is done for all the
    /// maps before the next.
    #[inline(always)]
    fn look_round<V: Variant, S: Simd>(&mut self, simd: S) {
        let [rings @ .., fresh, private] = &self.sets;
        for (across, sets) in self.across.iter_mut().zip([fresh, private]) {
            for side in 0..2 {
                across[side].sums_across::<V, S>(simd, &sets[side], &self.board);
            }
        }
        let maps = [&mut self.room, &mut self.corners_near, &mut self.walls];
        for (maps, sets) in maps.into_iter().zip(rings) {
            for side in 0..2 {
                maps[side].rings_of::<V, S>(simd, &sets[side]);
            }
        }
        for (maps, across) in [&mut self.fresh, &mut self.private].into_iter().zip(&self.across) {
            for side in 0..2 {
                maps[side].sums_upright::<V, S>(simd, &across[side]);
            }
        }
    }

    #[inline(always)]
    fn fill_planes<V: Variant, S: Simd>(&mut self, simd: S) {
        let (planes, first_safety) = (&mut self.planes, 9 * self.phase as u16);
        for index in (0..64 * vectors::<V>()).step_by(32) {
            let [own, rival] = pair(simd, &self.urgencies, index);
            let both = own * URGENCIES as u16 + rival;
            planes.urgencies.store(index, both);

            let [own_status, rival_status] = pair(simd, &self.statuses, index);
            let statuses = (own_status + own * 3) * STATUSES as u16 + rival_status + rival * 3;
            planes.status.store(index, statuses);

            let races = [own + own + (rival >> 1), rival + rival + (own >> 1)];
            for (side, fresh) in pair(simd, &self.fresh, index).into_iter().enumerate() {
                planes.races[side].store(index, races[side]);
                planes.fresh[side].store(index, fresh * 8 + races[side]);
                planes.corners[side].store(index, u16x32::splat(simd, 0));
            }

            let safety = self.safety.widened(simd, index) + first_safety;
            planes.safety.store(index, safety * 16 + both);
            let [own_private, rival_private] = pair(simd, &self.private, index);
            let private = (own_private >> 1) * 13 + (rival_private >> 1);
            planes.private.store(index, private * 4 + (own & 2) + (rival >> 1));
            let neighbours = self.neighbours.widened(simd, index);
            planes.neighbours.store(index, neighbours * URGENCIES as u16 + own);
        }
    }

    #[inline(always)]
    fn classify_corners<V: Variant>(&mut self, influence: &Influence<V>, place: usize) {
        let classes = &mut self.planes.corners;
        for (other, colour) in influence.colours.iter().enumerate() {
            // A partner's corners are left out.
            if other != place && !are_rivals::<V>(place, other) {
                continue;
            }
            for corner in &colour.corners {
                let sizes = u16::from(corner.sole) * SIZES as u16 + u16::from(corner.room);
                let class = &mut classes[usize::from(other != place)].0[index_of(corner.cell)];
                *class = (*class).max(1 + sizes * SAFETIES as u16 + u16::from(corner.safety));
            }
        }
    }

    #[inline(always)]
    pub(crate) fn corners_at(&self, index: usize) -> [usize; 2] {
        [self.planes.corners[0].at(index), self.planes.corners[1].at(index)]
    }

    /// The class of a cell's distances from the edges, in this phase.
    #[inline(always)]
    pub(crate) fn site_at(&self, index: usize) -> usize {
        self.phase * SITES + usize::from(self.sites.at(index))
    }

    /// A cell's input in each block.
    #[inline(always)]
    pub(crate) fn inputs(&self, patterns: &Patterns, index: usize) -> [usize; BLOCKS] {
        let Planes { status, races, urgencies, fresh, safety, private, neighbours, .. } =
            &self.planes;
        let ring = |map: &ByteBoard| usize::from(patterns.rings[usize::from(map.at(index))]);
        let (both, [own_corner, rival_corner]) = (urgencies.at(index), self.corners_at(index));
        [
            STATUS + status.at(index),
            OWN_ROOM + ring(&self.room[0]) * 8 + races[0].at(index),
            RIVAL_ROOM + ring(&self.room[1]) * 8 + races[1].at(index),
            OWN_CORNERS_NEAR + ring(&self.corners_near[0]) * 16 + both,
            RIVAL_CORNERS_NEAR + ring(&self.corners_near[1]) * 16 + both,
            OWN_WALLS + ring(&self.walls[0]) * URGENCIES + both % URGENCIES,
            RIVAL_WALLS + ring(&self.walls[1]) * URGENCIES + both / URGENCIES,
            OWN_FRESH + fresh[0].at(index),
            RIVAL_FRESH + fresh[1].at(index),
            SAFETY + safety.at(index),
            PRIVATE + private.at(index),
            SITE + self.site_at(index),
            OWN_CORNER + own_corner,
            RIVAL_CORNER + rival_corner,
            NEIGHBOURS + neighbours.at(index),
        ]
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, [own, rival]: &[ByteBoard; 2], index: usize) -> [u16x32<S>; 2] {
    [own.widened(simd, index), rival.widened(simd, index)]
}
