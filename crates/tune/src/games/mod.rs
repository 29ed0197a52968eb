//! The built-in players' weights, as things to tune.

#[cfg(feature = "blokus")]
mod blokus;
#[cfg(feature = "samegame")]
mod samegame;
#[cfg(feature = "tetress")]
mod tetress;
#[cfg(feature = "tetris2")]
mod tetris2;

use std::sync::Arc;

use tilewright::Weights;
use tilewright_arena::Contest;

use crate::{Subject, Tuning};

/// A game whose built-in players can be tuned.
pub trait Tunable: Contest {
    /// The player to tune, unless another is named.
    const PLAYER: &'static str;

    /// The built-in weights to start from, unless others are named.
    const START: &'static str;

    /// What is fitted for the player of this name, if it has weights.
    fn subject(player: &str) -> Option<Arc<dyn Subject<Self>>>;

    /// The weights of the player of this name, if it has any.
    fn built_in_weights(player: &str) -> Option<Weights>;

    /// Gives a new tuning the settings that suit the game.
    fn suit(tuning: Tuning<Self>) -> Tuning<Self> {
        tuning
    }
}
