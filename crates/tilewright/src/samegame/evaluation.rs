//! The points that a board still holds, as the beam search needs them.
//!
//! The network is the one of `learning`, run here on dense inputs with the standard library alone,
//! so that it can go into the bot of one file.

use tilewright_samegame::{Board, Cells, MAX_COLOURS, MAX_SIDE, Move};
use tilewright_search::beam::{Offer, Puzzle};

use super::features::{BoardFeatures, INPUTS};

const WIDTH: usize = 32;

/// One number for each unit of a layer, on cache lines of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Layer([f32; WIDTH]);

/// What each input adds to the first layer, what each of its units adds to the second, the
/// second's bias, and what its units add to the output.
#[derive(Clone, Debug)]
pub(super) struct Evaluation(Box<[Layer; INPUTS + WIDTH + 2]>);

impl Evaluation {
    /// Missing parameters are zero. With none, a board is worth just its prize.
    pub(super) fn new(parameters: &[f32]) -> Self {
        let mut layers = Box::new([Layer([0.0; WIDTH]); INPUTS + WIDTH + 2]);
        for (layer, numbers) in layers.iter_mut().zip(parameters.as_chunks().0) {
            layer.0 = *numbers;
        }
        Self(layers)
    }

    #[inline(never)]
    pub(super) fn output<C: Cells>(&self, inputs: &[f32; INPUTS]) -> f32 {
        let (Layer(bias), Layer(output)) = (self.0[INPUTS + WIDTH], &self.0[INPUTS + WIDTH + 1]);
        C::vectorized(
            #[inline(always)]
            || {
                let first = rectified([0.0; WIDTH], &self.0[..INPUTS], inputs);
                // From memory a broadcast is a mere load; from a register it would be a shuffle.
                let second =
                    rectified(bias, &self.0[INPUTS..][..WIDTH], std::hint::black_box(&first));
                let mut sums = [0.0; 8];
                for unit in 0..WIDTH {
                    sums[unit % 8] += second[unit] * output[unit];
                }
                ((sums[0] + sums[4]) + (sums[2] + sums[6]))
                    + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
            },
        )
    }
}

/// A layer's units, from an even number of inputs.
#[inline(always)]
fn rectified(bias: [f32; WIDTH], weights: &[Layer], inputs: &[f32]) -> [f32; WIDTH] {
    // Two chains of additions, so that one runs while the other waits.
    let (mut even, mut odd) = (bias, [0.0; WIDTH]);
    for (rows, values) in weights.as_chunks::<2>().0.iter().zip(inputs.as_chunks::<2>().0) {
        for unit in 0..WIDTH {
            even[unit] += rows[0].0[unit] * values[0];
            odd[unit] += rows[1].0[unit] * values[1];
        }
    }
    for (sum, rest) in even.iter_mut().zip(odd) {
        *sum = if *sum + rest > 0.0 { *sum + rest } else { 0.0 };
    }
    even
}

const _: () = assert!(INPUTS.is_multiple_of(2));

/// Hears what a search asks of its puzzle. A puzzle that wrapped ours would have the search
/// compiled a second time.
pub(super) trait Observer<State>: Sync {
    fn expanded(&self, state: &State);

    fn estimated(&self, key: u64, value: f32);
}

/// `SameGame` as a puzzle, whose level is the number of tiles.
pub(super) struct TilePuzzle<'a, C, const PLANES: usize> {
    evaluation: &'a Evaluation,
    /// How much of the network's output counts. It foresees the losses of a narrow search, and a
    /// wide one avoids some of them.
    trust: f32,
    colours: usize,
    pub(super) observer: Option<&'a dyn Observer<Board<C, PLANES>>>,
}

impl<'a, C: Cells, const PLANES: usize> TilePuzzle<'a, C, PLANES> {
    /// The puzzle for `start` and what follows from it.
    pub(super) fn new(start: &Board<C, PLANES>, evaluation: &'a Evaluation, trust: f32) -> Self {
        let possible = 0..MAX_COLOURS.min((1 << PLANES) - 1);
        let last = possible.rev().find(|&colour| !start.colour(colour).is_empty());
        Self { evaluation, trust, colours: last.map_or(0, |last| last + 1), observer: None }
    }

    pub(super) fn features(&self, board: &Board<C, PLANES>) -> BoardFeatures {
        BoardFeatures::of(board, self.colours)
    }

    #[inline(always)]
    fn value(&self, board: &Board<C, PLANES>) -> f32 {
        let links = board.links();
        if (links.above | links.beside).is_empty() {
            return 0.0;
        }
        let features = self.features(board);
        // A wild network must not drop every child, or the search would end with no game.
        let correction = self.trust * features.unit * self.evaluation.output::<C>(&features.inputs);
        features.prize + if correction.abs() < 1e9 { correction } else { 0.0 }
    }
}

impl<C: Cells, const PLANES: usize> Puzzle for TilePuzzle<'_, C, PLANES> {
    type State = Board<C, PLANES>;
    type Move = Move;

    #[inline(always)]
    fn level(&self, board: &Self::State) -> u32 {
        board.tiles().count()
    }

    #[inline(always)]
    fn key(&self, board: &Self::State) -> u64 {
        board.key()
    }

    /// A move's context is its own columns, and one more on each side.
    #[inline(always)]
    fn moves(&self, board: &Self::State, offers: &mut Vec<Offer<Move>>) {
        if let Some(observer) = self.observer {
            observer.expanded(board);
        }
        let mut keys_before = [0_u64; MAX_SIDE + 1];
        for column in 0..C::SIDE {
            keys_before[column + 1] = keys_before[column] ^ board.column_key(column);
        }
        board.for_each_region(
            #[inline(always)]
            |mv, region| {
                let (left, right) = (usize::from(mv.column), region.columns().ilog2() as usize);
                let around =
                    keys_before[left.saturating_sub(1)] ^ keys_before[C::SIDE.min(right + 2)];
                let cell = u64::from(mv.column) << 8 | u64::from(mv.row);
                let context = around.wrapping_add(cell.wrapping_mul(0x9E37_79B9_7F4A_7C15));
                offers.push(Offer::new(mv, region.count(), context));
            },
        );
    }

    #[inline(always)]
    fn play(&self, board: &Self::State, mv: Move) -> (Self::State, u32) {
        board.remove(board.region_at(mv))
    }

    #[inline(always)]
    fn estimate(&self, board: &Self::State) -> f32 {
        let value = self.value(board);
        if let Some(observer) = self.observer {
            observer.estimated(board.key(), value);
        }
        value
    }

    #[inline(always)]
    fn vectorized<T>(code: impl FnOnce() -> T) -> T {
        C::vectorized(code)
    }
}
