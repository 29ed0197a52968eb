//! Fitting of evaluation weights and search parameters.
//!
//! [`Tuning`] runs the whole loop of self-play, fitting and a closing match for a [`Subject`]:
//! your own [`Named`] terms, or a [`Learned`] network. [`Spsa`] tunes the search by games.
//!
//! Underneath, a [`Fit`] streams games through an [`Objective`], which says what to learn from
//! them, into a [`Model`]. Either can be swapped.

mod checkpoint;
mod error;
mod examples;
mod files;
mod fit;
mod generations;
mod learned;
mod model;
mod named;
mod objective;
mod optimiser;
mod plan;
mod problem;
mod report;
mod settings;
mod spsa;
mod subject;
mod trainer;
mod tuning;

pub use error::Error;
pub use examples::{Examples, Input};
pub use fit::{Curve, Epoch, Fit, Mean, checked, is_held_out, shuffle};
pub use learned::Learned;
pub use model::{LinearModel, Model, NetworkModel};
pub use named::Named;
pub use objective::{BestMoves, Objective, Results};
pub use optimiser::Optimiser;
pub use settings::began_from;
pub use spsa::Spsa;
pub use subject::{OnEpoch, Subject};
pub use trainer::starting_network;
pub use tuning::{Event, Tuned, Tuning};
