//! An evaluation's weights.

use std::path::PathBuf;

use anyhow::anyhow;
use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use tilewright::learning::Network;
use tilewright::search::Selectivity;

use crate::batch::{Bytes, bytes};
use crate::errors::refusal;
use crate::game::Game;
use crate::tiles::{Tiles, with_game};

/// Each search parameter's name, default, least value and greatest.
#[pyfunction]
pub fn search_parameters() -> Vec<(&'static str, i32, i32, i32)> {
    let parameters = Selectivity::PARAMETERS.iter().zip(Selectivity::default().values());
    parameters.map(|(range, usual)| (range.name, usual, range.min, range.max)).collect()
}

/// The number of a position's inputs, of a layer's units, and of a move's inputs.
#[pyfunction]
pub fn network_sizes(game: &Game) -> PyResult<(usize, usize, usize)> {
    let (name, width) =
        (game.0.info().name, Network::parameter_count(1) - Network::parameter_count(0));
    let sizes = with_game!(name, C => C::network().map(|own| (own.position_inputs, width, own.move_inputs)));
    sizes.ok_or_else(|| refusal(anyhow!("{name} has no network")))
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

    /// The weights in a file, and any warnings about it.
    #[staticmethod]
    fn load(game: &Game, path: PathBuf) -> PyResult<(Self, Vec<String>)> {
        let mut warnings = Vec::new();
        let weights = tilewright::Weights::load(&path, &game.0.term_names(), &mut |warning| {
            warnings.push(warning);
        });
        Ok((Self(weights.map_err(refusal)?), warnings))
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
        self.0.selectivity.values()
    }

    fn with_parameters(&self, values: Vec<i32>) -> Self {
        let mut weights = self.0.clone();
        weights.selectivity = Selectivity::from_values(values);
        Self(weights)
    }

    /// The network's parameters and the ranking's.
    fn table<'py>(&self, py: Python<'py>, game: &Game) -> PyResult<(Bytes<'py>, Bytes<'py>)> {
        let (name, table) = (game.0.info().name, self.0.table.as_ref());
        let table = table
            .ok_or_else(|| refusal(anyhow!("these weights are named terms, with no layers")))?;
        let parts = with_game!(name, C => C::network().and_then(|own| (own.split)(table)));
        let (network, ranking) =
            parts.ok_or_else(|| refusal(anyhow!("the table is not one for {name}")))?;
        Ok((bytes(py, network), bytes(py, ranking)))
    }

    /// The package has checked the numbers against `network_sizes`.
    fn with_table(&self, game: &Game, network: &[u8], ranking: &[u8]) -> Self {
        let [network, ranking] = [network, ranking].map(pod_collect_to_vec::<u8, f32>);
        let mut weights = self.0.clone();
        weights.terms.clear();
        weights.table = with_game!(game.0.info().name, C => C::network().map(|own| (own.join)(&network, &ranking)));
        Self(weights)
    }
}
