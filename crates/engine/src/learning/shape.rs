//! The size of a network, and where each layer lies among its parameters.

use crate::SplitMix;

/// The units of the cells' layer and of the second, and of one block of the first.
pub(super) const UNITS: usize = 32;

/// One number for each of those units.
pub(super) type Layer = [f32; UNITS];

/// The most blocks that the first layer has.
pub(super) const MAX_BLOCKS: usize = 8;

/// The rows that only training reads: the margin's, and two for who ends up with a cell.
const HELPING_ROWS: usize = 3;

/// The size of a [`Network`](super::Network).
///
/// Its parameters are those of [one layer after another](Self::layer_sizes). A network that is
/// wider than 32 ends with the four numbers of its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// How many inputs go straight to the first layer.
    pub inputs: usize,
    /// The units of the first layer.
    pub width: usize,
    /// How many inputs describe cells.
    pub cell_inputs: usize,
    /// How many of those each cell has.
    pub inputs_per_cell: usize,
}

/// A network's parameters, or their gradient, layer by layer.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerRows<Rows> {
    pub(super) inputs: Rows,
    pub(super) hidden: Rows,
    /// The second layer's bias, the output, and any helping rows.
    pub(super) heads: Rows,
    pub(super) cells: Rows,
}

impl Shape {
    /// The widths that a network may have.
    pub const WIDTHS: [usize; 5] = [32, 64, 128, 192, 256];

    /// A network of width 32 with this many inputs.
    pub const fn narrow(inputs: usize) -> Self {
        Self { inputs, width: UNITS, cell_inputs: 0, inputs_per_cell: 0 }
    }

    /// A network for `F`, if `width` is one of [`WIDTHS`](Self::WIDTHS). At 32 it sees no cells.
    pub fn new<G: crate::Game, F: super::Features<G>>(width: usize) -> Option<Self> {
        const {
            let agree = (F::CELL_INPUTS == 0) == (F::INPUTS_PER_CELL == 0);
            assert!(agree, "give both CELL_INPUTS and INPUTS_PER_CELL, or neither");
        }
        let narrow = Self::narrow(F::POSITION_INPUTS - F::CELL_INPUTS);
        let (cell_inputs, inputs_per_cell) = (F::CELL_INPUTS, F::INPUTS_PER_CELL);
        let wide = Self { width, cell_inputs, inputs_per_cell, ..narrow };
        Self::WIDTHS.contains(&width).then_some(if width == UNITS { narrow } else { wide })
    }

    /// The shape of the network that has these parameters, if any has.
    pub fn of(parameters: &[f32]) -> Option<Self> {
        let shape = match parameters.as_chunks::<UNITS>() {
            (rows, []) => Self::narrow(rows.len().checked_sub(UNITS + 2)?),
            (_, &[inputs, width, cell_inputs, inputs_per_cell]) => {
                let [inputs, width, cell_inputs, inputs_per_cell] =
                    [inputs, width, cell_inputs, inputs_per_cell]
                        .map(|size| (size as usize).min(parameters.len()));
                Self { inputs, width, cell_inputs, inputs_per_cell }
            }
            _ => return None,
        };
        let is_sound = Self::WIDTHS.contains(&shape.width)
            && (shape.cell_inputs == 0) == (shape.inputs_per_cell == 0)
            && shape.parameter_count() == parameters.len();
        is_sound.then_some(shape)
    }

    /// How many parameters such a network has.
    pub const fn parameter_count(self) -> usize {
        let [inputs, hidden, heads, cells] = self.rows();
        (inputs + hidden + heads + cells) * UNITS + if self.is_narrow() { 0 } else { 4 }
    }

    /// The name and the dimensions of each layer, in the order of the parameters, which run row by
    /// row. The `helpers` are a row for the margin and two for who ends up with a cell. At width 32
    /// they and the `cells` have no rows.
    ///
    /// ```
    /// let [first, _, bias, ..] = tilewright::learning::Shape::narrow(10).layer_sizes();
    /// assert_eq!((first, bias), (("first", vec![10, 32]), ("bias", vec![32])));
    /// ```
    pub fn layer_sizes(self) -> [(&'static str, Vec<usize>); 6] {
        let [_, hidden, heads, cells] = self.rows();
        [
            ("first", vec![self.inputs, self.width]),
            ("second", vec![hidden, UNITS]),
            ("bias", vec![UNITS]),
            ("output", vec![UNITS]),
            ("helpers", vec![heads - 2, UNITS]),
            ("cells", vec![cells, UNITS]),
        ]
    }

    pub(super) const fn is_narrow(self) -> bool {
        self.width == UNITS
    }

    pub(super) const fn blocks(self) -> usize {
        self.width / UNITS
    }

    const fn rows(self) -> [usize; 4] {
        let (heads, cells) =
            if self.is_narrow() { (0, 0) } else { (HELPING_ROWS, self.cell_inputs) };
        [self.inputs * self.blocks(), self.width, 2 + heads, cells]
    }

    #[inline(always)]
    pub(super) fn layers(self, parameters: &[f32]) -> LayerRows<&[Layer]> {
        let [inputs, hidden, heads, _] = self.rows();
        let (inputs, rest) = parameters.as_chunks().0.split_at(inputs);
        let (hidden, rest) = rest.split_at(hidden);
        let (heads, cells) = rest.split_at(heads);
        LayerRows { inputs, hidden, heads, cells }
    }

    #[inline(always)]
    pub(super) fn layers_mut(self, parameters: &mut [f32]) -> LayerRows<&mut [Layer]> {
        let [inputs, hidden, heads, _] = self.rows();
        let (inputs, rest) = parameters.as_chunks_mut().0.split_at_mut(inputs);
        let (hidden, rest) = rest.split_at_mut(hidden);
        let (heads, cells) = rest.split_at_mut(heads);
        LayerRows { inputs, hidden, heads, cells }
    }

    /// Parameters that are all zero, but for the shape.
    pub fn zeros(self) -> Vec<f32> {
        let mut parameters = vec![0.0; self.parameter_count()];
        let sizes = [self.inputs, self.width, self.cell_inputs, self.inputs_per_cell];
        for (number, size) in parameters.as_chunks_mut::<UNITS>().1.iter_mut().zip(sizes) {
            *number = size as f32;
        }
        parameters
    }

    /// Random parameters to start training from.
    pub fn random_parameters(self, seed: u64) -> Vec<f32> {
        let (mut parameters, mut random) = (self.zeros(), SplitMix::new(seed));
        let LayerRows { inputs, hidden, heads, cells } = self.layers_mut(&mut parameters);
        let hidden_size = 0.3 / (self.blocks() as f32).sqrt();
        for (rows, size) in [(inputs, 0.05), (hidden, hidden_size), (heads, 0.3), (cells, 0.1)] {
            for number in rows.as_flattened_mut() {
                *number = size * (random.below(2001) as f32 / 1000.0 - 1.0);
            }
        }
        parameters
    }

    /// A network of this shape that begins by playing as `smaller` does. Its new units are random,
    /// but nothing listens to them yet. Only new cells that must feed old units are heard, faintly.
    ///
    /// # Panics
    ///
    /// If `smaller` is no network, or is wider.
    pub fn grown_from(self, smaller: &[f32], seed: u64) -> Vec<f32> {
        let old_shape = Self::of(smaller).expect("the parameters of a network");
        let (old, mut parameters) = (old_shape.layers(smaller), self.random_parameters(seed));
        let new = self.layers_mut(&mut parameters);
        // The cells feed the last two blocks, so those must stay the last.
        let (old_blocks, added) = (old_shape.blocks(), self.blocks() - old_shape.blocks());
        let staying = if old.cells.is_empty() { old_blocks } else { old_blocks - 2 };
        new.hidden.fill([0.0; UNITS]);
        for block in 0..old_blocks {
            let place = if block < staying { block } else { block + added };
            for input in 0..self.inputs {
                let row = old.inputs.get(input * old_blocks + block);
                new.inputs[input * self.blocks() + place] = row.copied().unwrap_or([0.0; UNITS]);
            }
            overwrite(&mut new.hidden[place * UNITS..][..UNITS], &old.hidden[block * UNITS..]);
        }
        overwrite(&mut new.heads[..old.heads.len()], old.heads);
        if !old.cells.is_empty() {
            overwrite(new.cells, old.cells);
        } else if added < 2 {
            // They feed old units. With zeros they would never begin to learn.
            new.cells.as_flattened_mut().iter_mut().for_each(|weight| *weight *= 0.01);
        }
        parameters
    }
}

/// Copies what `old` has, and clears the rest.
fn overwrite(new: &mut [Layer], old: &[Layer]) {
    for (index, row) in new.iter_mut().enumerate() {
        *row = old.get(index).copied().unwrap_or([0.0; UNITS]);
    }
}
