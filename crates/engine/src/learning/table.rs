//! The numbers of a learned player.

use std::sync::{Arc, OnceLock};

use super::policy::HIDDEN_UNITS;
use super::{Features, Network, Shape};
use crate::Game;

/// The numbers of a learned player: its network's, its ranking's, and those of any hidden layer
/// that the [`Policy`](super::Policy) adds to that ranking.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) layout: String,
    pub(crate) numbers: Arc<[f32]>,
    /// Those of the network and of the ranking. A table of width 32 with a linear ranking has none.
    pub(crate) lengths: Option<[usize; 2]>,
    /// The network and the ranking with zeros for the inputs that they lack.
    grown: OnceLock<[Vec<f32>; 2]>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (&self.layout, &self.numbers, self.lengths)
            == (&other.layout, &other.numbers, other.lengths)
    }
}

impl Table {
    /// The table of a network and a ranking that were trained on `F`.
    pub fn new<G: Game, F: Features<G>>(network: &[f32], ranking: &[f32]) -> Self {
        Self::with_hidden_policy::<G, F>(network, ranking, &[])
    }

    /// The same with a hidden layer for moves: 15 weights of the output, and then 15 for each
    /// input of the ranking.
    pub fn with_hidden_policy<G: Game, F: Features<G>>(
        network: &[f32],
        ranking: &[f32],
        hidden: &[f32],
    ) -> Self {
        let lengths = [network.len(), ranking.len()];
        let are_implied = hidden.is_empty() && implied_lengths::<G, F>().contains(&lengths);
        let numbers = [network, ranking, hidden].concat().into();
        Self::of(F::LAYOUT, numbers, (!are_implied).then_some(lengths))
    }

    pub(crate) fn of(layout: &str, numbers: Arc<[f32]>, lengths: Option<[usize; 2]>) -> Self {
        Self { layout: layout.to_owned(), numbers, lengths, grown: OnceLock::new() }
    }

    /// The network's parameters and the linear ranking's, if the table was made for `F`. Inputs
    /// that were added to `F` since get zeros.
    pub fn parts<G: Game, F: Features<G>>(&self) -> Option<(&[f32], &[f32])> {
        let [network, ranking, _] = self.sections_for::<G, F>()?;
        let old = Shape::of(network)?;
        let whole = if old.cell_inputs > 0 {
            Shape::new::<G, F>(old.width)?
        } else {
            Shape { inputs: F::POSITION_INPUTS, ..old }
        };
        if old == whole && ranking.len() == F::MOVE_INPUTS {
            return Some((network, ranking));
        }
        let [network, ranking] = self.grown.get_or_init(|| {
            let mut ranking = ranking.to_vec();
            ranking.resize(F::MOVE_INPUTS, 0.0);
            [whole.grown_from(network, 0), ranking]
        });
        let fits = Shape::of(network) == Some(whole) && ranking.len() == F::MOVE_INPUTS;
        fits.then_some((network, ranking))
    }

    /// The width of its network, if it is not of the first format, whose width is 32.
    #[doc(hidden)]
    pub fn width(&self) -> Option<usize> {
        Some(Shape::of(self.sections()?[0])?.width)
    }

    /// The numbers of the hidden layer for moves, if there is one.
    pub fn hidden_policy(&self) -> &[f32] {
        self.sections().map_or(&[], |[.., hidden]| hidden)
    }

    /// The three sections, if the table gives their lengths and they are sound.
    pub(crate) fn sections(&self) -> Option<[&[f32]; 3]> {
        self.split(self.lengths?)
    }

    fn split(&self, [network, ranking]: [usize; 2]) -> Option<[&[f32]; 3]> {
        let (network, rest) = self.numbers.split_at_checked(network)?;
        let (ranking, hidden) = rest.split_at_checked(ranking)?;
        let is_sound = [0, (ranking.len() + 1) * HIDDEN_UNITS].contains(&hidden.len());
        (is_sound && Shape::of(network).is_some()).then_some([network, ranking, hidden])
    }

    /// The same, if the table was made for `F`.
    pub(crate) fn sections_for<G: Game, F: Features<G>>(&self) -> Option<[&[f32]; 3]> {
        let is_all = |lengths: &[usize; 2]| lengths[0] + lengths[1] == self.numbers.len();
        let implied = || implied_lengths::<G, F>().into_iter().find(is_all);
        let sections @ [network, ranking, _] = self.split(self.lengths.or_else(implied)?)?;
        let shape = Shape::of(network)?;
        let sees_cells = shape.cell_inputs > 0;
        let fits = self.layout == F::LAYOUT
            && (self.lengths.is_none() || !shape.is_narrow() || F::FIRST_INPUTS.0 <= shape.inputs)
            && shape.inputs <= F::POSITION_INPUTS - if sees_cells { F::CELL_INPUTS } else { 0 }
            && shape.cell_inputs <= F::CELL_INPUTS
            && (!sees_cells || shape.inputs_per_cell == F::INPUTS_PER_CELL)
            && ranking.len() <= F::MOVE_INPUTS;
        fits.then_some(sections)
    }
}

/// The lengths that a file need not give.
fn implied_lengths<G: Game, F: Features<G>>() -> [[usize; 2]; 2] {
    [(F::POSITION_INPUTS, F::MOVE_INPUTS), F::FIRST_INPUTS]
        .map(|(position, moves)| [Network::parameter_count(position), moves])
}
