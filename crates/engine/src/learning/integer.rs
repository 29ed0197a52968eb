//! The network as it is played, in 16-bit integers.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};
use tilewright_simd::dispatch;

use super::network::POOL_SCALE;
use super::shape::{Layer, MAX_BLOCKS, UNITS};
use super::{Features, Part, Row, Shape};
use crate::{Game, PlayerError, Weights};

/// An input's value has this many bits after the point.
const VALUE_BITS: u32 = 8;

/// One number for each of 32 units, on a cache line of its own.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Fixed([i16; UNITS]);

/// The first layer, block by block.
pub(super) type FirstLayer = [Fixed; MAX_BLOCKS];

impl Fixed {
    pub(super) const ZERO: Self = Self([0; UNITS]);

    pub(super) fn new(layer: &Layer, scale: f32) -> Self {
        Self(layer.map(|weight| (weight * scale).round() as i16))
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i16x32::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, numbers: i16x32<S>) {
        numbers.store_slice(&mut self.0);
    }

    /// Two numbers side by side, as a vector has them.
    #[inline(always)]
    fn pair(&self, pair: usize) -> i32 {
        let ([a, b], [c, d]) = (self.0[2 * pair].to_ne_bytes(), self.0[2 * pair + 1].to_ne_bytes());
        i32::from_ne_bytes([a, b, c, d])
    }
}

/// Each input's weights in some blocks of the first layer.
#[derive(Clone, Copy)]
pub(super) struct FirstRows<'a> {
    rows: &'a [Fixed],
    blocks: usize,
}

impl<'a> FirstRows<'a> {
    #[inline(always)]
    pub(super) fn of<const N: usize>(self, input: usize) -> Option<&'a [Fixed; N]> {
        let first = input * self.blocks;
        self.rows.get(first..first + N)?.try_into().ok()
    }
}

/// A table's [`Network`](super::Network), rounded for speed. Every vector path gives the same bits.
/// Clones share the numbers.
///
/// An input's value counts up to ±127, and a unit of the first layer up to at least 32.
#[derive(Clone, Debug)]
pub struct IntegerNetwork {
    shape: Shape,
    /// What stands for 1 in the first layer, and in the cells'.
    pub(super) first_scale: f32,
    inputs: Arc<[Fixed]>,
    cells: Arc<[Fixed]>,
    /// For each pair of first units, their weights side by side for each half of the second layer.
    hidden: Arc<[[Fixed; 2]]>,
    bias: [i32; UNITS],
    /// It is applied in floating point, which also undoes the scales.
    output: Layer,
}

impl IntegerNetwork {
    /// The network of the table of `weights`.
    ///
    /// # Errors
    ///
    /// They have no table, or one for other features.
    pub fn new<G: Game, F: Features<G>>(weights: &Weights) -> Result<Self, PlayerError> {
        Ok(Self::of(&weights.layers::<G, F>()?.network))
    }

    pub(crate) fn of(parameters: &[f32]) -> Self {
        let shape = Shape::of(parameters).expect("a table's network is checked");
        let layers = shape.layers(parameters);
        let weights = layers.inputs.iter().chain(layers.cells).flatten();
        let largest = weights.fold(0.0, |largest, weight| weight.abs().max(largest));
        let first_scale = (8192.0 / largest).min(1024.0);
        // No sum in the second layer can overflow, whatever the first holds.
        let reach = |unit: usize| {
            let bias = layers.heads[0][unit].abs() * first_scale / f32::from(i16::MAX);
            bias + layers.hidden.iter().map(|row| row[unit].abs()).sum::<f32>()
        };
        let heaviest =
            layers.hidden.iter().flatten().fold(0.0, |most, weight| weight.abs().max(most));
        let second_scale = 64_000.0 / (0..UNITS).map(reach).fold(2.0 * heaviest + 1e-3, f32::max);

        let side_by_side = |pair: &[Layer; 2]| {
            let half = |first: usize| std::array::from_fn(|lane| pair[lane % 2][first + lane / 2]);
            [0, UNITS / 2].map(|first| Fixed::new(&half(first), second_scale))
        };
        let fixed = |rows: &[Layer]| rows.iter().map(|row| Fixed::new(row, first_scale)).collect();
        Self {
            shape,
            first_scale,
            inputs: fixed(layers.inputs),
            cells: fixed(layers.cells),
            hidden: layers.hidden.as_chunks().0.iter().map(side_by_side).collect(),
            bias: layers.heads[0].map(|bias| (bias * first_scale * second_scale) as i32),
            output: layers.heads[1].map(|weight| weight / first_scale / second_scale),
        }
    }

    /// Its size.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The output for one part of a [`Description`](super::Description).
    pub fn logit(&self, part: &Part) -> f32 {
        dispatch!(simd => self.logit_on(simd, part.row()))
    }

    /// The same inside a vector kernel.
    #[inline(always)]
    pub fn logit_on<S: Simd>(&self, simd: S, row: Row) -> f32 {
        self.logit_with_cells(row, self.pools(simd, row.cells))
    }

    /// The same with cells that the caller has pooled, in place of those of `row`. That saves
    /// listing their inputs.
    #[inline(always)]
    pub fn logit_with_cells<S: Simd>(&self, row: Row, cells: CellPools<S>) -> f32 {
        let simd = cells.peaks.simd;
        let (first, mut second) = (self.first_layer(row, cells), self.second_layer(simd));
        for (block, &units) in first.iter().take(self.shape.blocks()).enumerate() {
            self.add_block(&mut second, block, units);
        }
        self.output(second)
    }

    /// Adds what the inputs of `row` come to, and raises each sum to at least `floor`.
    pub(super) fn add_row(&self, layer: &mut FirstLayer, row: Row, floor: i16) {
        dispatch!(simd => {
            let first = self.first_layer(row, self.pools(simd, row.cells));
            for (sums, &more) in layer.iter_mut().zip(&first).take(self.shape.blocks()) {
                sums.store(sums.load(simd).saturating_add(more).max(floor));
            }
        });
    }

    /// The output for a rectified first layer. Most units of a wide one are zero, and are skipped.
    #[inline(always)]
    pub(super) fn logit_of_units<S: Simd>(&self, simd: S, units: &FirstLayer) -> f32 {
        const PAIRS: usize = UNITS / 2;
        let (blocks, mut second) = (self.shape.blocks().min(MAX_BLOCKS), self.second_layer(simd));
        if blocks == 1 {
            self.add_block(&mut second, 0, units[0].load(simd));
            return self.output(second);
        }
        for (first, quad) in (0..).step_by(4).zip(units[..blocks].chunks(4)) {
            let mut active = 0;
            for (block, units) in quad.iter().enumerate() {
                let pairs: i32x16<S> = units.load(simd).bitcast();
                active |= pairs.simd_gt(0).to_bitmask() << (block * PAIRS);
            }
            // Finding a pair takes as long as using it, and the loop's end is hard to predict.
            if 2 * active.count_ones() as usize + 12 > quad.len() * PAIRS {
                for (block, units) in (first..).zip(quad) {
                    self.add_block(&mut second, block, units.load(simd));
                }
                continue;
            }
            let weights = &self.hidden[first * PAIRS..];
            while active != 0 {
                let pair = active.trailing_zeros() as usize;
                active &= active - 1;
                add_pair(&mut second, quad[pair / PAIRS].pair(pair % PAIRS), &weights[pair]);
            }
        }
        self.output(second)
    }

    /// The first layer, before it is rectified.
    #[inline(always)]
    fn first_layer<S: Simd>(&self, row: Row, cells: CellPools<S>) -> [i16x32<S>; MAX_BLOCKS] {
        let blocks = self.shape.blocks().min(MAX_BLOCKS);
        let span = if blocks.is_multiple_of(4) { 4 } else { 1 };
        let mut first = [i16x32::splat(cells.peaks.simd, 0); MAX_BLOCKS];
        if let Some(last_two) = first[..blocks].last_chunk_mut() {
            *last_two = cells.units();
        }
        for block in (0..blocks).step_by(span) {
            if span == 4 {
                self.add_inputs::<S, 4>(row, block, &mut first[block..]);
            } else {
                self.add_inputs::<S, 1>(row, block, &mut first[block..]);
            }
        }
        first
    }

    /// The sums of the second layer, before any block is added.
    #[inline(always)]
    pub(super) fn second_layer<S: Simd>(&self, simd: S) -> [i32x16<S>; 2] {
        let (low, high) = self.bias.split_at(UNITS / 2);
        [i32x16::from_slice(simd, low), i32x16::from_slice(simd, high)]
    }

    #[inline(always)]
    pub(super) fn add_block<S: Simd>(
        &self,
        second: &mut [i32x16<S>; 2],
        block: usize,
        units: i16x32<S>,
    ) {
        let mut active = [0; UNITS / 2];
        units.max(0).bitcast::<i32x16<S>>().store_slice(&mut active);
        let pairs = &self.hidden.as_chunks::<{ UNITS / 2 }>().0[block];
        // From memory a broadcast is a mere load; from a register it would be a shuffle.
        for (&pair, weights) in std::hint::black_box(&active).iter().zip(pairs) {
            add_pair(second, pair, weights);
        }
    }

    /// What inputs that are 1 add to `N` blocks of the first layer, from `block` on.
    #[inline(always)]
    pub(super) fn sums_of_ones<S: Simd, const N: usize>(
        &self,
        simd: S,
        block: usize,
        ones: &[u16],
    ) -> [i16x32<S>; N] {
        let (mut sums, rows) = ([i16x32::splat(simd, 0); N], self.first_rows(block));
        for &input in ones {
            let Some(weights) = rows.of::<N>(input.into()) else { continue };
            for index in 0..N {
                sums[index] = sums[index].saturating_add(weights[index].load(simd));
            }
        }
        sums
    }

    /// The first layer's weights, from `block` on.
    #[inline(always)]
    pub(super) fn first_rows(&self, block: usize) -> FirstRows<'_> {
        FirstRows {
            rows: self.inputs.get(block..).unwrap_or_default(),
            blocks: self.shape.blocks(),
        }
    }

    #[inline(always)]
    pub(super) fn output<S: Simd>(&self, [low, high]: [i32x16<S>; 2]) -> f32 {
        let sums =
            weighted(low, &self.output[..UNITS / 2]) + weighted(high, &self.output[UNITS / 2..]);
        super::network::total(sums)
    }

    /// Adds the inputs to `N` blocks of the first layer, from `block` on.
    #[inline(always)]
    fn add_inputs<S: Simd, const N: usize>(&self, row: Row, block: usize, sums: &mut [i16x32<S>]) {
        let (simd, rows) = (sums[0].simd, self.first_rows(block));
        let ones = self.sums_of_ones::<S, N>(simd, block, row.ones);
        let mut products = [Products::new(simd); N];
        for &[input, value] in row.valued {
            Products::add_all(&mut products, rows.of::<N>(input as usize), f32::from_bits(value));
        }
        for index in 0..N {
            sums[index] = sums[index]
                .saturating_add(ones[index])
                .saturating_add(products[index].narrowed(VALUE_BITS));
        }
    }

    #[inline(always)]
    pub(super) fn pools<S: Simd>(&self, simd: S, cells: &[u16]) -> CellPools<S> {
        let mut pools = CellPools::new(simd);
        if !self.cells.is_empty() {
            for cell in cells.chunks_exact(self.shape.inputs_per_cell) {
                pools.add(self.cell_units(simd, cell.iter().map(|&input| input.into())));
            }
        }
        pools
    }

    /// The same as [`cell_units`](Self::cell_units), and faster, for inputs that all exist.
    ///
    /// # Panics
    ///
    /// If one does not.
    #[inline(always)]
    pub fn known_cell_units<S: Simd>(&self, simd: S, inputs: &[usize]) -> i16x32<S> {
        let (mut sums, rows) = (i16x32::splat(simd, 0), &*self.cells);
        let (threes, rest) = inputs.as_chunks();
        // Threes are added apart, so that few additions wait for each other.
        for &[a, b, c] in threes {
            let two = rows[a].load(simd).saturating_add(rows[b].load(simd));
            sums = sums.saturating_add(two.saturating_add(rows[c].load(simd)));
        }
        for &input in rest {
            sums = sums.saturating_add(rows[input].load(simd));
        }
        sums
    }

    /// One cell's units, before they are rectified.
    #[inline(always)]
    pub fn cell_units<S: Simd>(&self, simd: S, inputs: impl Iterator<Item = usize>) -> i16x32<S> {
        let (mut sums, rows) = (i16x32::splat(simd, 0), &*self.cells);
        for input in inputs {
            let Some(weights) = rows.get(input) else { continue };
            sums = sums.saturating_add(weights.load(simd));
        }
        sums
    }
}

/// The sums and the maxima of some cells' [units](IntegerNetwork::cell_units).
#[derive(Clone, Copy)]
pub struct CellPools<S: Simd> {
    total: Products<S>,
    peaks: i16x32<S>,
}

impl<S: Simd> CellPools<S> {
    /// Those of no cell.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { total: Products::new(simd), peaks: i16x32::splat(simd, 0) }
    }

    /// Adds a cell.
    #[inline(always)]
    pub fn add(&mut self, units: i16x32<S>) {
        self.total.add(units.max(0), POOL_SCALE);
        self.peaks = self.peaks.max(units);
    }

    /// What they add to the last two blocks of the first layer.
    #[inline(always)]
    pub(super) fn units(self) -> [i16x32<S>; 2] {
        [self.total.narrowed(VALUE_BITS), self.peaks]
    }
}

/// Adds what two units of the first layer, side by side, give the second.
#[inline(always)]
fn add_pair<S: Simd>(second: &mut [i32x16<S>; 2], pair: i32, weights: &[Fixed; 2]) {
    let simd = second[0].simd;
    let pair: i16x32<S> = i32x16::splat(simd, pair).bitcast();
    second[0] += pair.pairwise_dot_product(weights[0].load(simd));
    second[1] += pair.pairwise_dot_product(weights[1].load(simd));
}

#[inline(always)]
fn weighted<S: Simd>(sums: i32x16<S>, weights: &[f32]) -> f32x16<S> {
    let active: f32x16<S> = sums.max(i32x16::splat(sums.simd, 0)).to_float();
    active * f32x16::from_slice(sums.simd, weights)
}

/// Sums of weights times values, in 32 bits: those of the even units, and of the odd.
#[derive(Clone, Copy)]
pub(super) struct Products<S: Simd>(pub(super) [i32x16<S>; 2]);

impl<S: Simd> Products<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self([i32x16::splat(simd, 1 << (VALUE_BITS - 1)); 2])
    }

    #[inline(always)]
    fn add(&mut self, weights: i16x32<S>, value: f32) {
        // Adding 1.5 × 2¹⁵ leaves the value, in 256ths, in the float's low 16 bits.
        let value = f32x16::splat(weights.simd, value.clamp(-127.0, 127.0)) + 49_152.0;
        let odd = value.bitcast::<i32x16<S>>() << 16;
        let even = value.bitcast::<i32x16<S>>() & 0xFFFF;
        self.0[0] += weights.pairwise_dot_product(even.bitcast::<i16x32<S>>());
        self.0[1] += weights.pairwise_dot_product(odd.bitcast::<i16x32<S>>());
    }

    #[inline(always)]
    fn add_all<const N: usize>(all: &mut [Self; N], weights: Option<&[Fixed; N]>, value: f32) {
        let Some(weights) = weights else { return };
        for index in 0..N {
            all[index].add(weights[index].load(all[index].0[0].simd), value);
        }
    }

    #[inline(always)]
    pub(super) fn narrowed(self, shift: u32) -> i16x32<S> {
        let simd = self.0[0].simd;
        let (least, most) = (i32x16::splat(simd, -0x8000), i32x16::splat(simd, 0x7FFF));
        let even = (self.0[0] >> shift).max(least).min(most);
        let odd = (self.0[1] >> shift).max(least).min(most);
        ((even & 0xFFFF) | odd << 16).bitcast()
    }
}
