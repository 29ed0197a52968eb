//! What a game is to Tilewright: small traits, outcomes and perft.
//!
//! Every rule set implements [`Game`]. Alpha-beta also needs [`TwoPlayer`], and the tools need
//! [`Notation`]. The crate uses the standard library alone.

mod excerpt;
mod game;
mod outcome;
mod perft;
mod split_mix;

pub use excerpt::excerpt;
pub use game::{Game, Notation, TwoPlayer};
pub use outcome::{Outcome, Side};
pub use perft::perft;
pub use split_mix::{SplitMix, digest};
