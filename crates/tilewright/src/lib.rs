//! Fast rules and strong players for tile games.

pub mod text;

pub use tilewright_core::{Game, Notation, Outcome, Side, SplitMix, TwoPlayer, perft};
pub use tilewright_simd::VectorPath;
#[cfg(feature = "tetress")]
pub use tilewright_tetress as tetress;
