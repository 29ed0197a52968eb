//! Bounds on an ending's result, from what each colour can do by itself.
//!
//! A colour is sure of what it can place where no other can ever come, and gets at most what it
//! could place if it were alone. Once the colours' regions are apart the two are equal, so the
//! orders in which they might take turns need no search.

use tilewright_engine::simd::vectorized;
use tilewright_engine::{Side, SplitMix};

use crate::growth::dilated;
use crate::{Bitboard, Colour, Frontier, Move, Piece, Pieces, Position, TwoSided, Variant};

/// How many positions of a lone colour one question may look at.
const STEPS: u32 = 6;

const MEMO_SLOTS: usize = 1 << 14;

/// The least and the most points.
type Gain = (u32, u32);

/// What a colour has to play with, less the cells and the pieces that it can never use.
#[derive(Clone, Copy)]
struct Region<V: Variant> {
    frontier: Frontier<V>,
    /// Whether those pieces are all that it has, so that placing them earns the bonus.
    has_all: bool,
}

impl<V: Variant> Region<V> {
    fn new(Frontier { free, corners, pieces }: Frontier<V>, has_all: bool) -> Self {
        if (corners & free).is_empty() {
            let frontier =
                Frontier { free: Bitboard::EMPTY, corners: Bitboard::EMPTY, pieces: Pieces::EMPTY };
            return Self { frontier, has_all: false };
        }
        let fits = Frontier { free, corners: free, pieces }.cover().any;
        let corners = corners & fits;
        let free = vectorized(
            #[inline(always)]
            || {
                let mut linked = corners;
                loop {
                    let larger = dilated(dilated(linked) & fits) & fits;
                    if (larger ^ linked).is_empty() {
                        return linked;
                    }
                    linked = larger;
                }
            },
        );
        let alive = Frontier { free, corners: free, pieces }.placeable();
        Self {
            frontier: Frontier { free, corners, pieces: alive },
            has_all: has_all && alive == pieces,
        }
    }

    fn after(&self, mv: Move<V>, piece: Piece) -> Self {
        let (Frontier { free, corners, pieces }, cells) = (self.frontier, mv.mask());
        let free = free & !(cells | cells.neighbours());
        let corners = (corners | cells.diagonals()) & free;
        Self::new(Frontier { free, corners, pieces: pieces & !Pieces::from(piece) }, self.has_all)
    }

    /// What placing `piece` earns.
    fn points(&self, piece: Piece) -> u32 {
        let is_last = self.has_all && self.frontier.pieces.len() == 1;
        piece.size() + if is_last { piece.bonus_if_last() } else { 0 }
    }

    /// The most that it can earn, going by the sizes alone.
    fn ceiling(&self) -> u32 {
        let Frontier { free, pieces, .. } = self.frontier;
        let bonus = pieces.iter().next().filter(|_| self.has_all).map_or(0, Piece::bonus_if_last);
        if pieces.squares() <= free.count() { pieces.squares() + bonus } else { free.count() }
    }

    fn key(&self) -> u64 {
        let Frontier { free, corners, pieces } = self.frontier;
        let hand =
            pieces.iter().fold(u64::from(self.has_all), |bits, piece| bits | 2 << piece.index());
        let mix = |key: u64, word: &u64| SplitMix::new(key ^ word).next_u64();
        mix(free.words().iter().fold(mix(0, &hand), mix), &corners.words().iter().fold(0, mix))
    }
}

/// Remembers what regions are worth. A move by one colour leaves most others' as they were.
#[derive(Clone, Debug)]
pub(crate) struct Regions {
    memo: Vec<(u64, Gain)>,
    steps_left: u32,
}

impl Regions {
    pub(crate) fn new() -> Self {
        Self { memo: vec![(0, (0, 0)); MEMO_SLOTS], steps_left: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.memo.fill((0, (0, 0)));
    }

    /// A bound on the margin of the side to move that tells whether it reaches `target`.
    pub(crate) fn margin_bound<V: TwoSided>(
        &mut self,
        position: &Position<V>,
        target: i32,
    ) -> Option<i32> {
        // A first piece has rules of its own.
        if Colour::all().any(|colour| position.pieces_left(colour) == Pieces::ALL) {
            return None;
        }
        let (mut regions, mut once, mut contested) = ([None; 4], Bitboard::EMPTY, Bitboard::EMPTY);
        let (mut alone, mut hoped) = ([0; 2], [0; 2]);
        for colour in Colour::all() {
            let region = Region::new(position.frontier(colour), true);
            contested |= once & region.frontier.free;
            once |= region.frontier.free;
            let (least, most) = self.gain(&region);
            alone[colour.side().index()] += least as i32;
            hoped[colour.side().index()] += most as i32;
            regions[colour.index()] = Some((colour.side(), region, least));
        }
        // Only one side can have its way even if it is left alone. It must then do so without the
        // contested cells, while the other side gets all that it hopes for.
        let mover = position.to_move().side();
        let margin =
            |side: Side| position.lead(side) + alone[side.index()] - hoped[(!side).index()];
        let (side, needed) =
            if margin(mover) >= target { (mover, target) } else { (!mover, 1 - target) };
        let mut sure = margin(side);
        for (owner, region, least) in regions.into_iter().flatten() {
            if sure >= needed && owner == side && !(region.frontier.free & contested).is_empty() {
                let free = region.frontier.free & !contested;
                let private = Region::new(Frontier { free, ..region.frontier }, region.has_all);
                sure -= least as i32;
                if sure + private.ceiling() as i32 >= needed {
                    sure += self.gain(&private).0 as i32;
                }
            }
        }
        (sure >= needed).then_some(if side == mover { sure } else { -sure })
    }

    /// What a colour can earn in a region by itself, as nearly as a few steps can tell.
    fn gain<V: Variant>(&mut self, region: &Region<V>) -> Gain {
        self.steps_left = STEPS;
        self.search(region)
    }

    fn search<V: Variant>(&mut self, region: &Region<V>) -> Gain {
        let is_first = self.steps_left == STEPS;
        let ceiling = region.ceiling();
        if ceiling == 0 {
            return (0, 0);
        }
        let key = region.key();
        let (known_key, known) = self.memo[key as usize % MEMO_SLOTS];
        if known_key == key {
            return known;
        }
        if self.steps_left == 0 {
            return (0, ceiling);
        }
        let (mut least, mut most) = (0, 0);
        // The largest pieces come last, and are tried first.
        let mut moves = Vec::with_capacity(64);
        region.frontier.placements().for_each(|mv| moves.push(mv));
        for (mv, piece) in moves.into_iter().rev().filter_map(|mv| Some((mv, mv.piece()?))) {
            if least == ceiling || self.steps_left == 0 {
                most = ceiling;
                break;
            }
            self.steps_left -= 1;
            let (points, later) = (region.points(piece), self.search(&region.after(mv, piece)));
            (least, most) = (least.max(points + later.0), most.max(points + later.1));
        }
        // Deeper down, a rough answer may only mean that the steps ran out elsewhere.
        if is_first || least == most {
            self.memo[key as usize % MEMO_SLOTS] = (key, (least, most.min(ceiling)));
        }
        (least, most.min(ceiling))
    }
}
