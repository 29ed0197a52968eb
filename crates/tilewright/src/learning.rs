//! Learned evaluations: a small network for positions, and a linear ranking of moves.
//!
//! A game says what the two see through [`Features`]; the crate `tilewright-tune` trains both, and
//! a [`Table`] holds the result.

use std::sync::Arc;

use crate::Game;

/// The score that means odds of e to 1. Networks and rankings work in these units.
pub const SCORE_PER_LOGIT: f32 = 400.0;

/// The number of units in each of a [`Network`]'s two hidden layers.
pub const WIDTH: usize = 32;

/// One number for each unit of a layer.
pub type Layer = [f32; WIDTH];

/// What a learned player sees of a game. Inputs are sparse, and of a size near 1.
pub trait Features<G: Game>: Clone + Send + Sync + 'static {
    /// Names this choice of inputs in files. Other inputs need another name.
    const LAYOUT: &'static str;

    /// How many inputs describe a position.
    const POSITION_INPUTS: usize;

    /// How many inputs describe a move.
    const MOVE_INPUTS: usize;

    /// Calls `add` with the index and value of each input of an unfinished position.
    fn of_position(&self, position: &G, add: impl FnMut(usize, f32));

    /// Calls `add` with a move's place in `moves`, and the index and value of one of its inputs,
    /// for one legal move after another.
    fn of_moves(&self, position: &G, moves: &[G::Move], add: impl FnMut(usize, usize, f32));
}

/// The numbers of a learned player: its network's, then its ranking's.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) layout: String,
    pub(crate) numbers: Arc<[f32]>,
}

impl Table {
    /// The table of a network and a ranking that were trained on `F`.
    pub fn new<G: Game, F: Features<G>>(network: &[f32], ranking: &[f32]) -> Self {
        Self { layout: F::LAYOUT.to_owned(), numbers: [network, ranking].concat().into() }
    }

    /// The network's parameters and the ranking's, if the table was made for `F`.
    pub fn parts<G: Game, F: Features<G>>(&self) -> Option<(&[f32], &[f32])> {
        let network = Network::parameter_count(F::POSITION_INPUTS);
        let fits = self.layout == F::LAYOUT && self.numbers.len() == network + F::MOVE_INPUTS;
        fits.then(|| self.numbers.split_at(network))
    }
}

/// A view of parameters as a network: sparse inputs, two rectified layers, one output.
///
/// Each sum is taken in a fixed order, so every vector path gives the same bits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Network<'a> {
    /// What each input adds to the first layer. A constant input serves as its bias.
    pub inputs: &'a [Layer],
    /// What each unit of the first layer adds to the second.
    pub hidden: &'a [Layer; WIDTH],
    /// The second layer's bias.
    pub bias: &'a Layer,
    /// What each unit of the second layer adds to the output.
    pub output: &'a Layer,
}

impl<'a> Network<'a> {
    /// How many parameters a network with this many inputs has.
    pub const fn parameter_count(inputs: usize) -> usize {
        (inputs + WIDTH + 2) * WIDTH
    }

    /// Reads `parameters` in the order of the fields.
    ///
    /// # Panics
    ///
    /// If there are too few for a network with no input.
    #[inline(always)]
    pub fn new(parameters: &'a [f32]) -> Self {
        let (rows, [bias, output]) = parameters.as_chunks().0.split_last_chunk().expect("two rows");
        let (inputs, hidden) = rows.split_last_chunk().expect("a hidden layer");
        Self { inputs, hidden, bias, output }
    }

    /// Adds an input to the first layer's sums.
    #[inline(always)]
    pub fn feed(&self, first: &mut Layer, input: usize, value: f32) {
        add_scaled(first, &self.inputs[input], value);
    }

    /// The second layer's sums, from the first's.
    #[inline(always)]
    pub fn second_layer(&self, first: &Layer) -> Layer {
        let active = rectified(first);
        // Two chains of additions, so that one runs while the other waits.
        let (mut even, mut odd) = (*self.bias, [0.0; WIDTH]);
        for unit in (0..WIDTH).step_by(2) {
            add_scaled(&mut even, &self.hidden[unit], active[unit]);
            add_scaled(&mut odd, &self.hidden[unit + 1], active[unit + 1]);
        }
        add_scaled(&mut even, &odd, 1.0);
        even
    }

    /// The logit of the mover's expected result, from the second layer's sums.
    #[inline(always)]
    pub fn logit(&self, second: &Layer) -> f32 {
        dot(&rectified(second), self.output)
    }
}

/// `sums += row × factor`.
#[inline(always)]
pub fn add_scaled(sums: &mut Layer, row: &Layer, factor: f32) {
    for unit in 0..WIDTH {
        sums[unit] += row[unit] * factor;
    }
}

/// The dot product, added up by halves so that it compiles to vector code.
#[inline(always)]
pub fn dot(a: &Layer, b: &Layer) -> f32 {
    let mut products = [0.0; WIDTH];
    for unit in 0..WIDTH {
        products[unit] = a[unit] * b[unit];
    }
    let mut half = WIDTH / 2;
    while half > 0 {
        for unit in 0..half {
            products[unit] += products[unit + half];
        }
        half /= 2;
    }
    products[0]
}

/// The sums, with the negative ones made zero.
#[inline(always)]
pub fn rectified(sums: &Layer) -> Layer {
    let mut active = *sums;
    for sum in &mut active {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    active
}

/// Parameters that begin on a cache line, so that no vector load straddles two.
#[derive(Debug)]
pub(crate) struct Aligned {
    padded: Vec<f32>,
    range: std::ops::Range<usize>,
}

impl Aligned {
    pub(crate) fn new(numbers: &[f32]) -> Self {
        let mut padded = vec![0.0; numbers.len() + 16];
        let start = padded.as_ptr().align_offset(64).min(16);
        let range = start..start + numbers.len();
        padded[range.clone()].copy_from_slice(numbers);
        Self { padded, range }
    }

    #[inline(always)]
    pub(crate) fn numbers(&self) -> &[f32] {
        &self.padded[self.range.clone()]
    }
}
