//! Fitting of evaluation weights and search parameters.
//!
//! [`Tuning`] runs the whole loop of self-play, fitting and a closing match for a [`Subject`]:
//! your own [`Named`] terms, or a [`Learned`] network. It can also [tune by play](Tuning::spsa)
//! the search, or [any player's parameters](Tuning::of_parameters).
//!
//! Underneath, a [`Fit`] streams games through an [`Objective`], which says what to learn from
//! them, into a [`Model`]. Either can be swapped. A [`Learner`] takes the place of both, for
//! examples or a loss of any other form.
//!
//! A [`Regression`] weighs terms that were measured anywhere, such as the [`Samples`] of a CSV, and
//! gives each weight its error.

mod by_play;
mod checkpoint;
mod error;
mod events;
mod examples;
mod files;
mod fit;
mod games;
mod generations;
mod learned;
mod model;
mod named;
mod objective;
mod optimiser;
mod options;
mod planner;
mod regression;
mod report;
mod run;
mod selection;
mod settings;
mod streaming;
mod subject;
mod trainer;
mod tuning;

pub use by_play::{Ascent, Conclusion, Session, Trial, Tunable};
pub use error::Error;
pub use events::{Event, Tuned};
pub use examples::{Examples, Input};
pub use fit::{Curve, Epoch, Fit, Learner, OnEpoch, Pass};
pub use games::{Games, Split};
pub use learned::Learned;
pub use model::{LinearModel, Model};
pub use named::Named;
pub use objective::{Objective, Results};
pub use optimiser::Schedule;
pub use options::Options;
pub use regression::{
    Columns, Fitted, FittedTerm, Held, Regression, Samples, Seen, read_weights, write_weights,
};
pub use settings::began_from;
pub use subject::Subject;
pub use tilewright_arena::{RawLine, Step, TrainingGame};
pub use tuning::Tuning;
