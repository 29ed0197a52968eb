//! An evaluation's weights.

use std::path::PathBuf;

use anyhow::anyhow;
use pyo3::prelude::*;

use crate::errors::refusal;
use crate::game::Game;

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
}
