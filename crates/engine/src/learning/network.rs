//! The network as it is trained, in floating point.
//!
//! Each sum is taken in a fixed order and without fused multiplication, so every vector path gives
//! the same bits.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, f32x16};
use tilewright_simd::dispatch;

use super::Row;
use super::shape::{Layer, LayerRows, MAX_BLOCKS, Shape, UNITS};

/// What the sum over the cells is multiplied by.
pub(super) const POOL_SCALE: f32 = 1.0 / 16.0;

/// A [`Layer`] in vector registers.
#[derive(Clone, Copy)]
struct Sums<S: Simd>([f32x16<S>; 2]);

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    fn load(simd: S, layer: &Layer) -> Self {
        Self([f32x16::from_slice(simd, &layer[..16]), f32x16::from_slice(simd, &layer[16..])])
    }

    #[inline(always)]
    fn to_layer(self) -> Layer {
        let mut layer = [0.0; UNITS];
        self.0[0].store_slice(&mut layer[..16]);
        self.0[1].store_slice(&mut layer[16..]);
        layer
    }

    #[inline(always)]
    fn simd(self) -> S {
        self.0[0].simd
    }

    /// `self + other × factor`.
    #[inline(always)]
    fn plus(self, other: Self, factor: f32) -> Self {
        Self([self.0[0] + other.0[0] * factor, self.0[1] + other.0[1] * factor])
    }

    /// `layer += self × factor`.
    #[inline(always)]
    fn add_to(self, layer: &mut Layer, factor: f32) {
        *layer = Self::load(self.simd(), layer).plus(self, factor).to_layer();
    }

    /// These sums where `gate` is positive, and zero elsewhere.
    #[inline(always)]
    fn gated(self, gate: Self) -> Self {
        let [zero, _] = Self::zero(self.simd()).0;
        let [low, high] = gate.0;
        Self([
            low.simd_gt(zero).select(self.0[0], zero),
            high.simd_gt(zero).select(self.0[1], zero),
        ])
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self([self.0[0].max(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// These sums where `a` is at least `b`, and zero elsewhere.
    #[inline(always)]
    fn where_reached(self, a: Self, b: Self) -> Self {
        let [zero, _] = Self::zero(self.simd()).0;
        Self([
            a.0[0].simd_ge(b.0[0]).select(self.0[0], zero),
            a.0[1].simd_ge(b.0[1]).select(self.0[1], zero),
        ])
    }

    /// A bit for each sum that is positive.
    #[inline(always)]
    fn positive(self) -> u32 {
        let [zero, _] = Self::zero(self.simd()).0;
        (self.0[0].simd_gt(zero).to_bitmask() | self.0[1].simd_gt(zero).to_bitmask() << 16) as u32
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32 {
        total(self.0[0] * other.0[0] + self.0[1] * other.0[1])
    }
}

#[inline(always)]
pub(super) fn total<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.simd.split_f32x16(lanes);
    let (low, high) = lanes.simd.split_f32x8(low + high);
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

/// A view of parameters as a network: sparse inputs, two rectified layers, and a logit. A constant
/// input serves as the first layer's bias.
///
/// If it sees cells, each cell's inputs go through a rectified layer of 32 units. The sums of
/// those over the cells, and their maxima, are added to the last 64 units of the first layer.
///
/// A step against the gradient lowers the logit:
///
/// ```
/// use tilewright::learning::{Network, Row, Shape, Slopes, Trace};
///
/// let mut parameters = Shape::narrow(3).random_parameters(1);
/// let (row, mut trace) = (Row { ones: &[0, 2], ..Row::default() }, Trace::default());
/// let network = Network::new(&parameters);
/// let [before, _margin] = network.predict_row(row, &mut trace);
/// let mut gradient = vec![0.0; parameters.len()];
/// network.learn_row(row, &trace, Slopes { logit: 1.0, ..Slopes::default() }, &mut gradient);
///
/// for (parameter, slope) in parameters.iter_mut().zip(gradient) {
///     *parameter -= 0.01 * slope;
/// }
/// let [after, _margin] = Network::new(&parameters).predict_row(row, &mut trace);
/// assert!(after < before);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Network<'a> {
    shape: Shape,
    layers: LayerRows<&'a [Layer]>,
}

/// Each layer's sums, kept from a prediction for its gradient.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Trace {
    first: [Layer; MAX_BLOCKS],
    second: Layer,
    peaks: Layer,
    /// A bit for each unit of the first layer that is positive.
    active: [u64; MAX_BLOCKS / 2],
    cells: Vec<Layer>,
}

impl Trace {
    /// The first layer, rectified. Only as many count as the network is wide.
    #[inline]
    pub fn units(&self) -> &[f32] {
        self.first.as_flattened()
    }
}

/// The derivatives of a loss with respect to a network's outputs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slopes {
    /// With respect to the logit.
    pub logit: f32,
    /// With respect to the margin, which a network of width 32 lacks.
    pub margin: f32,
    /// The weight of the squared error in who ends up with each cell.
    pub owners: f32,
}

impl<'a> Network<'a> {
    /// Random parameters for a network of width 32 with this many inputs, to start training from.
    pub fn random_parameters(inputs: usize, seed: u64) -> Vec<f32> {
        Shape::narrow(inputs).random_parameters(seed)
    }

    /// The network that has these parameters, which tell its [`Shape`].
    ///
    /// # Panics
    ///
    /// If there are too few for a network with no input.
    #[inline]
    pub fn new(parameters: &'a [f32]) -> Self {
        let whole_rows = || Shape::of(parameters.as_chunks::<UNITS>().0.as_flattened());
        let shape = Shape::of(parameters).or_else(whole_rows).expect("the rows of a network");
        Self { shape, layers: shape.layers(parameters) }
    }

    /// The output, a logit, for inputs given by index and value.
    pub fn predict(&self, inputs: &[(u32, f32)]) -> (f32, Trace) {
        let (mut trace, cells) = (Trace::default(), self.cells_among(inputs));
        let row = Row { cells: &cells, ..Row::default() };
        let [logit, _] = dispatch!(simd => {
            self.forward(simd, row, &inputs.iter().copied(), &mut trace)
        });
        (logit, trace)
    }

    /// Adds `slope` times the gradient of that prediction to `gradient`, which is laid out like
    /// the parameters.
    pub fn learn(&self, inputs: &[(u32, f32)], trace: &Trace, slope: f32, gradient: &mut [f32]) {
        let (cells, slopes) =
            (self.cells_among(inputs), Slopes { logit: slope, ..Slopes::default() });
        let row = Row { cells: &cells, ..Row::default() };
        dispatch!(simd => {
            self.backward(simd, row, &inputs.iter().copied(), trace, (slopes, &[]), gradient);
        });
    }

    /// The logit and the margin for sorted inputs. It is faster than [`predict`](Self::predict),
    /// and allocates nothing if `trace` is used again.
    pub fn predict_row(&self, row: Row, trace: &mut Trace) -> [f32; 2] {
        dispatch!(simd => self.forward(simd, row, &valued(row), trace))
    }

    /// Adds the gradient of a loss to `gradient`, given its `slopes` at the outputs of the
    /// [`predict_row`](Self::predict_row) that left `trace`.
    pub fn learn_row(&self, row: Row, trace: &Trace, slopes: Slopes, gradient: &mut [f32]) {
        self.learn_row_and_units(row, trace, slopes, &[], gradient);
    }

    /// The same for a loss that also reads the [first layer](Trace::units), with these slopes at the
    /// first of its units.
    pub fn learn_row_and_units(
        &self,
        row: Row,
        trace: &Trace,
        slopes: Slopes,
        at_units: &[f32],
        gradient: &mut [f32],
    ) {
        dispatch!(simd => self.backward(simd, row, &valued(row), trace, (slopes, at_units), gradient));
    }

    fn cells_among(&self, inputs: &[(u32, f32)]) -> Vec<u16> {
        let inputs = if self.shape.cell_inputs > 0 { inputs } else { &[] };
        let cell_input = |&(index, _): &(u32, f32)| (index as usize).checked_sub(self.shape.inputs);
        inputs.iter().filter_map(cell_input).map(|input| input as u16).collect()
    }

    #[inline(always)]
    fn forward<S: Simd>(
        &self,
        simd: S,
        row: Row,
        valued: &(impl Iterator<Item = (u32, f32)> + Clone),
        trace: &mut Trace,
    ) -> [f32; 2] {
        let (LayerRows { hidden, heads, .. }, blocks) = (self.layers, self.shape.blocks());
        if blocks == 1 {
            self.add_inputs::<S, 1>(simd, row, valued, 0, trace);
        }
        for pair in 0..blocks / 2 {
            self.add_inputs::<S, 2>(simd, row, valued, 2 * pair, trace);
        }
        if self.shape.cell_inputs > 0 {
            self.pool_cells(simd, row.cells, trace);
        }

        trace.active = [0; MAX_BLOCKS / 2];
        for (block, layer) in trace.first[..blocks].iter_mut().enumerate() {
            let sums = Sums::load(simd, layer);
            *layer = sums.gated(sums).to_layer();
            trace.active[block / 2] |= u64::from(sums.positive()) << (block % 2 * UNITS);
        }
        let (mut second, units) = (Sums::load(simd, &heads[0]), trace.first.as_flattened());
        for (pair, &active) in trace.active.iter().enumerate() {
            for unit in units_in(pair, active) {
                second = second.plus(Sums::load(simd, &hidden[unit]), units[unit]);
            }
        }
        let second = second.gated(second);
        trace.second = second.to_layer();
        let margin = Sums::load(simd, heads.get(2).unwrap_or(&[0.0; UNITS]));
        [second.dot(Sums::load(simd, &heads[1])), second.dot(margin)]
    }

    /// Adds up the inputs for `N` blocks of the first layer, from `first` on.
    #[inline(always)]
    fn add_inputs<S: Simd, const N: usize>(
        &self,
        simd: S,
        row: Row,
        valued: &(impl Iterator<Item = (u32, f32)> + Clone),
        first: usize,
        trace: &mut Trace,
    ) {
        let (mut sums, blocks) = ([Sums::zero(simd); N], self.shape.blocks());
        let weights_of =
            |input: usize| self.layers.inputs.get(input * blocks + first..)?.first_chunk::<N>();
        for &input in row.ones {
            let Some(weights) = weights_of(input.into()) else { continue };
            for index in 0..N {
                sums[index] = sums[index].plus(Sums::load(simd, &weights[index]), 1.0);
            }
        }
        for (input, value) in valued.clone() {
            let Some(weights) = weights_of(input as usize) else { continue };
            for index in 0..N {
                sums[index] = sums[index].plus(Sums::load(simd, &weights[index]), value);
            }
        }
        for (layer, sums) in trace.first[first..].iter_mut().zip(sums) {
            *layer = sums.to_layer();
        }
    }

    #[inline(always)]
    fn pool_cells<S: Simd>(&self, simd: S, cells: &[u16], trace: &mut Trace) {
        let (mut total, mut peaks) = (Sums::zero(simd), Sums::zero(simd));
        trace.cells.clear();
        for cell in cells.chunks_exact(self.shape.inputs_per_cell) {
            let mut sums = Sums::zero(simd);
            for &input in cell {
                let Some(weights) = self.layers.cells.get(usize::from(input)) else { continue };
                sums = sums.plus(Sums::load(simd, weights), 1.0);
            }
            let active = sums.gated(sums);
            (total, peaks) = (total.plus(active, 1.0), peaks.max(active));
            trace.cells.push(active.to_layer());
        }
        trace.peaks = peaks.to_layer();
        total.add_to(&mut trace.first[self.shape.blocks() - 2], POOL_SCALE);
        peaks.add_to(&mut trace.first[self.shape.blocks() - 1], 1.0);
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &self,
        simd: S,
        row: Row,
        valued: &(impl Iterator<Item = (u32, f32)> + Clone),
        trace: &Trace,
        (slopes, at_units): (Slopes, &[f32]),
        gradient: &mut [f32],
    ) {
        let (mut out, blocks) = (self.shape.layers_mut(gradient), self.shape.blocks());
        let (second, mut at_second) = (Sums::load(simd, &trace.second), Sums::zero(simd));
        for (head, slope) in (1..out.heads.len()).zip([slopes.logit, slopes.margin]) {
            at_second = at_second.plus(Sums::load(simd, &self.layers.heads[head]), slope);
            second.add_to(&mut out.heads[head], slope);
        }
        let at_second = at_second.gated(second);
        at_second.add_to(&mut out.heads[0], 1.0);

        let mut at_first = [[0.0; UNITS]; MAX_BLOCKS];
        for (pair, &active) in trace.active.iter().enumerate() {
            for unit in units_in(pair, active) {
                at_second.add_to(&mut out.hidden[unit], trace.units()[unit]);
                let slope = Sums::load(simd, &self.layers.hidden[unit]).dot(at_second);
                at_first.as_flattened_mut()[unit] = slope + at_units.get(unit).unwrap_or(&0.0);
            }
        }
        for &input in row.ones {
            learn_input(simd, &at_first[..blocks], input.into(), 1.0, out.inputs);
        }
        for (input, value) in valued.clone() {
            learn_input(simd, &at_first[..blocks], input as usize, value, out.inputs);
        }
        if self.shape.cell_inputs > 0 {
            let at_pools =
                [Sums::load(simd, &at_first[blocks - 2]), Sums::load(simd, &at_first[blocks - 1])];
            self.learn_cells(row, trace, at_pools, slopes.owners, &mut out);
        }
    }

    #[inline(always)]
    fn learn_cells<S: Simd>(
        &self,
        row: Row,
        trace: &Trace,
        [at_total, at_peaks]: [Sums<S>; 2],
        owners_weight: f32,
        out: &mut LayerRows<&mut [Layer]>,
    ) {
        let simd = at_total.simd();
        let peaks = Sums::load(simd, &trace.peaks);
        let cells = row.cells.chunks_exact(self.shape.inputs_per_cell).zip(&trace.cells);
        for (index, (inputs, active)) in cells.enumerate() {
            let active = Sums::load(simd, active);
            let mut at_cell = at_peaks.where_reached(active, peaks).plus(at_total, POOL_SCALE);
            if let Some(owner) = row.owners.get(index) {
                for (head, bit) in [(3, 0), (4, 1)] {
                    let weights = Sums::load(simd, &self.layers.heads[head]);
                    let slope = owners_weight * (active.dot(weights) - f32::from(owner >> bit & 1));
                    at_cell = at_cell.plus(weights, slope);
                    active.add_to(&mut out.heads[head], slope);
                }
            }
            let at_cell = at_cell.gated(active);
            for &input in inputs {
                let Some(sums) = out.cells.get_mut(usize::from(input)) else { continue };
                at_cell.add_to(sums, 1.0);
            }
        }
    }
}

/// The units whose bits are set, in one pair of blocks.
#[inline(always)]
fn units_in(pair: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let unit = (bits != 0).then_some(2 * UNITS * pair + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        unit
    })
}

/// Adds the slopes at the first layer, times an input's value, to the gradient of its weights.
#[inline(always)]
fn learn_input<S: Simd>(simd: S, at_first: &[Layer], input: usize, value: f32, out: &mut [Layer]) {
    let Some(rows) = out.get_mut(input * at_first.len()..) else { return };
    for (slopes, sums) in at_first.iter().zip(rows) {
        Sums::load(simd, slopes).add_to(sums, value);
    }
}

#[inline(always)]
fn valued(row: Row<'_>) -> impl Iterator<Item = (u32, f32)> + Clone {
    row.valued.iter().map(|&[index, value]| (index, f32::from_bits(value)))
}
