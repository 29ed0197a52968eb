//! The numbers of a learned player, as they are stored and as they are used.

use std::sync::Arc;

use super::shape::UNITS;
use super::{Block, Features, Shape};
use crate::{Game, PlayerError};

/// The hidden units of a policy. With the linear ranking beside them, they fill an AVX2 register.
pub(super) const HIDDEN_UNITS: usize = 15;

/// The numbers of a learned player, as its file has them. [`layers`](Self::layers) sorts them out.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) layout: String,
    pub(crate) numbers: Arc<[f32]>,
    pub(crate) form: Form,
    /// The checksum of the file of floats that it was rounded from, if it plays just as that does.
    /// A tuning that began from that file can go on from this one.
    pub(crate) origin: Option<String>,
}

/// Tables are equal if their numbers are, however those are stored.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.layout, self.lengths(), &self.numbers)
            == (&other.layout, other.lengths(), &other.numbers)
    }
}

/// How a table's numbers are stored. A table keeps its form, since folders know it by a checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Floats, for a network of width 32 and a linear ranking. The features tell their lengths.
    Narrow,
    /// Floats, with the lengths of the network and of the ranking.
    Floats([usize; 2]),
    /// Blocks of integers, with the length of each of the [`Layers`].
    Rounded([usize; 4]),
}

/// What a [`Table`] holds. It may lack inputs that were added to its features later.
///
/// ```
/// use tilewright::tetress::{LearnedEvaluator, LearnedFeatures};
///
/// let layers = LearnedEvaluator::weights().layers::<_, LearnedFeatures>()?;
/// assert_eq!(layers.shape.width, 128);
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
    /// The [policy over move indices](Features::INDEX_POLICY): for each index a bias, and then a
    /// weight for each of the first layer's units from 1 up to 32, 64 or 128. It is empty if there
    /// is none.
    pub index_policy: Vec<f32>,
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
            form: if are_implied { Form::Narrow } else { Form::Floats(lengths) },
            origin: None,
        }
    }

    /// The table of layers that were trained on `F`. It is stored in 16-bit integers, so each number
    /// moves by up to 1 part in 32,768 of the largest near it.
    ///
    /// ```
    /// use tilewright::learning::Table;
    /// use tilewright::tetress::{LearnedEvaluator, LearnedFeatures};
    ///
    /// let mut layers = LearnedEvaluator::weights().layers::<_, LearnedFeatures>()?;
    /// layers.network[0] = 100.001;
    /// let table = Table::rounded::<_, LearnedFeatures>(layers);
    /// assert_eq!(table.layers::<_, LearnedFeatures>()?.network[0], 100.0);
    /// # Ok::<(), tilewright::PlayerError>(())
    /// ```
    pub fn rounded<G: Game, F: Features<G>>(layers: Layers) -> Self {
        Self::rounded_as(F::LAYOUT, layers)
    }

    pub(crate) fn rounded_as(layout: &str, layers: Layers) -> Self {
        let Layers { network, ranking, hidden_policy, index_policy, .. } = layers;
        let mut sections = [network, ranking, hidden_policy, index_policy];
        for block in sections.iter_mut().flat_map(|section| section.as_chunks_mut().0) {
            // What is not finite stays, so that saving the table is refused.
            if block.iter().all(|number| number.is_finite()) {
                *block = Block::nearest(block).numbers();
            }
        }
        let form = Form::Rounded(sections.each_ref().map(Vec::len));
        Self { layout: layout.to_owned(), numbers: sections.concat().into(), form, origin: None }
    }

    /// The lengths of its network, its ranking and its policy over indices, if its file has them.
    pub(crate) fn lengths(&self) -> Option<[usize; 3]> {
        match self.form {
            Form::Narrow => None,
            Form::Floats([network, ranking]) => Some([network, ranking, 0]),
            Form::Rounded([network, ranking, _, index]) => Some([network, ranking, index]),
        }
    }

    /// The width of its network.
    pub fn width(&self) -> usize {
        let network = self.lengths().and_then(|[length, ..]| self.numbers.get(..length));
        network.and_then(Shape::of).map_or(UNITS, |shape| shape.width)
    }

    /// Its network and its policy.
    ///
    /// # Errors
    ///
    /// It was made for other features than `F`.
    pub fn layers<G: Game, F: Features<G>>(&self) -> Result<Layers, PlayerError> {
        let is_all = |[network, ranking]: &[usize; 2]| network + ranking == self.numbers.len();
        let implied = implied_lengths::<G, F>().into_iter().find(is_all);
        let lengths = self.lengths().or(implied.map(|[network, ranking]| [network, ranking, 0]));
        match lengths.and_then(|lengths| self.split(lengths)) {
            Some(layers) if self.layout == F::LAYOUT && layers.fit::<G, F>() => Ok(layers),
            _ => Err(PlayerError::WrongTable(F::LAYOUT)),
        }
    }

    /// Its layers, if these [`lengths`](Self::lengths) make a whole table.
    pub(crate) fn split(&self, [network, ranking, index]: [usize; 3]) -> Option<Layers> {
        let (network, rest) = self.numbers.split_at_checked(network)?;
        let (ranking, rest) = rest.split_at_checked(ranking)?;
        let (hidden, index) = rest.split_at(rest.len().checked_sub(index)?);
        if !hidden.is_empty() && hidden.len() != hidden_length(ranking.len()) {
            return None;
        }
        Some(Layers {
            shape: Shape::of(network)?,
            network: network.to_vec(),
            ranking: ranking.to_vec(),
            hidden_policy: hidden.to_vec(),
            index_policy: index.to_vec(),
        })
    }
}

impl Layers {
    /// How many units of the first layer a policy over move indices may read.
    pub const INDEX_POLICY_UNITS: [usize; 3] = [32, 64, 128];

    /// A network with no policy.
    ///
    /// # Panics
    ///
    /// If the parameters are of no [`Shape`].
    pub fn new(network: Vec<f32>) -> Self {
        let shape = Shape::of(&network).expect("the parameters of a network");
        let [ranking, hidden_policy, index_policy] = Default::default();
        Self { shape, network, ranking, hidden_policy, index_policy }
    }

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
        let reads = |&units: &usize| {
            units <= self.shape.width && self.index_policy.len() == units * G::MOVE_INDICES
        };
        let index_policy_fits =
            self.index_policy.is_empty() || Self::INDEX_POLICY_UNITS.iter().any(reads);
        network_fits && index_policy_fits && self.ranking.len() <= F::MOVE_INPUTS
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
