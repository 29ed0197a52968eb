//! What the network sees around each tile: its own column, and the one on each side.
//!
//! Tiles only fall, and saved ones stay until the end. So a tile can reach the rows from its own
//! down to its *floor*, the number of saved tiles under it, and that decides whom it can meet.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use tilewright_samegame::{Board, Cells, MAX_COLOURS, MAX_SIDE};

use super::features::Ranking;

pub(crate) const INPUTS_PER_TILE: usize = 13;

/// How many different inputs a tile can have.
pub(crate) const TILE_INPUTS: usize = 10_812;

/// The tiles of a column are described this many at a time, each in a lane.
pub(crate) const LANES: usize = 8;

/// A set of cells: a bit for each row of each column, with an empty column at each end.
type Columns = [u32; MAX_SIDE + 2];

/// A board, column by column.
pub(crate) struct Surroundings {
    tiles: Columns,
    /// The three binary digits of each tile's colour.
    digits: [Columns; 3],
    saved: Columns,
    runner_up: Columns,
    /// The tiles that are not saved, and can be removed now.
    loose: Columns,
    /// How many saved tiles would be lost if a column cut them in two, from 0 to 3.
    stakes: [u32; MAX_SIDE],
    leaders: usize,
    pub(crate) width: usize,
}

impl Surroundings {
    #[inline(always)]
    pub(crate) fn new<C: Cells, const PLANES: usize>(
        board: &Board<C, PLANES>,
        ranking: &Ranking<C>,
    ) -> Self {
        let (tiles, saved) = (board.tiles(), ranking.colours[ranking.saved]);
        let [_, c1, c2, c3, c4, c5, c6, c7] = ranking.colours;
        let (mut stakes, mut left, all) = ([0; MAX_SIDE], 0, u32::from(ranking.most));
        for (index, stake) in stakes.iter_mut().enumerate().take(C::SIDE) {
            let here = saved.column(index).count_ones();
            (*stake, left) = (left.min(all - left - here), left + here);
        }
        for stake in stakes.iter_mut().take(C::SIDE) {
            *stake = u32::from(*stake > 0) + u32::from(*stake > 5) + u32::from(*stake > 13);
        }
        Self {
            tiles: columns(tiles),
            digits: [
                columns(c1 | c3 | c5 | c7),
                columns(c2 | c3 | c6 | c7),
                columns(c4 | c5 | c6 | c7),
            ],
            saved: columns(saved),
            runner_up: columns(ranking.colours[ranking.runner_up]),
            loose: columns(board.links().linked().without(saved)),
            stakes,
            leaders: ranking.saved * MAX_COLOURS + ranking.runner_up,
            width: tiles.columns().count_ones() as usize,
        }
    }

    /// For each column, a hash of all that its tiles' inputs depend on. Its high bits are mixed.
    #[inline(always)]
    pub(crate) fn keys(&self) -> [u64; MAX_SIDE] {
        const FACTORS: [u32; 5] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F, 0xD356_67B5];
        let sets = [&self.tiles, &self.digits[0], &self.digits[1], &self.digits[2], &self.loose];
        let (mut own, mut keys) = ([0_u64; MAX_SIDE + 2], [0; MAX_SIDE]);
        for first in (1..=self.width.min(MAX_SIDE)).step_by(LANES) {
            for (set, factor) in sets.iter().zip(FACTORS) {
                for (sum, &rows) in own[first..][..LANES].iter_mut().zip(&set[first..][..LANES]) {
                    *sum = sum.wrapping_add(u64::from(rows) * u64::from(factor));
                }
            }
        }
        for index in 0..self.width.min(MAX_SIDE) {
            let setting = (self.leaders as u64) << 2 | u64::from(self.stakes[index]);
            keys[index] = own[index..index + 3].iter().fold(setting, |key, &column| {
                (key.rotate_left(32) ^ column).wrapping_mul(0xBF58_476D_1CE4_E5B9)
            });
        }
        keys
    }

    pub(crate) fn height(&self, column: usize) -> usize {
        self.tiles[column + 1].count_ones() as usize
    }

    /// Each input of the tiles of a column from `first_row` up. Lanes above the top are nonsense.
    #[inline(always)]
    pub(crate) fn inputs<S: Simd>(
        &self,
        simd: S,
        column: usize,
        first_row: usize,
    ) -> [[u32; LANES]; INPUTS_PER_TILE] {
        let row = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + first_row as u32;
        let (place, none) = (column + 1, u32x8::splat(simd, 0));
        let mut colour = [none; 3];
        for (digit, set) in colour.iter_mut().zip(&self.digits) {
            *digit = none - ((u32x8::splat(simd, set[place]) >> row) & 1);
        }
        let own = self.column(place, colour);
        let is_runner_up = (u32x8::splat(simd, self.runner_up[place]) >> row) & 1;
        let kind = none + 2 - (((own.saved >> row) & 1) << 1) - is_runner_up;
        let under = ((none + 1) << row) - 1;
        let tile = Tile { row, under, kind: (kind, 3), floor: (own.saved & under).count_ones() };

        let mut inputs = Inputs { list: [[0; LANES]; INPUTS_PER_TILE], count: 0, first_unused: 0 };
        let (left, right) = (self.column(place - 1, colour), self.column(place + 1, colour));
        tile.in_own_column(&own, &mut inputs);
        tile.beside(&left, &own, &mut inputs);
        tile.beside(&right, &own, &mut inputs);
        inputs.add([
            tile.kind,
            up_to((own.saved >> row >> 1).count_ones(), 3),
            (none + self.stakes[column], 4),
            up_to(own.kin.count_ones() - 1, 2),
            up_to(left.kin.count_ones(), 2),
            up_to(right.kin.count_ones(), 2),
        ]);
        assert_eq!((inputs.count, inputs.first_unused as usize), (INPUTS_PER_TILE, TILE_INPUTS));
        inputs.list
    }

    /// A column as the tiles of these colours see it.
    #[inline(always)]
    fn column<S: Simd>(&self, place: usize, colour: [u32x8<S>; 3]) -> Column<S> {
        let simd = colour[0].simd;
        let mut kin = u32x8::splat(simd, self.tiles[place]);
        for (&digit, set) in colour.iter().zip(&self.digits) {
            kin &= digit ^ !set[place];
        }
        Column {
            kin,
            saved: u32x8::splat(simd, self.saved[place]),
            loose: u32x8::splat(simd, self.loose[place]),
            height: u32x8::splat(simd, self.tiles[place].count_ones()),
            saved_count: u32x8::splat(simd, self.saved[place].count_ones()),
        }
    }
}

#[inline(always)]
fn columns<C: Cells>(cells: C) -> Columns {
    let mut columns = [0; MAX_SIDE + 2];
    for index in 0..C::SIDE {
        columns[index + 1] = cells.column(index);
    }
    columns
}

struct Column<S: Simd> {
    /// The tiles that have the colour of the one that looks.
    kin: u32x8<S>,
    saved: u32x8<S>,
    loose: u32x8<S>,
    height: u32x8<S>,
    saved_count: u32x8<S>,
}

/// A value, and how many values it can take.
type Fact<S> = (u32x8<S>, u32);

struct Tile<S: Simd> {
    row: u32x8<S>,
    /// A bit for each row under it.
    under: u32x8<S>,
    /// Saved, of the second commonest colour, or of another.
    kind: Fact<S>,
    floor: u32x8<S>,
}

impl<S: Simd> Tile<S> {
    /// `rows` with the row just under this tile in the highest bit.
    #[inline(always)]
    fn downwards(&self, rows: u32x8<S>) -> u32x8<S> {
        rows << (self.row ^ 31) << 1
    }

    /// The bits of the `below` rows under this tile, and then of `above` rows that begin `skip`
    /// rows over its own.
    #[inline(always)]
    fn window(&self, rows: u32x8<S>, below: u32, skip: u32, above: u32) -> Fact<S> {
        let upper = (rows >> self.row >> skip) & ((1 << above) - 1);
        ((self.downwards(rows) >> (32 - below)) | (upper << below), 1 << (below + above))
    }

    #[inline(always)]
    fn in_own_column(&self, own: &Column<S>, inputs: &mut Inputs) {
        let Self { row, kind, floor, .. } = *self;
        inputs.add([kind, up_to(row, 15), up_to(floor, 7)]);
        inputs.add([kind, self.window(own.kin, 3, 1, 3), ((own.loose >> row) & 1, 2)]);
        inputs.add([kind, self.window(own.saved, 2, 1, 2), self.window(own.loose, 2, 1, 2)]);

        // The nearest of its colour over and under it, and whether a saved tile is in the way.
        let (up, down) =
            (before_lowest(own.kin >> row >> 1), after_highest(self.downwards(own.kin)));
        inputs.add([
            kind,
            gap(up.count_ones()),
            up_to((own.saved >> row >> 1) & up, 1),
            gap(down.count_ones()),
            up_to(self.downwards(own.saved) & down, 1),
        ]);
    }

    #[inline(always)]
    fn beside(&self, side: &Column<S>, own: &Column<S>, inputs: &mut Inputs) {
        let Self { row, under, kind, floor } = *self;
        inputs.add([kind, self.window(side.kin, 3, 0, 5)]);
        inputs.add([kind, self.window(side.saved, 2, 0, 3), difference(side.height, row, 3, 8)]);

        // The nearest of its colour over and under it, and by how much one could fall to the other.
        let up = before_lowest(side.kin >> row);
        let down = after_highest(self.downwards(side.kin)).count_ones() + 1;
        let floor_of_upper = (side.saved & ((up << row) | under)).count_ones();
        inputs.add([
            kind,
            (lumped(up.count_ones()), 7),
            difference(row, floor_of_upper, 1, 4),
            (lumped(down) - 1, 6),
            difference(row, floor + down, 1, 4),
        ]);

        inputs.add([
            kind,
            up_to((side.loose & ((under << 1) | 1)).count_ones(), 3),
            up_to((own.loose & under).count_ones(), 3),
            difference(side.saved_count, floor, 2, 6),
        ]);
    }
}

/// The bits under the lowest one; all if there is none.
#[inline(always)]
fn before_lowest<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    (bits - 1) & !bits
}

/// The bits over the highest one; all if there is none.
#[inline(always)]
fn after_highest<S: Simd>(mut bits: u32x8<S>) -> u32x8<S> {
    for step in [1, 2, 4, 8, 16] {
        bits |= bits >> step;
    }
    !bits
}

#[inline(always)]
fn up_to<S: Simd>(value: u32x8<S>, most: u32) -> Fact<S> {
    (value.min(u32x8::splat(value.simd, most)), most + 1)
}

/// A distance up to 3, or 4 for 32, which means that there is no such tile.
#[inline(always)]
fn gap<S: Simd>(distance: u32x8<S>) -> Fact<S> {
    (up_to(distance, 3).0 + (distance >> 5), 5)
}

/// A distance up to 3, then 4 for 4 and 5, 5 for any longer, and 6 for no such tile.
#[inline(always)]
fn lumped<S: Simd>(distance: u32x8<S>) -> u32x8<S> {
    up_to(distance.min((distance >> 1) + 2), 5).0 + (distance >> 5)
}

/// `a − b` as one of `count` values, the lowest of which stands for `−lowest` or less.
#[inline(always)]
fn difference<S: Simd>(a: u32x8<S>, b: u32x8<S>, lowest: u32, count: u32) -> Fact<S> {
    up_to((a + lowest).max(b) - b, count - 1)
}

struct Inputs {
    list: [[u32; LANES]; INPUTS_PER_TILE],
    count: usize,
    first_unused: u32,
}

impl Inputs {
    /// Adds the input for a combination of facts.
    #[inline(always)]
    fn add<S: Simd, const N: usize>(&mut self, facts: [Fact<S>; N]) {
        let (mut index, mut combinations) = facts[0];
        for &(value, values) in &facts[1..] {
            (index, combinations) = (index * values + value, combinations * values);
        }
        (index + self.first_unused).store_slice(&mut self.list[self.count]);
        self.count += 1;
        self.first_unused += combinations;
    }
}
