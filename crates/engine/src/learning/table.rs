//! The numbers of a learned player, as they are stored and as they are used.

use std::sync::Arc;

use super::shape::UNITS;
use super::{Features, Shape};
use crate::{Game, PlayerError};

/// The hidden units of a policy. With the linear ranking beside them, they fill an AVX2 register.
pub(super) const HIDDEN_UNITS: usize = 15;

/// The numbers of a learned player, as its file has them. [`layers`](Self::layers) sorts them out.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) layout: String,
    pub(crate) numbers: Arc<[f32]>,
    /// Those of the network and of the ranking. A table of width 32 with a linear ranking has none.
    pub(crate) lengths: Option<[usize; 2]>,
}

/// What a [`Table`] holds. It may lack inputs that were added to its features later.
///
/// ```
/// use tilewright::tetress::{LearnedEvaluator, LearnedFeatures};
///
/// let layers = LearnedEvaluator::weights().layers::<_, LearnedFeatures>()?;
/// assert_eq!(layers.shape.width, 64);
/// assert_eq!(layers.network.len(), layers.shape.parameter_count());
/// # Ok::<(), tilewright::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layers {
    /// The size of the network.
    pub shape: Shape,
    /// The network's parameters, in the order of [`Shape::layer_sizes`].
    pub network: Vec<f32>,
    /// The linear ranking's weight for each input of a move.
    pub ranking: Vec<f32>,
    /// The hidden layer for moves: 15 weights of the output, and then 15 for each input of the
    /// ranking. It is empty if there is none.
    pub hidden_policy: Vec<f32>,
}

impl Table {
    /// The table of a network and a ranking that were trained on `F`.
    pub fn new<G: Game, F: Features<G>>(network: &[f32], ranking: &[f32]) -> Self {
        Self::with_hidden_policy::<G, F>(network, ranking, &[])
    }

    /// The same with a [hidden layer for moves](Layers::hidden_policy).
    pub fn with_hidden_policy<G: Game, F: Features<G>>(
        network: &[f32],
        ranking: &[f32],
        hidden: &[f32],
    ) -> Self {
        let lengths = [network.len(), ranking.len()];
        let are_implied = hidden.is_empty() && implied_lengths::<G, F>().contains(&lengths);
        Self {
            layout: F::LAYOUT.to_owned(),
            numbers: [network, ranking, hidden].concat().into(),
            lengths: (!are_implied).then_some(lengths),
        }
    }

    /// The width of its network.
    pub fn width(&self) -> usize {
        let network = self.lengths.and_then(|[length, _]| self.numbers.get(..length));
        network.and_then(Shape::of).map_or(UNITS, |shape| shape.width)
    }

    /// Its network and its policy.
    ///
    /// # Errors
    ///
    /// It was made for other features than `F`.
    pub fn layers<G: Game, F: Features<G>>(&self) -> Result<Layers, PlayerError> {
        let is_all = |[network, ranking]: &[usize; 2]| network + ranking == self.numbers.len();
        let lengths = self.lengths.or_else(|| implied_lengths::<G, F>().into_iter().find(is_all));
        match lengths.and_then(|lengths| self.split(lengths)) {
            Some(layers) if self.layout == F::LAYOUT && layers.fit::<G, F>() => Ok(layers),
            _ => Err(PlayerError::WrongTable(F::LAYOUT)),
        }
    }

    /// Its layers, if a network and a ranking of these lengths make a whole table.
    pub(crate) fn split(&self, [network, ranking]: [usize; 2]) -> Option<Layers> {
        let (network, rest) = self.numbers.split_at_checked(network)?;
        let (ranking, hidden) = rest.split_at_checked(ranking)?;
        if !hidden.is_empty() && hidden.len() != hidden_length(ranking.len()) {
            return None;
        }
        Some(Layers {
            shape: Shape::of(network)?,
            network: network.to_vec(),
            ranking: ranking.to_vec(),
            hidden_policy: hidden.to_vec(),
        })
    }
}

impl Layers {
    /// The same layers with zeros for the inputs that were added to `F` since they were trained.
    #[must_use]
    pub fn padded<G: Game, F: Features<G>>(mut self) -> Self {
        let cell_inputs = if self.shape.cell_inputs > 0 { F::CELL_INPUTS } else { 0 };
        let shape = Shape { inputs: F::POSITION_INPUTS - cell_inputs, cell_inputs, ..self.shape };
        if shape != self.shape {
            (self.shape, self.network) = (shape, shape.grown_from(&self.network, 0));
        }
        self.ranking.resize(F::MOVE_INPUTS, 0.0);
        if !self.hidden_policy.is_empty() {
            self.hidden_policy.resize(hidden_length(F::MOVE_INPUTS), 0.0);
        }
        self
    }

    /// Whether `F` has every input that they have. Features gain inputs, and never lose any.
    fn fit<G: Game, F: Features<G>>(&self) -> bool {
        let Shape { inputs, cell_inputs, inputs_per_cell, .. } = self.shape;
        let network_fits = if self.shape.is_narrow() {
            let fewest = F::FIRST_INPUTS.0.min(F::POSITION_INPUTS);
            (fewest..=F::POSITION_INPUTS).contains(&inputs)
        } else if cell_inputs == 0 {
            // It takes the cells' inputs like any others.
            inputs <= F::POSITION_INPUTS
        } else {
            let cells_fit = cell_inputs <= F::CELL_INPUTS && inputs_per_cell == F::INPUTS_PER_CELL;
            cells_fit && inputs <= F::POSITION_INPUTS - F::CELL_INPUTS
        };
        network_fits && self.ranking.len() <= F::MOVE_INPUTS
    }
}

const fn hidden_length(move_inputs: usize) -> usize {
    (move_inputs + 1) * HIDDEN_UNITS
}

/// The lengths that a file need not give.
fn implied_lengths<G: Game, F: Features<G>>() -> [[usize; 2]; 2] {
    [(F::POSITION_INPUTS, F::MOVE_INPUTS), F::FIRST_INPUTS]
        .map(|(position, moves)| [Shape::narrow(position).parameter_count(), moves])
}
