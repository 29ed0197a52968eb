//! Named terms of one board: its height, holes, surface and ready rows, and the pieces to come.

use tilewright_engine::simd::vectorized;
use tilewright_engine::{Terms, Weights};

use crate::{Bitboard, Board, Cell, HEIGHT, Piece, Sequential, Supply, WIDTH};

/// Declares each term once, with its hand-set weight and how it is measured.
macro_rules! terms {
    (|$board:ident, $needs:ident| { $($setup:stmt;)* } $($name:ident = $start:literal: $value:expr,)+) => {
        const HAND_SET: &[(&str, i16)] = &[$((stringify!($name), $start),)+];

        /// The weighted sum of a board's terms.
        #[inline(always)]
        pub(crate) fn weigh($board: &Board, $needs: &SupplySlack, weights: &[i32; TERM_COUNT]) -> i32 {
            $($setup)*
            let mut weights = weights.iter();
            0 $(+ weights.next().map_or(0, |weight| weight * ($value) as i32))+
        }

        #[inline(always)]
        fn measure($board: &Board, $needs: &SupplySlack) -> [i32; TERM_COUNT] {
            $($setup)*
            [$(($value) as i32,)+]
        }
    };
}

pub(crate) const TERM_COUNT: usize = HAND_SET.len();

const FLOOR: Bitboard = block((1, WIDTH), (1, 1));
const LEFT_WALL: Bitboard = block((1, 1), (1, HEIGHT));
const RIGHT_WALL: Bitboard = block((WIDTH, WIDTH), (1, HEIGHT));
const TOP_ROWS: Bitboard = block((1, WIDTH), (14, HEIGHT));

/// The cells from the first column to the last, in the rows from the first to the last.
const fn block(columns: (u8, u8), rows: (u8, u8)) -> Bitboard {
    let (mut cells, mut x, mut y) = (Bitboard::EMPTY, columns.0, rows.0);
    while y <= rows.1 {
        cells = cells.with(Cell::new(x, y).expect("the block is in the field"));
        (x, y) = if x < columns.1 { (x + 1, y) } else { (columns.0, y + 1) };
    }
    cells
}

/// What the count rule leaves to the giver.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SupplySlack {
    /// How many more of each piece may be given, until the rarest has been.
    slack: [u32; Piece::ALL.len()],
    /// For how many turns an I can be kept back.
    drought: u32,
}

impl SupplySlack {
    #[inline(always)]
    pub(crate) fn of(supply: Supply) -> Self {
        let counts = supply.counts().map(u32::from);
        let (least, bars) =
            (counts.into_iter().fold(u32::MAX, u32::min), counts[Piece::I as usize]);
        let others: u32 = counts.into_iter().map(|count| bars + 2 - count.min(bars + 2)).sum();
        Self { slack: counts.map(|count| (least + 2).saturating_sub(count)), drought: others - 2 }
    }

    #[inline(always)]
    fn left(&self, piece: Piece) -> u32 {
        self.slack[piece as usize]
    }
}

terms! {
    |board, needs| {
        let filled = board.field().cells();
        let (empty, solid) = (!filled, filled.shadow());
        let (sky, holes) = (!solid, solid & empty);
        let height = u32::from(filled.height());

        let (left, right) = (solid.right() | LEFT_WALL, solid.left() | RIGHT_WALL);
        let wells = sky & left & right;
        let pits = wells & wells.up();
        let shafts = pits & wells.up().up();
        let surface = sky & (solid.up() | FLOOR);
        let steps = (solid ^ solid.left()) & !RIGHT_WALL;
        let cliffs = steps & steps.up() & steps.up().up();
        let flats = surface & surface.left();
        let rises = surface & surface.left().down();
        let falls = surface & surface.left().up();
        let no_room = |spots: Bitboard| u32::from(spots.is_empty());

        let roofs = filled & holes.up();
        let cover = roofs | filled & (roofs | roofs.up() & filled).up();
        let [pierced, twice_pierced, riddled] = holes.rows_by_count();
        let [_, two_missing, three_missing] = empty.rows_by_count();
        let top_hole = u32::from(holes.height());
        let over_top_hole = if top_hole > 0 { height - top_hole } else { 0 };
        let ready = (!three_missing & !pierced & ((1 << HEIGHT) - 1)).count_ones();
        let (hole_rows, pit_count) = (pierced.count_ones(), (pits & !pits.up()).count());
        let (streak, danger) = (board.streak(), height.saturating_sub(10));
    }
    cells = 0: filled.count(),
    height = -10: height,
    danger = -4: danger * danger,
    brink = -20: height.saturating_sub(16).pow(2),
    high_cells = -10: (solid & TOP_ROWS).count(),
    holes = -15: holes.count(),
    roofs = -70: roofs.count(),
    cover = -10: cover.count(),
    overhangs = 20: (holes & (sky.left() | sky.right())).count(),
    hole_rows = -80: hole_rows,
    hole_rows_2 = 0: twice_pierced.count_ones(),
    hole_rows_3 = 0: riddled.count_ones(),
    hole_rows_squared = 0: hole_rows * hole_rows,
    top_hole = 0: top_hole,
    over_top_hole = -5: over_top_hole,
    row_changes = -20: (filled ^ (filled.left() | RIGHT_WALL)).count() + (empty & LEFT_WALL).count(),
    steps = -5: steps.count(),
    cliffs = -5: cliffs.count(),
    wells = -10: wells.count(),
    pits = -20: pit_count,
    second_pits = -40: pit_count.saturating_sub(1),
    shafts = -15: shafts.count(),
    wall_wells = 5: (wells & (LEFT_WALL | RIGHT_WALL)).count(),
    shaft_drought = -5: (shafts & !shafts.up()).count() * needs.drought,
    danger_drought = 0: danger * needs.drought,
    flats = 5: flats.count(),
    no_room_o = -30: no_room(flats) * needs.left(Piece::O),
    no_room_s_z = -30: no_room(falls | flats & rises.left()) * needs.left(Piece::S)
        + no_room(rises | falls & flats.left().up()) * needs.left(Piece::Z),
    ready_rows = 20: ready,
    ready_rows_1 = 0: (!two_missing & !pierced & ((1 << HEIGHT) - 1)).count_ones(),
    ready_drought = 0: ready * needs.drought,
    streak_1 = 10: u32::from(streak == 1),
    streak_2 = 40: u32::from(streak > 1),
    streak_ready = 0: u32::from(streak > 0 && ready > 0),
    drought = 0: needs.drought,
    s_z_left = 0: needs.left(Piece::S) + needs.left(Piece::Z),
    o_left = 0: needs.left(Piece::O),
    t_left = 0: needs.left(Piece::T),
    l_j_left = 0: needs.left(Piece::L) + needs.left(Piece::J),
}

/// The terms of the player `default`: those of the mover's board, less those of the other.
#[derive(Clone, Copy, Debug, Default)]
pub struct BoardTerms;

/// The [`BoardTerms`] of a position, by name.
pub fn terms(position: &Sequential) -> Vec<(String, f32)> {
    BoardTerms.read_out(position)
}

/// The weights of the player `greedy`, from which tuning starts.
pub(crate) fn hand_set_weights() -> Weights {
    Weights::new(HAND_SET.iter().map(|&(name, weight)| (name, weight.into())))
}

/// The supply before the piece in hand was given. The search judges boards between two pieces.
pub(crate) fn earlier_supply(board: &Board) -> Supply {
    let mut counts = board.supply().counts();
    counts[board.piece() as usize] = counts[board.piece() as usize].saturating_sub(1);
    Supply::new(counts).unwrap_or(board.supply())
}

impl Terms<Sequential> for BoardTerms {
    fn names(&self) -> Vec<String> {
        HAND_SET.iter().map(|&(name, _)| name.to_owned()).collect()
    }

    fn measure(&self, position: &Sequential, mut add: impl FnMut(usize, f32)) {
        let [own, other] = [position.to_move(), !position.to_move()].map(|colour| {
            let board = position.position().board(colour);
            vectorized(
                #[inline(always)]
                || measure(board, &SupplySlack::of(earlier_supply(board))),
            )
        });
        (0..TERM_COUNT).for_each(|term| add(term, (own[term] - other[term]) as f32));
    }
}
