//! What the learned player looks at: how far each colour is from each cell, and its corners.

use fearless_simd::Simd;
use tilewright_engine::simd::dispatch;

use crate::vector_board::VectorBoard;
use crate::{Bitboard, Cell, Colour, Cover, Frontier, Piece, Pieces, Position, Variant};

/// A cell is in one of a colour's rings, or beyond them all.
pub(crate) const DISTANCES: usize = RINGS + 1;
const RINGS: usize = 6;

/// The ring that holds whatever the colour's next piece can cover.
pub(crate) const NEXT_PIECE: usize = 3;

/// The ring that holds whatever the colour can ever cover.
pub(crate) const EVER: usize = 5;

/// Growing sets of cells: a colour's corners; those within one, two and four steps of them; those
/// near the corners that the next piece could make; and all that are linked to them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rings<V: Variant>(pub(crate) [Bitboard<V>; RINGS]);

impl<V: Variant> Rings<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, frontier: &Frontier<V>) -> Self {
        let free = VectorBoard::load(simd, &frontier.free);
        let one = VectorBoard::load(simd, &frontier.corners).grown(free);
        let two = one.grown(free);
        let four = two.grown(free).grown(free);
        let onward = four.dilated_within(free).grown(free);
        let mut linked = onward;
        loop {
            let larger = linked.dilated_within(free).dilated_within(free);
            if (larger ^ linked).is_empty() {
                let (one, two, four) = (one.cells(), two.cells(), four.cells());
                return Self([frontier.corners, one, two, four, onward.cells(), linked.cells()]);
            }
            linked = larger;
        }
    }

    /// The cells at each distance.
    #[inline(always)]
    pub(crate) fn bands<S: Simd>(&self, simd: S) -> [VectorBoard<V, S>; DISTANCES] {
        let mut bands = [VectorBoard::load(simd, &Bitboard::FULL); DISTANCES];
        for distance in (0..RINGS).rev() {
            bands[distance] = VectorBoard::load(simd, &self.0[distance]);
            bands[distance + 1] ^= bands[distance];
        }
        bands
    }
}

/// A live corner. Each measure is a small class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner<V: Variant> {
    pub(crate) cell: Cell<V>,
    /// The cells within three steps.
    reach: Bitboard<V>,
    /// How far the rivals are from covering it.
    pub(crate) safety: u8,
    /// How many of those cells there are; that no other corner has; that no rival has in reach.
    pub(crate) room: u8,
    pub(crate) sole: u8,
    pub(crate) sheltered: u8,
}

pub(crate) const SAFETIES: usize = 4;
pub(crate) const SIZES: usize = 8;

#[inline(always)]
fn size_class(cells: usize) -> u8 {
    [0, 1, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6, 6, 7][cells.min(13)]
}

/// Which cells a colour's own pieces can cover.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlook<V: Variant> {
    /// By the placements that no rival's next piece can touch.
    pub(crate) safe: Cover<V>,
    pub(crate) now: Cover<V>,
    /// From the corners that any of those could make, too.
    pub(crate) next: Cover<V>,
    pub(crate) ever: Cover<V>,
    /// The cells that it has already.
    pub(crate) held: Bitboard<V>,
}

/// What one colour can reach.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColourInfluence<V: Variant> {
    pub(crate) free: Bitboard<V>,
    pub(crate) pieces: Pieces,
    /// The placements of each piece.
    pub(crate) counts: [u16; Piece::ALL.len()],
    /// Empty once the colour is blocked.
    pub(crate) rings: Rings<V>,
    /// Those of all other players' colours together.
    pub(crate) rivals: Rings<V>,
    /// The pieces with a placement that no rival's next piece can touch.
    pub(crate) safe: Pieces,
    pub(crate) corners: Vec<Corner<V>>,
    /// Both are filled in only by [`Influence::look_ahead`].
    pub(crate) outlook: Outlook<V>,
    pub(crate) rivals_outlook: Outlook<V>,
}

impl<V: Variant> ColourInfluence<V> {
    #[inline(always)]
    fn classify_corners<S: Simd>(&mut self, simd: S) {
        let [mut once, mut twice] = [VectorBoard::load(simd, &Bitboard::EMPTY); 2];
        let [theirs, _, near, next, ..] = &self.rivals.0;
        let free = VectorBoard::load(simd, &self.free);
        self.corners.clear();
        self.rings.0[0].for_each(
            #[inline(always)]
            |cell| {
                let reach =
                    VectorBoard::load(simd, &cell.into()).grown(free).grown(free).grown(free);
                twice |= once & reach;
                once |= reach;
                let outside = |ring: &Bitboard<V>| u8::from(!ring.contains(cell));
                let safety = outside(theirs) + outside(near) + outside(next);
                let reach = reach.cells();
                self.corners.push(Corner { cell, reach, safety, room: 0, sole: 0, sheltered: 0 });
            },
        );
        let measured = [once, once.without(twice), once.without(VectorBoard::load(simd, next))];
        for corner in &mut self.corners {
            let [room, sole, sheltered] = VectorBoard::load(simd, &corner.reach).count_in(measured);
            (corner.room, corner.sole) = (size_class(room), size_class(sole));
            corner.sheltered = size_class(sheltered);
        }
    }
}

/// Every colour's influence, from the mover's on. It is kept from one position to the next, so that
/// updating it does not allocate.
#[derive(Clone, Debug)]
pub(crate) struct Influence<V: Variant> {
    key: Option<u64>,
    /// Whether the outlooks are this position's.
    pub(crate) has_outlooks: bool,
    pub(crate) colours: Vec<ColourInfluence<V>>,
}

impl<V: Variant> Default for Influence<V> {
    fn default() -> Self {
        Self {
            key: None,
            has_outlooks: false,
            colours: vec![ColourInfluence::default(); Colour::<V>::COUNT],
        }
    }
}

impl<V: Variant> Influence<V> {
    pub(crate) fn update(&mut self, position: &Position<V>) {
        let key = tilewright_engine::Game::key(position);
        if self.key.replace(key) != Some(key) {
            self.has_outlooks = false;
            dispatch!(simd => self.recompute(simd, position));
        }
    }

    #[inline(always)]
    fn recompute<S: Simd>(&mut self, simd: S, position: &Position<V>) {
        let colours = &mut self.colours[..Colour::<V>::COUNT];
        for (own, colour) in colours.iter_mut().zip(position.to_move().round()) {
            let frontier = position.frontier(colour);
            (own.free, own.pieces) = (frontier.free, frontier.pieces);
            own.counts = frontier.count_by_piece();
            let is_blocked = own.counts == [0; _];
            own.rings = if is_blocked { Rings::default() } else { Rings::new(simd, &frontier) };
        }
        for place in 0..colours.len() {
            let mut rivals = Rings::default();
            for (other, rival) in colours.iter().enumerate() {
                if are_rivals::<V>(place, other) {
                    for ring in 0..RINGS {
                        rivals.0[ring] |= rival.rings.0[ring];
                    }
                }
            }
            let own = &mut colours[place];
            own.rivals = rivals;
            let free = own.free & !rivals.0[NEXT_PIECE];
            let corners = own.rings.0[0] & free;
            let safe = Frontier { free, corners, pieces: own.pieces };
            own.safe = if corners.is_empty() { Pieces::default() } else { safe.placeable() };
            own.classify_corners(simd);
        }
    }
}

/// Whether the colours at two places in the order of play are those of different players.
#[inline(always)]
pub(crate) fn are_rivals<V: Variant>(place: usize, other: usize) -> bool {
    !other.abs_diff(place).is_multiple_of(V::SIDES.len())
}

/// How many classes of cells the board's symmetries leave, as far as [`site`] tells them apart.
pub(crate) const SITES: usize = 10 * 11 / 2;

/// A number for a cell's distances from the two nearest edges.
#[inline(always)]
pub(crate) fn site<V: Variant>(column: u8, row: u8) -> usize {
    let [a, b] = [column, row].map(|line| usize::from(line.min(V::SIZE - 1 - line)));
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}
