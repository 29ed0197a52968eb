//! What a game is to Tilewright: small traits, outcomes and perft.
//!
//! Every rule set implements [`Game`]. Alpha-beta also needs [`TwoPlayer`], and the tools need
//! [`Notation`]. The crate uses the standard library alone.

mod colour;
mod comment;
mod excerpt;
mod game;
mod outcome;
mod perft;
mod split_mix;
mod square;
mod stopwatch;

pub use colour::{Colour, ParseColourError};
pub use comment::{is_missing_value, without_comment};
pub use excerpt::excerpt;
pub use game::{Game, Notation, TwoPlayer};
pub use outcome::{GameValue, Outcome, Side};
pub use perft::perft;
pub use split_mix::{SplitMix, digest};
pub use square::{square_cell_image, square_set_image};
pub use stopwatch::{Stopwatch, set_time_source};
