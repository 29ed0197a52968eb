//! An evaluation's weights.

use std::path::PathBuf;

use anyhow::anyhow;
use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use tilewright::learning::{Policy, Shape};
use tilewright::search::Selectivity;
use tilewright::search::tree::TreeParameters;
use tilewright_catalogue::any::AnyGame;

use crate::batch::{Bytes, bytes};
use crate::bound::{Network, bound};
use crate::errors::refusal;
use crate::game::Game;

/// Each search parameter's name, default, least value and greatest.
#[pyfunction]
pub fn search_parameters() -> Vec<(&'static str, i32, i32, i32)> {
    let usual = Weights(tilewright::Weights::default()).parameters();
    let parameters = Selectivity::PARAMETERS.iter().chain(TreeParameters::PARAMETERS).zip(usual);
    parameters.map(|(range, usual)| (range.name, usual, range.min, range.max)).collect()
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

type Sections<'py> = (Bytes<'py>, Bytes<'py>, Bytes<'py>, usize, usize);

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

    /// The network's parameters, the ranking's, the hidden policy's, and the network's inputs and width.
    fn table<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<Sections<'py>> {
        let (name, table) = (game.0.info().name, self.0.table.as_ref());
        let table = table
            .ok_or_else(|| refusal(anyhow!("these weights are named terms, with no layers")))?;
        let parts = (network(game.0)?.split)(table);
        let parts =
            parts.and_then(|(network, ranking)| Some((network, ranking, Shape::of(network)?)));
        let (network, ranking, shape) =
            parts.ok_or_else(|| refusal(anyhow!("the table is not one for {name}")))?;
        let mut hidden = table.hidden_policy().to_vec();
        if !hidden.is_empty() {
            hidden.resize((ranking.len() + 1) * Policy::HIDDEN_UNITS, 0.0);
        }
        Ok((bytes(py, network), bytes(py, ranking), bytes(py, &hidden), shape.inputs, shape.width))
    }

    /// The package has checked the numbers against `network_sizes`.
    fn with_table(&self, game: &Game, network: &[u8], ranking: &[u8], hidden: &[u8]) -> PyResult<Self> {
 let join = self::network(game.0)?.join;
        let [network, ranking, hidden] =
            [network, ranking, hidden].map(pod_collect_to_vec::<u8, f32>);
        let mut weights = self.0.clone();
        weights.terms.clear();
        weights.table = Some(join(&network, &ranking, &hidden));
Ok(Self(weights))
    }
}
