//! `tilewright._native`: the catalogue, as Python sees it.
//!
//! It is private to the package. The classes that people use wrap it, in `python/tilewright`, where
//! `_native.pyi` gives its signatures.
#![allow(clippy::needless_pass_by_value, reason = "Python's arguments arrive as owned values")]

mod batch;
mod bound;
mod budget;
mod by_play;
mod bytes;
mod command;
mod engine;
mod errors;
mod fitting;
mod game;
mod inputs;
mod interrupt;
mod model;
mod observation;
mod reading;
mod review;
mod rows;
mod runs;
mod state;
mod suite;
mod timing;
mod tuning;
mod weights;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::batch::{Batch, array_sizes, transformed_moves};
    #[pymodule_export]
    use crate::by_play::{Session, read_parameters, spec_parameters, with_options};
    #[pymodule_export]
    use crate::command::run_command;
    #[pymodule_export]
    use crate::engine::{Engine, split_spec};
    #[pymodule_export]
    use crate::errors::{GameOverError, IllegalMoveError, NotationError};
    #[pymodule_export]
    use crate::fitting::{Samples, read_fitted, start_of_fit, write_fitted};
    #[pymodule_export]
    use crate::game::Game;
    #[pymodule_export]
    use crate::reading::{read_match, read_records};
    #[pymodule_export]
    use crate::review::review;
    #[pymodule_export]
    use crate::runs::{cores, count_stats, match_folders, merge, play_match, self_play, spec_name};
    #[pymodule_export]
    use crate::state::State;
    #[pymodule_export]
    use crate::suite::{check_generator, suite_counts};
    #[pymodule_export]
    use crate::timing::time_generator;
    #[pymodule_export]
    use crate::tuning::tune;
    #[pymodule_export]
    use crate::weights::{Weights, first_inputs, layer_sizes, network_sizes, search_parameters};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const GAMES_PER_STEP: u64 = tilewright_tune::Ascent::GAMES_PER_STEP;

    #[pymodule_init]
    fn prepare(module: &Bound<'_, PyModule>) -> PyResult<()> {
        tilewright_arena::set_host(module.filename()?.extract()?);
        tilewright::VectorPath::from_env().map(drop).map_err(crate::errors::refusal)
    }
}
