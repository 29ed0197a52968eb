//! A wide network, which also sees the surroundings of each tile.
//!
//! The boards of a beam share most of their columns, so each thread remembers what a column adds.

use std::cell::RefCell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, u16x32};
use tilewright_engine::learning::DenseNetwork;
use tilewright_engine::simd::dispatch;
use tilewright_samegame::{Board, Cells};

use super::features::{BoardFeatures, INPUTS, Ranking};
use super::puzzle::Evaluation;
use super::surroundings::{LANES, Surroundings};

/// The sum over the tiles is divided by 2 to this power.
const POOL_SHIFT: u32 = 4;

const CACHE_BITS: u32 = 14;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Units([i16; 32]);

/// Each unit's sum over some tiles, and its maximum.
#[derive(Clone, Copy, Default)]
#[repr(align(128))]
struct Pools([Units; 2]);

/// What recent columns add.
struct Cache {
    keys: Box<[u64; 1 << CACHE_BITS]>,
    pools: Box<[Pools; 1 << CACHE_BITS]>,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::new(Cache { keys: boxed(), pools: boxed() });
}

/// An array that is too large to be made on the stack.
fn boxed<T: Clone + Default, const N: usize>() -> Box<[T; N]> {
    vec![T::default(); N].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

#[derive(Debug)]
pub(crate) struct TileNetwork {
    dense: DenseNetwork<INPUTS>,
    /// Keeps this network's columns apart from another's in a cache.
    salt: u64,
}

impl Evaluation for TileNetwork {
    #[inline(always)]
    fn output<C: Cells, const PLANES: usize>(
        &self,
        board: &Board<C, PLANES>,
        ranking: &Ranking<C>,
        features: &BoardFeatures,
    ) -> f32 {
        self.logit(&Surroundings::new(board, ranking), features)
    }
}

impl TileNetwork {
    pub(crate) fn new(parameters: &[f32]) -> Self {
        static NETWORKS: AtomicU64 = AtomicU64::new(1);
        let salt = NETWORKS.fetch_add(1, Relaxed).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self { dense: DenseNetwork::from_parameters(parameters, 512.0), salt }
    }

    #[inline(never)]
    fn logit(&self, board: &Surroundings, features: &BoardFeatures) -> f32 {
        CACHE.with_borrow_mut(|cache| {
            dispatch!(simd => {
                let Sums([mut sums, peaks]) = self.pool_columns(simd, board, cache);
                if features.scale < 1.0 {
                    let scaled = sums.to_array().map(|sum| (f32::from(sum) * features.scale) as i16);
                    sums = i16x32::from_slice(simd, &scaled);
                }
                self.dense.logit_on(simd, &features.inputs, &[], [sums, peaks])
            })
        })
    }

    #[inline(always)]
    fn pool_columns<S: Simd>(&self, simd: S, board: &Surroundings, cache: &mut Cache) -> Sums<S> {
        let slot_of = |key: u64| (key >> (64 - CACHE_BITS)) as usize;
        let (keys, mut all, mut unknown) = (board.keys(), Sums::zero(simd), 0_u32);
        // With no branch here, the misses of the processor's cache overlap.
        for (column, key) in keys.iter().enumerate().take(board.width) {
            let is_known = cache.keys[slot_of(*key)] == key ^ self.salt;
            let mask = i16x32::splat(simd, -i16::from(is_known));
            let Sums([sums, peaks]) = Sums::load(simd, &cache.pools[slot_of(*key)]);
            all = all.plus(Sums([sums & mask, peaks & mask]));
            unknown |= u32::from(!is_known) << column;
        }
        while unknown != 0 {
            let column = unknown.trailing_zeros() as usize;
            let (key, sums) = (keys[column], self.pool_column(simd, board, column));
            (cache.keys[slot_of(key)], cache.pools[slot_of(key)]) = (key ^ self.salt, sums.store());
            (all, unknown) = (all.plus(sums), unknown & (unknown - 1));
        }
        all
    }

    #[inline(always)]
    fn pool_column<S: Simd>(&self, simd: S, board: &Surroundings, column: usize) -> Sums<S> {
        let (zero, height) = (i16x32::splat(simd, 0), board.height(column));
        let (mut sums, mut peaks) = (u16x32::splat(simd, 1 << (POOL_SHIFT - 1)), zero);
        for first_row in (0..height).step_by(LANES) {
            let inputs = std::hint::black_box(board.inputs(simd, column, first_row));
            for lane in 0..LANES.min(height - first_row) {
                let tile = inputs.iter().map(|input| input[lane] as usize);
                let units = self.dense.integers().cell_units(simd, tile);
                sums = sums.saturating_add(units.max(zero).bitcast::<u16x32<S>>());
                peaks = peaks.max(units);
            }
        }
        Sums([(sums >> POOL_SHIFT).bitcast(), peaks])
    }
}

/// [`Pools`] in vector registers.
#[derive(Clone, Copy)]
struct Sums<S: Simd>([i16x32<S>; 2]);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([i16x32::splat(simd, 0); 2])
    }

    #[inline(always)]
    fn load(simd: S, Pools([sums, peaks]): &Pools) -> Self {
        Self([i16x32::from_slice(simd, &sums.0), i16x32::from_slice(simd, &peaks.0)])
    }

    #[inline(always)]
    fn store(self) -> Pools {
        Pools([Units(self.0[0].to_array()), Units(self.0[1].to_array())])
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self([self.0[0].saturating_add(other.0[0]), self.0[1].max(other.0[1])])
    }
}
