//! An evaluation's weights.

use std::path::PathBuf;

use anyhow::anyhow;
use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use tilewright::learning::{Layers, Policy, Shape};
use tilewright::search::Selectivity;
use tilewright::search::tree::TreeParameters;
use tilewright_catalogue::any::AnyGame;

use crate::bound::{Network, bound};
use crate::bytes::{Bytes, bytes};
use crate::errors::refusal;
use crate::game::Game;

/// Each search parameter's name, default, least value and greatest.
#[pyfunction]
pub fn search_parameters() -> Vec<(&'static str, i32, i32, i32)> {
    let defaults = Weights(tilewright::Weights::default()).parameters();
    let parameters = Selectivity::PARAMETERS.iter().chain(TreeParameters::PARAMETERS).zip(defaults);
    parameters.map(|(range, default)| (range.name, default, range.min, range.max)).collect()
}

/// `weights` with the values of [`search_parameters`].
pub fn with_parameters(mut weights: tilewright::Weights, values: &[i32]) -> tilewright::Weights {
    let mut values = values.iter().copied();
    weights.selectivity = Selectivity::from_values(&mut values);
    weights.tree = TreeParameters::from_values(values);
    weights
}

pub fn network(game: &dyn AnyGame) -> PyResult<&'static Network> {
    let network = bound(game).network.as_ref();
    network.ok_or_else(|| refusal(anyhow!("{} has no network", game.info().name)))
}

/// The number of a position's inputs, of those that describe cells, of each cell's, and of a move's.
#[pyfunction]
pub fn network_sizes(game: &Game) -> PyResult<(usize, usize, usize, usize)> {
    Ok(network(game.0)?.sizes)
}

/// The number of a position's inputs and of a move's in the game's first tables.
#[pyfunction]
pub fn first_inputs(game: &Game) -> PyResult<(usize, usize)> {
    Ok(network(game.0)?.first_inputs)
}

/// The numbers of a network's [`Shape`], then the number of a move's inputs, and whether the policy
/// has a hidden layer.
#[derive(Clone, Copy, FromPyObject, IntoPyObject)]
pub struct TableSize(usize, usize, usize, usize, usize, bool);

impl TableSize {
    fn shape(self) -> Shape {
        let mut shape = Shape::narrow(self.0);
        (shape.width, shape.cell_inputs, shape.inputs_per_cell) = (self.1, self.2, self.3);
        shape
    }
}

/// The name and the dimensions of each layer of such a table, in the order of its numbers.
#[pyfunction]
pub fn layer_sizes(size: TableSize) -> PyResult<Vec<(&'static str, Vec<usize>)>> {
    let (TableSize(_, width, .., move_inputs, has_policy), widths) = (size, Shape::WIDTHS);
    if !widths.contains(&width) {
        return Err(refusal(anyhow!(
            "the layer first must have a width among {widths:?}, not {width}"
        )));
    }
    let policy = vec![if has_policy { move_inputs + 1 } else { 0 }, Policy::HIDDEN_UNITS];
    Ok([&size.shape().layer_sizes()[..], &[("ranking", vec![move_inputs]), ("policy", policy)]]
        .concat())
}

/// How many of a network's parameters are in its layers. The rest give its shape.
fn weight_count(shape: Shape) -> usize {
    shape.layer_sizes().iter().map(|(_, size)| size.iter().product::<usize>()).sum()
}

#[pyclass(frozen, eq, module = "tilewright._native")]
#[derive(PartialEq)]
pub struct Weights(pub tilewright::Weights);

#[pymethods]
impl Weights {
    /// All of the game's terms, at zero.
    #[new]
    fn new(game: &Game) -> Self {
        Self(tilewright::Weights::new(game.0.term_names().into_iter().map(|name| (name, 0.0))))
    }

    #[staticmethod]
    fn built_in(game: &Game, player: &str) -> PyResult<Self> {
        let weights = game.0.weights(&player.to_ascii_lowercase()).map_err(refusal)?.map(Self);
        weights.ok_or_else(|| refusal(anyhow!("{} has no weights {player:?}", game.0.info().name)))
    }

    /// The weights that a file gives `player`, and any warnings about it.
    #[staticmethod]
    fn load(game: &Game, path: PathBuf, player: Option<&str>) -> PyResult<(Self, Vec<String>)> {
        let own = Self::built_in(game, player.unwrap_or("default"))?.0;
        let mut warnings = Vec::new();
        let weights = own.with_file(&path, &game.0.term_names(), &mut |odd| warnings.push(odd));
        let weights = Self(weights.map_err(refusal)?);
        if player.is_none() && !weights.is_learned() && Self::built_in(game, "mobility").is_ok() {
            return Self::load(game, path, Some("mobility"));
        }
        Ok((weights, warnings))
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        self.0.save(path).map_err(refusal)
    }

    fn is_learned(&self) -> bool {
        self.0.table.is_some()
    }

    /// Each of the game's terms with its weight, unless there is a table in their place.
    fn terms(&self, game: &Game) -> Vec<(String, f32)> {
        let names = if self.is_learned() { Vec::new() } else { game.0.term_names() };
        let values = self.0.values_of(&names);
        names.into_iter().zip(values).collect()
    }

    fn with_terms(&self, terms: Vec<(String, f32)>) -> Self {
        let mut weights = self.0.clone();
        weights.terms = terms;
        Self(weights)
    }

    fn parameters(&self) -> Vec<i32> {
        [self.0.selectivity.values(), self.0.tree.values()].concat()
    }

    fn with_parameters(&self, values: Vec<i32>) -> Self {
        Self(with_parameters(self.0.clone(), &values))
    }

    /// The table's size, and its numbers in the order of [`layer_sizes`].
    fn table<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<(TableSize, Bytes<'py>)> {
        let table = self.0.table.as_ref();
        let table = table
            .ok_or_else(|| refusal(anyhow!("these weights are named terms, with no layers")))?;
        let Layers { shape, network, ranking, hidden_policy, .. } =
            (network(game.0)?.layers)(table).ok_or_else(|| {
                refusal(anyhow!("the table is not one for {}", game.0.info().name))
            })?;
        let Shape { inputs, width, cell_inputs, inputs_per_cell, .. } = shape;
        let has_policy = !hidden_policy.is_empty();
        let size =
            TableSize(inputs, width, cell_inputs, inputs_per_cell, ranking.len(), has_policy);
        Ok((size, bytes(py, &[&network[..weight_count(shape)], &ranking, &hidden_policy].concat())))
    }

    /// The package has checked the numbers against [`layer_sizes`].
    fn with_table(&self, game: &Game, size: TableSize, numbers: &[u8]) -> PyResult<Self> {
        let numbers: Vec<f32> = pod_collect_to_vec(numbers);
        let (layers, rest) = numbers.split_at(weight_count(size.shape()));
        let (ranking, hidden_policy) = rest.split_at(size.4);
        let (mut parameters, mut weights) = (size.shape().zeros(), self.0.clone());
        parameters[..layers.len()].copy_from_slice(layers);
        weights.terms.clear();
        weights.table = Some((network(game.0)?.join)(&parameters, ranking, hidden_policy));
        Ok(Self(weights))
    }
}
