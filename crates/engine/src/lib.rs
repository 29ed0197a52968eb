//! Players, weights, terms and learned evaluations, for any game.
//!
//! The crate `tilewright` re-exports all of this, beside the built-in games. Those are written on
//! this crate's public items alone.

mod bench;
mod book;
mod budget;
pub mod conformance;
mod contest;
mod handicap;
pub mod learning;
pub mod movegen;
mod parameters;
pub mod phrases;
mod player;
mod players;
mod playouts;
mod pondering;
mod random;
mod seats;
mod spec;
mod terms;
pub mod text;
pub mod timing;
mod toml_text;
mod weights;

pub use bench::Bench;
pub use book::{Book, BookError, BookPlan};
pub use budget::{Budget, InvalidTime, parse_clock, parse_duration};
pub use contest::{Contest, Duel, MoveOf, result_name};
pub use handicap::Handicap;
pub use parameters::{Parameter, ParameterError, Parameters};
pub use player::{Player, PlayerError, PlayerResult, RandomPlayer};
pub use players::{Players, Program, Roster};
pub use playouts::PlayoutGuide;
pub use pondering::Pondering;
pub use rand;
pub use random::random_move;
pub use seats::Seats;
pub use spec::{PlayerSpec, SpecError};
pub use terms::{And, Corrected, EvaluatorTerm, Formulas, Linear, Terms};
pub use tilewright_core::{
    Game, GameValue, Notation, Outcome, Side, SplitMix, TwoPlayer, digest, perft, set_time_source,
    square_cell_image, square_set_image,
};
pub use tilewright_search as search;
pub use tilewright_simd as simd;
pub use tilewright_simd::{UnknownPath, VectorPath};
pub use weights::{Searches, Weights, WeightsError};
